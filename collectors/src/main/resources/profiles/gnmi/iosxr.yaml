description: Cisco IOS XR on the NCS 5500, from its NPU and DNX driver models.
gnmi:
  extends: openconfig
  detect: '^Cisco-IOS-XR-'
  login:
    ports: [57400, 57777]
    wants: IOS XR wants the username and password of one of its users, and with tls-mutual a certificate too (tls-cert, tls-key)
  # PROTO tells the entries of a list without keys apart by their order alone.
  encoding: json_ietf
  origin-in-path: true
  await-names: sync
  # The counters of interfaces come from a cache.
  inherited-refresh: 30s
  notes:
    - Fabric cards are in the admin plane's models, which are not read. They show as the far ends of the line cards' links.
    - What a fabric card receives is unseen, so its errors and isolations are too, and a dead line card shows as a telemetry gap.
  subscribe:
    - {path: "openconfig-interfaces:/interfaces/interface/state", min-interval: 10s, refresh: 30s}
    - path: openconfig-interfaces:/interfaces/interface/openconfig-if-ethernet:ethernet/state
      min-interval: 10s
      refresh: 30s
    - {path: "openconfig-system:/system/state", min-interval: 10s}
    - {path: "Cisco-IOS-XR-platform-oper:/platform/racks/rack/slots/slot/instances/instance/state", min-interval: 5m}
    - path: Cisco-IOS-XR-fretta-bcm-dpa-npu-stats-oper:/dpa/stats/nodes/node/npu-numbers/npu-number/display/interface-handles
      min-interval: 10s
    - path: Cisco-IOS-XR-dnx-driver-oper:/fia/nodes/node/asic-statistics/statistics-asic-instances/statistics-asic-instance/fmac-statistics
      min-interval: 10s
    - path: Cisco-IOS-XR-dnx-driver-oper:/fia/nodes/node/rx-link-information
      min-interval: 10s
  ports: '([A-Za-z]+GigE|GigabitEthernet)[\d/]+'
  port-chip: "{port-npus(name)}"
  rules:
    - path: /platform/racks/rack[rack-name={rack}]/slots/slot[slot-name={slot}]/instances/instance[instance-name={cpu}]/state/card-type
      defines: {table: cards, key: "{rack}/{slot}/{cpu}", value: "{.}"}

    # Every NPU lists every port of the chassis. The port is on the card that calls it local. `ofa` is the Cisco 8000's
    # name for this tree, which is not asked for, and may be in other tools' recordings.
    - path: &port /(dpa|ofa)/stats/nodes/node[node-name={node}]/npu-numbers/npu-number[npu-id={npu}]/display/interface-handles/interface-handle[interface-handle={handle}]
      defines: {table: handles, key: "{handle}", value: "{interface-name}"}
    - path: *port
      where: &local {is-local-port: 'true|1'}
      defines: {table: handle-npus, key: "{handle}", value: "{node}/{npu-num}"}
    - path: *port
      where: *local
      defines:
        table: port-npus
        key: "{interface-name}"
        value: "{node}/{npu-num}"
        rename: &long-names
          '(.*\|)?Gi(\d.*)': '$1GigabitEthernet$2'
          '(.*\|)?Te(\d.*)': '$1TenGigE$2'
          '(.*\|)?TF(\d.*)': '$1TwentyFiveGigE$2'
          '(.*\|)?Fo(\d.*)': '$1FortyGigE$2'
          '(.*\|)?Fi(\d.*)': '$1FiftyGigE$2'
          '(.*\|)?Hu(\d.*)': '$1HundredGigE$2'
          '(.*\|)?TH(\d.*)': '$1TwoHundredGigE$2'
          '(.*\|)?FH(\d.*)': '$1FourHundredGigE$2'
          '(.*\|)?EH(\d.*)': '$1EightHundredGigE$2'
          # What is left out are the chip's own ports, such as those to the CPU.
          '.*(GigE|GigabitEthernet|\|handle-)\d.*': '$0'
    - path: /(dpa|ofa)/stats/nodes/node[node-name={node}]/npu-numbers/npu-number[npu-id={npu}]/display/interface-handles/interface-handle[interface-handle={handle}]/(voq-stat|voq-stats-core1)[#={class}]
      kind: voq
      chip: "{node}/{npu}"
      name:
        - "{target}/{handle-npus(handle)}|{handles(handle)}|{class}"
        - "{target}|{handles(handle)}|{class}"
        # Release 6.5.3 gives no names here.
        - "{target}|handle-{handle}|{class}"
      rename: *long-names
      values:
        # What entered the queue. It differs from what left by no more than the queue's depth and its drops.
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
      platform: "{cards(node)}"
      aliases:
        - "{target}-asic-{this-link/asic-id/rack-num}-{this-link/asic-id/slot-num}-{this-link/asic-id/asic-instance}"
      values:
        peer: "{target}-asic-{far-end-link/asic-id/rack-num}-{far-end-link/asic-id/slot-num}-{far-end-link/asic-id/asic-instance}|{far-end-link/link-num}"
        up: {from: oper-state, map: {oper-up: 1, oper-down: 0, card-down: 0, "*": none}}
        isolated: {from: error-state, map: {link-error-shut: 1, link-error-none: 0, "*": none}}
        enabled: {from: admin-state, map: {admin-up: 1, admin-down: 0, "*": none}}
        # From 7.0.1, flag-cnt stands where flap-cnt stood.
        flaps: {first-of: [flap-cnt, flag-cnt]}
