description: Nokia SR Linux on the 7250 IXR, in its own models. They have nothing on fabric links.
gnmi:
  detect: 'srl_nokia'
  login:
    ports: [57400]
    wants: SR Linux wants the username and password of a user whose role has the service gnmi
  encoding: json_ietf
  await-names: sync
  notes:
    - SR Linux has no model of fabric links.
  sharpen:
    - setting: Run 'set / qos queues queue-depth-sampling admin-state enable polling-interval 30'. By default it is off, and once a second.
  subscribe:
    - {path: /system/name/host-name, min-interval: 1s}
    - {path: /interface/admin-state, min-interval: 1s}
    - {path: /interface/oper-state, min-interval: 1s}
    - {path: /interface/statistics, min-interval: 1s}
    - {path: /interface/ethernet/port-speed, min-interval: 1s}
    - {path: /qos/interfaces/interface/interface-ref, min-interval: 1m}
    - {path: /qos/interfaces/interface/pfc/statistics, min-interval: 1s}
    - {path: /qos/interfaces/interface/pfc/pfc-queue/pfc-on-threshold-bytes, min-interval: 1m}
    - {path: /qos/interfaces/interface/output/queues/queue/queue-depth, min-interval: 10s}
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
        up: {from: oper-state, map: {testing: 0}}
        enabled: {from: admin-state, map: {enable: 1, disable: 0}}
        in_bytes: statistics/in-octets
        out_bytes: statistics/out-octets
        crc_errors: statistics/in-fcs-error-packets
        speed_bps: ethernet/port-speed
    # The operator chooses a QoS interface's key, which need not be the name of its port.
    - path: /qos/interfaces/interface[interface-id={id}]/interface-ref/interface
      defines: {table: qos-ports, key: "{id}", value: "{.}"}
    - path: /qos/interfaces/interface[interface-id={id}]/pfc/statistics
      kind: interface
      name: ["{qos-ports(id)}", "{id}"]
      values:
        pfc_in_frames: total-pfc-pause-frames-received
        pfc_out_frames: total-pfc-pause-frames-generated
        pfc_watchdog_events: pfc-priority[index=*]/deadlock-recovery-occurrences
    - path: /qos/interfaces/interface[interface-id={id}]/pfc/pfc-queue[pfc-queue-name=*]
      kind: interface
      name: ["{qos-ports(id)}", "{id}"]
      values:
        pause_threshold_bytes: {highest-of: pfc-on-threshold-bytes, unless-zero: true}
    # Sampling is off by default, and a minute of empty samples says nothing of the bursts between them.
    - path: /qos/interfaces/interface[interface-id={id}]/output/queues/queue[queue-name={class}]/queue-depth
      kind: voq
      name: ["{target}|{qos-ports(id)}|{class}", "{target}|{id}|{class}"]
      values:
        mean_depth_bytes: {from: average-1, unless-zero: true}
        sampled_peak_bytes: {from: high-watermark-1, unless-zero: true}
    # The box is one device, so the queues that its slots have for one port are added up.
    - path: /qos/interfaces/interface[interface-id={id}]/output/queues/queue[queue-name={class}]/queue-statistics/aggregate-statistics/virtual-output-queue[slot=*]
      kind: voq
      name: ["{target}|{qos-ports(id)}|{class}", "{target}|{id}|{class}"]
      values:
        out_bytes:
          - low-drop-probability/transmitted-octets
          - medium-drop-probability/transmitted-octets
          - high-drop-probability/transmitted-octets
        dropped_bytes:
          - low-drop-probability/dropped-octets
          - medium-drop-probability/dropped-octets
          - high-drop-probability/dropped-octets
