description: R-Pingmesh's RDMA probes, as an OpenTelemetry collector hands them to Prometheus.
prometheus:
  host: [source_tor]
  rules:
    - kind: probe
      name: "{source_tor}|{target_tor}"
      values:
        probes: rpingmesh_probe_total
        failed_probes: rpingmesh_probe_failed_total
    - kind: probe
      name: "{source_tor}|{target_tor}|{le}"
      values:
        probes: rpingmesh_network_rtt_ns_bucket
