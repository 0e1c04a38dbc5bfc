description: Arista EOS on Jericho and Ramon. SerDes links need 4.33.1, and LANZ records 4.34.2.
gnmi:
  extends: openconfig
  detect: '(?i)^arista'
  login:
    ports: [6030]
    refusal: 'Authentication failed'
    wants: EOS wants the username and password of a user whose role permits OpenConfig.Get
  await-names: true
  notes:
    - The LANZ model states no unit for queue-length. It is taken to be bytes.
    - LANZ reports a queue only while it is congested, so a calm box shows no queue peaks.
  sharpen:
    - lacking: ingress_peak_bytes
      setting: Ingress peaks need EOS 4.34.1 and PFC on the ports. No port showed one, which is also so without traffic.
    - lacking: pfc_in_ns
      setting: Pause times need EOS 4.35.0 and PFC on the ports.
    - lacking: pause_threshold_bytes
      setting: Pause thresholds need EOS 4.35.2. Until then, set hardware.pause-threshold-bytes in the config.
    - lacking: packets
      setting: For a measured p99, turn on the latency histogram of EOS 4.36.1, and give its edges as latency-bins in the config.
    - lacking: peak_bytes
      setting: Turn on LANZ with 'queue-monitor length'. It reported no queue, which is also so without congestion.
  subscribe:
    - path: /interfaces/interface/state
    - path: /interfaces/interface/ethernet/state
    - path: /interfaces/interface/ethernet/pfc
    - path: /interfaces/interface/ethernet/phys/phy/ingress/fec/state
    - path: /system/state
    - {path: /lldp/interfaces/interface/neighbors/neighbor/state, min-interval: 1m}
    - path: /components/component/integrated-circuit/serdes-infos
    - path: /qos/interfaces/interface/output/queues/queue/state
    - path: /qos/interfaces/interface/output/queues/queue/latency/state
    - {path: /qos/interfaces/interface/output/queues/queue/latency/histogram-bins, if-table: latency-bins}
    - {path: /arista/pfc/profiles, min-interval: 1m}
    - {path: /components/component/state/parent, min-interval: 5m}
    - {path: /components/component/state/part-no, min-interval: 5m}
    - {path: /arista/lanz/congestion-record, mode: on-change}
    - {path: /interfaces/interface/ethernet/phys/phy/ingress/fec/error-distribution, min-interval: 1m}
    - {path: /components/component/transceiver, min-interval: 1m}
    - {path: /components/component/state/temperature, min-interval: 1m}
  ports: 'Ethernet[\d/]+'
  # A port belongs to the chip that is the parent of its hardware port.
  port-chip: "{parents(hardware-ports(name))}"
  rules:
    - path: /interfaces/interface[name={name}]/state/hardware-port
      defines: {table: hardware-ports, key: "{name}", value: "{.}"}
    - path: /components/component[name={name}]/state/parent
      defines: {table: parents, key: "{name}", value: "{.}"}
    - path: /components/component[name={name}]/state/part-no
      defines: {table: parts, key: "{name}", value: "{.}"}
    - path: /interfaces/interface[name={name}]/ethernet
      kind: interface
      name: "{name}"
      values:
        pfc_in_frames: pfc/priorities/priority[index=*]/state/in-frames
        pfc_out_frames: pfc/priorities/priority[index=*]/state/out-frames
        pfc_in_ns: pfc/priorities/priority[index=*]/state/pfc-on-total-rx-time
        pfc_watchdog_events: pfc/watchdog/tx-queues/tx-queue[index=*][queue-type=*]/state/stuck-count
        # A port that received anything has held something. Which platforms fill this leaf is not public.
        ingress_peak_bytes: {from: "pfc/priorities/priority[index=*]/state/all-buffers-octets-max-last-poll", unless-zero: true}
        fec_corrected: phys/phy[index=*]/ingress/fec/state/corrected-codewords
        fec_uncorrected: phys/phy[index=*]/ingress/fec/state/uncorrected-codewords
    - path: /components/component[name={chip}]/integrated-circuit/serdes-infos/serdes-info[serdes-id={id}]/state
      kind: link
      chip: "{chip}"
      name: "{id}"
      platform: ["{parts(parents(chip))}", "{parts(parents(parents(chip)))}"]
      values:
        peer: "{peer-chip-name}|{peer-serdes-id}"
        up:
          from: oper-status
          map: {SERDES_UP: 1, SERDES_ISOLATED: 1, SERDES_DOWN: 0, SERDES_UNREACHABLE: 0}
        isolated:
          from: oper-status
          map: {SERDES_ISOLATED: 1, "*": 0}
        enabled: {from: admin-status, map: {ADMIN_UP: 1, ADMIN_DOWN: 0}}
    - path: /components/component[name={chip}]/integrated-circuit/serdes-infos/serdes-info[serdes-id={id}]/state
      kind: link
      chip: "{chip}"
      name: "{id}"
      polled-at: poll-last-occurred
      values:
        in_cells: rx-cells
        out_cells: tx-cells
        crc_errors: crc-error-cells
        fec_corrected: {first-of: [corrected-cells, fec-cells]}
    - path: /qos/interfaces/interface[interface-id={name}]/output/queues/queue[name=*]/state
      kind: interface
      name: "{name}"
      values:
        dropped_packets: dropped-pkts
        dropped_bytes: dropped-octets
    # The model does not say which port has which profile.
    - path: /arista/pfc/profiles/profile[name=*]/bytes/state
      values:
        pause_threshold_bytes: {highest-of: pause-max, unless-zero: true}
    - path: /qos/interfaces/interface[interface-id={name}]/output/queues/queue[name=*]/latency/state
      kind: interface
      name: "{name}"
      values:
        peak_latency_ns: {highest-of: max-latency, unless-zero: true}
    - path: /qos/interfaces/interface[interface-id={port}]/output/queues/queue[name={class}]/latency/histogram-bins/bin[bin-id={bin}]/state
      kind: bin
      where: {port: 'Ethernet[\d/]+'}
      chip: "{parents(hardware-ports(port))}"
      name: "{port}|{class}|{latency-bins(bin)}"
      values:
        packets: packet-count
    # How EOS spells the ingress of a VOQ is not public, so both of these VOQs are put on the chip of their egress port.
    - path: /qos/interfaces/interface[interface-id={port}]/output/queues/queue[name={class}]/state
      kind: voq
      where: {port: 'Ethernet[\d/]+'}
      chip: "{parents(hardware-ports(port))}"
      name: ["{target}/{parents(hardware-ports(port))}|{port}|{class}", "{target}|{port}|{class}"]
      # So that the count is there, at 0, before the first delete.
      also-read: dropped-pkts
      values:
        watchdog_deletes: {last-event: last-voq-delete-timestamp}
    - path: /arista/lanz/congestion-record/state
      kind: voq
      chip: "{parents(hardware-ports(interface-id))}"
      name:
        - "{target}/{parents(hardware-ports(interface-id))}|{interface-id}|{traffic-class}"
        - "{target}|{interface-id}|{traffic-class}"
      event-at: start-time
      also-read: type
      values:
        peak_bytes: queue-length
    - path: /interfaces/interface[name={name}]/ethernet/phys/phy[index=*]/ingress/fec/error-distribution/bins/bin[corrected-symbols-max={symbols}]/state
      kind: fec_bin
      name: "{name}|{symbols}"
      values:
        codewords: codewords
