description: Plain OpenConfig. It has ports and, on some boxes, VOQs; it has no model of fabric links.
gnmi:
  encoding: proto
  subscribe:
    - path: /interfaces/interface/state
    - path: /interfaces/interface/ethernet/state
    - path: /system/state
    - path: /qos/interfaces/interface/input/virtual-output-queues
  # Every interface but those that carry no traffic of their own, and subinterfaces.
  ports: '(?i)(?!lo(opback)?\d|ma(nagement)?\d|mgmt|null\d|vlan|irb|bvi|tunnel|vxlan|system\d|port-?channel|bundle|lag\d|ae\d|cpu|.*\.\d+$).+'
  rules:
    - path: /system/state
      aliases: ["{hostname}"]
      values:
        uptime_s: {from: up-time, scale: 1e-9}
    - path: /interfaces/interface[name={name}]
      kind: interface
      name: "{name}"
      values:
        up:
          from: state/oper-status
          map: {UP: 1, DOWN: 0, LOWER_LAYER_DOWN: 0, NOT_PRESENT: 0, DORMANT: 0, TESTING: 0, UNKNOWN: none}
        in_bytes: state/counters/in-octets
        out_bytes: state/counters/out-octets
        crc_errors:
          first-of: [ethernet/state/counters/in-crc-errors, state/counters/in-fcs-errors, state/counters/in-crc-error-pkts]
        fec_corrected: ethernet/state/counters/fec-corrected-blocks
        fec_uncorrected: ethernet/state/counters/fec-uncorrectable-blocks
        speed_bps:
          from: ethernet/state/port-speed
          map:
            SPEED_10MB: 10000000
            SPEED_100MB: 100000000
            SPEED_1GB: 1000000000
            SPEED_2500MB: 2500000000
            SPEED_5GB: 5000000000
            SPEED_10GB: 10000000000
            SPEED_25GB: 25000000000
            SPEED_40GB: 40000000000
            SPEED_50GB: 50000000000
            SPEED_100GB: 100000000000
            SPEED_200GB: 200000000000
            SPEED_400GB: 400000000000
            SPEED_600GB: 600000000000
            SPEED_800GB: 800000000000
            SPEED_1600GB: 1600000000000
            SPEED_UNKNOWN: none
    # The model has a queue for each ingress port. Those of one egress port and class are added up.
    - path: /qos/interfaces/interface[interface-id=*]/input/virtual-output-queues/voq-interface[name={egress}]/queues/queue[name={class}]/state
      kind: voq
      name: "{target}|{egress}|{class}"
      values:
        out_bytes: transmit-octets
        dropped_bytes: dropped-octets
