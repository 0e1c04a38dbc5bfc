description: Fabric Twin's emulator. The origin fabric-twin is its own, and no real box has these paths.
gnmi:
  extends: openconfig
  detect: '^fabric-twin$'
  subscribe:
    - path: /interfaces/interface
    - path: /system/state
    - path: fabric-twin:/device
    - path: fabric-twin:/ports
    - path: fabric-twin:/links
    - path: fabric-twin:/voqs
  rules:
    - path: /device/state
      values:
        role: role
    - path: /ports/port[name={name}]/state
      kind: port
      name: "{name}"
      values:
        speed_bps: speed-bps
        flaps: flaps
        pfc_in_frames: pfc-in-frames
        pfc_out_frames: pfc-out-frames
    - path: /links/link[name={name}]/state
      kind: link
      name: "{name}"
      values:
        peer: peer
        up: up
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
