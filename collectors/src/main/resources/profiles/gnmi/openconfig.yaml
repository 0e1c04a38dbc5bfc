description: Plain OpenConfig. It has ports and, on some boxes, VOQs; it has no model of fabric links.
gnmi:
  encoding: proto
  subscribe:
    - path: /interfaces/interface/state
    - path: /interfaces/interface/ethernet/state
    - path: /system/state
    - {path: /lldp/interfaces/interface/neighbors/neighbor/state, min-interval: 1m}
    - path: /qos/interfaces/interface/input/virtual-output-queues
    - {path: /components/component/transceiver, min-interval: 1m}
    - {path: /components/component/state/temperature, min-interval: 1m}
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
        enabled: {first-of: [state/admin-status, state/enabled], map: {TESTING: 1}}
        description: state/description
        speed_bps: {from: ethernet/state/port-speed, map: {SPEED_UNKNOWN: none}}
    - path: /interfaces/interface[name={name}]
      kind: interface
      name: "{name}"
      values:
        in_bytes: state/counters/in-octets
        out_bytes: state/counters/out-octets
        crc_errors:
          first-of: [ethernet/state/counters/in-crc-errors, state/counters/in-fcs-errors, state/counters/in-crc-error-pkts]
        fec_corrected: ethernet/state/counters/fec-corrected-blocks
        fec_uncorrected: ethernet/state/counters/fec-uncorrectable-blocks
    - path: /lldp/interfaces/interface[name={name}]/neighbors/neighbor[id={id}]/state
      kind: interface
      name: "{name}"
      values:
        peer: "{system-name}|{port-id}"
    # The model has a queue for each ingress port. Those of one egress port and class are added up.
    - path: /qos/interfaces/interface[interface-id=*]/input/virtual-output-queues/voq-interface[name={egress}]/queues/queue[name={class}]/state
      kind: voq
      name: "{target}|{egress}|{class}"
      values:
        out_bytes: transmit-octets
        dropped_bytes: dropped-octets
    # A cage that is broken out goes by its first port.
    - path: /interfaces/interface[name={name}]/state/transceiver
      defines: {table: optics, key: "{.}", value: "{name}", lowest: true}
    - path: /components/component[name={part}]/transceiver/physical-channels/channel[index={lane}]/state
      kind: optic
      name: "{optics(part)}|{lane}"
      values:
        rx_power_dbm: input-power/instant
        tx_power_dbm: output-power/instant
        bias_ma: laser-bias-current/instant
    - path: /components/component[name={part}]/transceiver/state
      kind: optic
      name: "{optics(part)}"
      values:
        serial: serial-no
        part: vendor-part
    - path: /components/component[name={part}]/transceiver/thresholds/threshold[severity={severity}]/state
      where: {severity: '(.*:)?WARNING'}
      kind: optic
      name: "{optics(part)}"
      values:
        rx_power_low_dbm: input-power-lower
        rx_power_high_dbm: input-power-upper
        tx_power_low_dbm: output-power-lower
        tx_power_high_dbm: output-power-upper
        bias_low_ma: laser-bias-current-lower
        bias_high_ma: laser-bias-current-upper
        temperature_high_c: module-temperature-upper
    - path: /components/component[name={part}]/state/temperature
      kind: optic
      name: "{optics(part)}"
      values:
        temperature_c: instant
