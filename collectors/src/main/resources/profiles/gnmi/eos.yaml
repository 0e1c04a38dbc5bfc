description: Arista EOS on Jericho and Ramon. SerDes links need 4.33.1, and LANZ records 4.34.2.
gnmi:
  extends: openconfig
  detect: '(?i)^arista'
  await-names: true
  notes:
    - The LANZ model states no unit for queue-length. It is taken to be bytes.
  subscribe:
    - path: /interfaces/interface/state
    - path: /interfaces/interface/ethernet/state
    - path: /interfaces/interface/ethernet/pfc
    - path: /interfaces/interface/ethernet/phys/phy/ingress/fec/state
    - path: /system/state
    - path: /components/component/integrated-circuit/serdes-infos
    - {path: /components/component/state/parent, min-interval: 5m}
    - {path: /arista/lanz/congestion-record, mode: on-change}
  # A port belongs to the chip that is the parent of its hardware port.
  port-chip: "{parents(hardware-ports(name))}"
  rules:
    - path: /interfaces/interface[name={name}]/state/hardware-port
      defines: {table: hardware-ports, key: "{name}", value: "{.}"}
    - path: /components/component[name={name}]/state/parent
      defines: {table: parents, key: "{name}", value: "{.}"}
    - path: /interfaces/interface[name={name}]/ethernet
      kind: interface
      name: "{name}"
      values:
        pfc_in_frames: pfc/priorities/priority[index=*]/state/in-frames
        pfc_out_frames: pfc/priorities/priority[index=*]/state/out-frames
        fec_corrected: phys/phy[index=*]/ingress/fec/state/corrected-codewords
        fec_uncorrected: phys/phy[index=*]/ingress/fec/state/uncorrected-codewords
    - path: /components/component[name={chip}]/integrated-circuit/serdes-infos/serdes-info[serdes-id={id}]/state
      kind: link
      chip: "{chip}"
      name: "{id}"
      values:
        peer: "{peer-chip-name}|{peer-serdes-id}"
        up:
          from: oper-status
          map: {SERDES_UP: 1, SERDES_ISOLATED: 1, SERDES_DOWN: 0, SERDES_UNREACHABLE: 0}
        isolated:
          from: oper-status
          map: {SERDES_ISOLATED: 1, "*": 0}
        in_cells: rx-cells
        out_cells: tx-cells
        crc_errors: crc-error-cells
        fec_corrected: {first-of: [corrected-cells, fec-cells]}
    - path: /arista/lanz/congestion-record/state
      kind: voq
      name: "{target}|{interface-id}|{traffic-class}"
      values:
        peak_bytes: queue-length
