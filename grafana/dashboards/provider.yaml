apiVersion: 1
providers:
  - name: fabric-twin
    folder: Fabric Twin
    type: file
    options:
      path: $GF_PATHS_PROVISIONING/dashboards
