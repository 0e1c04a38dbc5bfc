description: Cisco IOS XR on the NCS 5500, from its NPU and DNX driver models.
gnmi:
  extends: openconfig
  detect: '^Cisco-IOS-XR-'
  # In PROTO, the entries of a list without keys cannot be told apart.
  encoding: json_ietf
  await-names: true
  notes:
    - IOS XR names a VOQ's egress port by its interface handle alone, so VOQs are not joined to ports.
  subscribe:
    - path: openconfig:/interfaces/interface/state
    - path: openconfig:/interfaces/interface/ethernet/state
    - path: openconfig:/system/state
    - path: Cisco-IOS-XR-ofa-npu-stats-oper:/ofa/stats/nodes/node/npu-numbers/npu-number/display/interface-handles
      min-interval: 10s
    - path: Cisco-IOS-XR-dnx-driver-oper:/fia/nodes/node/asic-statistics/statistics-asic-instances/statistics-asic-instance/fmac-statistics
      min-interval: 10s
    - path: Cisco-IOS-XR-dnx-driver-oper:/fia/nodes/node/rx-link-information
      min-interval: 10s
  rules:
    - path: /ofa/stats/nodes/node[node-name={node}]/npu-numbers/npu-number[npu-id={npu}]/display/interface-handles/interface-handle[interface-handle={handle}]/voq-stat[#={class}]
      kind: voq
      chip: "{node}/{npu}"
      name: "{target}|handle-{handle}|{class}"
      values:
        # What entered the queue. It differs from what left by no more than the queue's depth.
        out_bytes: received-bytes
        dropped_bytes: dropped-bytes
    - path: /fia/nodes/node[node-name={node}]/asic-statistics/statistics-asic-instances/statistics-asic-instance[instance={npu}]/fmac-statistics/fmac-links/fmac-link[link={link}]/fmac-asic[asic={asic}]/aggr-stats/link-counters
      kind: link
      chip: "{node}/{npu}"
      name: "{link}"
      values:
        in_cells: rx-data-cell-counter
        out_cells: tx-data-cell-counter
        in_bytes: rx-data-byte-counter
        out_bytes: tx-data-byte-counter
        crc_errors: rx-crc-errors-counter
        fec_corrected: rx-lfec-fec-correctable-error
        fec_uncorrected: rx-lfec-fec-uncorrectable-errors
    - path: /fia/nodes/node[node-name={node}]/rx-link-information/link-options/link-option[option={option}]/rx-asic-instances/rx-asic-instance[instance={npu}]/rx-links/rx-link/rx-link[link={link}]
      kind: link
      chip: "{node}/{npu}"
      name: "{link}"
      aliases:
        - "{target}-asic-{this-link/asic-id/rack-num}-{this-link/asic-id/slot-num}-{this-link/asic-id/asic-instance}"
      values:
        peer: "{target}-asic-{far-end-link/asic-id/rack-num}-{far-end-link/asic-id/slot-num}-{far-end-link/asic-id/asic-instance}|{far-end-link/link-num}"
        up: {from: oper-state, map: {oper-up: 1, oper-down: 0, card-down: 0, "*": none}}
        isolated: {from: error-state, map: {link-error-shut: 1, link-error-none: 0, "*": none}}
        flaps: flap-cnt
