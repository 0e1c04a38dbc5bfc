# Kafka, ClickHouse, Grafana, the emulator and Fabric Twin on one machine. docs/how-to/deploy.md says how to start it.
name: fabric-twin

x-fabric-twin: &fabric-twin
  image: fabric-twin:0.1.0
  restart: unless-stopped
  read_only: true
  tmpfs: ["/tmp:exec"] # native libraries are unpacked there
  cap_drop: [ALL]

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "localhost:9092"]
      interval: 15s
      start_period: 60s

  clickhouse:
    image: clickhouse/clickhouse-server:26.8
    restart: unless-stopped
    environment:
      CLICKHOUSE_SKIP_USER_SETUP: 1 # the users are those of clickhouse-users.xml
      WRITER_PASSWORD: ${WRITER_PASSWORD:?set it in .env}
      READER_PASSWORD: ${READER_PASSWORD:?set it in .env}
    volumes:
      - clickhouse:/var/lib/clickhouse
      - ./clickhouse-users.xml:/etc/clickhouse-server/users.d/fabric-twin.xml:ro
      - ./clickhouse-server.xml:/etc/clickhouse-server/config.d/fabric-twin.xml:ro
    ports: ["127.0.0.1:8123:8123"]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]
      interval: 5s
      start_period: 60s

  emulator:
    <<: *fabric-twin
    build: { context: ../.., dockerfile: deploy/Dockerfile } # once, for both services
    command: [emulate, --preset, small, --listen, 0.0.0.0]

  fabric-twin:
    <<: *fabric-twin
    pull_policy: never # the emulator builds it
    command: [run, --config, /etc/fabric-twin/fabric.yaml]
    environment:
      WRITER_PASSWORD: ${WRITER_PASSWORD:?set it in .env}
      CONSOLE_TOKEN: ${CONSOLE_TOKEN:?set it in .env}
    volumes: ["./fabric.yaml:/etc/fabric-twin/fabric.yaml:ro"]
    ports: ["127.0.0.1:8470:8470"]
    depends_on:
      kafka: { condition: service_healthy }
      clickhouse: { condition: service_healthy }

  grafana:
    image: grafana/grafana:13.3.1
    restart: unless-stopped
    environment:
      GF_PLUGINS_PREINSTALL_SYNC: grafana-clickhouse-datasource@4.20.0
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      CLICKHOUSE_HOST: clickhouse
      CLICKHOUSE_PORT: 8123
      CLICKHOUSE_SECURE: "false"
      CLICKHOUSE_DATABASE: fabric_twin
      CLICKHOUSE_USER: reader
      CLICKHOUSE_PASSWORD: ${READER_PASSWORD:?set it in .env}
    volumes:
      - grafana:/var/lib/grafana
      - ../../grafana:/etc/grafana/provisioning:ro
    ports: ["127.0.0.1:3000:3000"]

volumes:
  kafka:
  clickhouse:
  grafana:
