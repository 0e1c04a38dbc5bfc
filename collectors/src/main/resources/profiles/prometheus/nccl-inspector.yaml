description: The file that NCCL Inspector writes for node_exporter's textfile collector.
prometheus:
  host: [node]
  rules:
    - kind: collective
      name: "{gpu}|{comm_name}|{collective}|{message_size}"
      # Within one host it never touches the fabric.
      unless: {n_nodes: '1'}
      values:
        duration_ns: {from: nccl_collective_exec_time_microseconds, scale: 1000}
