description: Nokia SR Linux on the 7250 IXR, in its own models. They have nothing on fabric links.
gnmi:
  detect: 'srl_nokia'
  encoding: json_ietf
  notes:
    - SR Linux has no model of fabric links, and gives queue depths only as averages over minutes, which are not read.
  subscribe:
    - {path: /system/name/host-name, min-interval: 1s}
    - {path: /interface/oper-state, min-interval: 1s}
    - {path: /interface/statistics, min-interval: 1s}
    - {path: /interface/ethernet/port-speed, min-interval: 1s}
    - path: /qos/interfaces/interface/output/queues/queue/queue-statistics/aggregate-statistics/virtual-output-queue
      min-interval: 1s
  ports: 'ethernet-[\d/]+'
  rules:
    - path: /system/name
      aliases: ["{host-name}"]
    - path: /interface[name={name}]
      kind: interface
      name: "{name}"
      values:
        up: oper-state
        in_bytes: statistics/in-octets
        out_bytes: statistics/out-octets
        crc_errors: statistics/in-fcs-error-packets
        speed_bps:
          from: ethernet/port-speed
          map:
            10M: 10000000
            100M: 100000000
            1G: 1000000000
            10G: 10000000000
            25G: 25000000000
            40G: 40000000000
            50G: 50000000000
            100G: 100000000000
            200G: 200000000000
            400G: 400000000000
            800G: 800000000000
    # The box is one device, so the queues that its slots have for one port are added up.
    - path: /qos/interfaces/interface[interface-id={port}]/output/queues/queue[queue-name={class}]/queue-statistics/aggregate-statistics/virtual-output-queue[slot=*]
      kind: voq
      name: "{target}|{port}|{class}"
      values:
        out_bytes:
          - low-drop-probability/transmitted-octets
          - medium-drop-probability/transmitted-octets
          - high-drop-probability/transmitted-octets
        dropped_bytes:
          - low-drop-probability/dropped-octets
          - medium-drop-probability/dropped-octets
          - high-drop-probability/dropped-octets
