description: Fabric Twin's emulator. The origin fabric-twin is its own, and no real box has these paths.
gnmi:
  extends: openconfig
  detect: '^fabric-twin$'
  subscribe:
    - path: /interfaces/interface
    - path: /system/state
    - {path: /lldp/interfaces/interface/neighbors/neighbor/state, min-interval: 1m}
    - path: fabric-twin:/device
    - path: fabric-twin:/ports
    - path: fabric-twin:/links
    - path: fabric-twin:/voqs
    - path: fabric-twin:/optics
  rules:
    - path: /device/state
      values:
        role: role
        pause_threshold_bytes: pause-threshold-bytes
    - path: /ports/port[name={name}]/state
      kind: port
      name: "{name}"
      values:
        speed_bps: speed-bps
        flaps: flaps
        pfc_in_frames: pfc-in-frames
        pfc_out_frames: pfc-out-frames
        pfc_in_ns: pfc-in-ns
        pfc_out_ns: pfc-out-ns
        pfc_watchdog_events: pfc-watchdog-events
        ingress_peak_bytes: ingress-peak-bytes
    - path: /links/link[name={name}]/state
      kind: link
      name: "{name}"
      values:
        peer: peer
        up: up
        enabled: enabled
        isolated: isolated
        speed_bps: speed-bps
        in_bytes: in-bytes
        out_bytes: out-bytes
        in_cells: in-cells
        out_cells: out-cells
        flaps: flaps
        crc_errors: crc-errors
        fec_corrected: fec-corrected
        fec_uncorrected: fec-uncorrected
    - path: /voqs/voq[egress-device={device}][egress-port={port}][class={class}]/state
      kind: voq
      name: "{device}|{port}|{class}"
      values:
        depth_bytes: depth-bytes
        peak_bytes: peak-bytes
        out_bytes: out-bytes
        dropped_bytes: dropped-bytes
        watchdog_deletes: watchdog-deletes
        credit_bytes: credit-bytes
    - path: /optics/optic[name={name}]/state
      kind: optic
      name: "{name}"
      values:
        rx_power_dbm: rx-power-dbm
        tx_power_dbm: tx-power-dbm
        bias_ma: bias-ma
        rx_power_low_dbm: rx-power-low-dbm
        rx_power_high_dbm: rx-power-high-dbm
        tx_power_low_dbm: tx-power-low-dbm
        tx_power_high_dbm: tx-power-high-dbm
        bias_low_ma: bias-low-ma
        bias_high_ma: bias-high-ma
        temperature_high_c: temperature-high-c
        serial: serial
