apiVersion: 1
providers:
  - name: fabric-twin
    folder: Fabric Twin
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
