# Grafana passes any SQL through, so CLICKHOUSE_USER must be a read-only user. docs/how-to/grafana.md has the variables.
apiVersion: 1
datasources:
  - name: Fabric Twin
    uid: fabric-twin
    type: grafana-clickhouse-datasource
    access: proxy
    jsonData:
      protocol: http
      host: $CLICKHOUSE_HOST
      port: $CLICKHOUSE_PORT
      secure: $CLICKHOUSE_SECURE
      defaultDatabase: $CLICKHOUSE_DATABASE
      username: $CLICKHOUSE_USER
    secureJsonData:
      password: $CLICKHOUSE_PASSWORD
