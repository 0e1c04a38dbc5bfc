# To watch real boxes, replace the targets, and remove `insecure`, `profile` and `hardware`, which are the emulator's.
kafka:
  address: kafka:9092
clickhouse:
  url: http://clickhouse:8123
  username: writer
  password: ${WRITER_PASSWORD}
console:
  listen: 0.0.0.0:8470
  url: http://127.0.0.1:8470
  token: ${CONSOLE_TOKEN}
  insecure: true # Compose publishes the port on loopback alone

sample-interval: 1s
insecure: true
profile: emulator
hardware:
  base-latency-ns: 2000
  pause-threshold-bytes: 1000000
targets:
  ncp-0: { address: "emulator:19339" }
  ncp-1: { address: "emulator:19340" }
  ncp-2: { address: "emulator:19341" }
  ncp-3: { address: "emulator:19342" }
  ncp-4: { address: "emulator:19343" }
  ncp-5: { address: "emulator:19344" }
  ncp-6: { address: "emulator:19345" }
  ncp-7: { address: "emulator:19346" }
  ncf-0: { address: "emulator:19347" }
  ncf-1: { address: "emulator:19348" }
  ncf-2: { address: "emulator:19349" }
  ncf-3: { address: "emulator:19350" }
