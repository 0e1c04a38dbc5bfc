description: SONiC on Jericho and Ramon, from the Redis databases of each ASIC.
gnmi:
  detect: '(?i)^sonic'
  login:
    ports: [8080, 50051]
    refusal: 'Unauthenticated'
    wants: >-
      SONiC from 202511 wants a client certificate (tls-cert, tls-key) whose common name is in GNMI_CLIENT_CERT,
      and takes a password only where user_auth in GNMI|gnmi is password
  encoding: json_ietf
  namespaces: asic
  await-names: true
  sharpen:
    - lacking: ingress_peak_bytes
      setting: Run 'counterpoll watermark enable'. No port showed a watermark, which is also so after a minute without traffic.
    - setting: Run 'counterpoll watermark interval 10000', so that a watermark covers 10 s in place of a minute.
  subscribe:
    - {target: CONFIG_DB, path: /DEVICE_METADATA/localhost, mode: get}
    - {target: COUNTERS_DB, path: /COUNTERS_PORT_NAME_MAP, mode: get}
    - {target: COUNTERS_DB, path: /COUNTERS_FABRIC_PORT_NAME_MAP, mode: get}
    - {target: COUNTERS_DB, path: /COUNTERS_VOQ_NAME_MAP, mode: get}
    - {target: COUNTERS_DB, path: /COUNTERS_PG_NAME_MAP, mode: get, if-table: ports}
    - {target: COUNTERS_DB, path: /COUNTERS_QUEUE_NAME_MAP, mode: get, if-table: ports}
    # SONiC reads its optics once a minute, and only those of Ethernet ports.
    - {target: STATE_DB, path: /TRANSCEIVER_INFO, mode: get, if-table: ports}
    - {target: STATE_DB, path: /TRANSCEIVER_DOM_THRESHOLD, mode: get, if-table: ports}
    - {target: STATE_DB, path: /TRANSCEIVER_DOM_SENSOR, mode: get, if-table: ports}
    - target: COUNTERS_DB
      path: /COUNTERS
      min-interval: 1s
      refresh: 10s
      # From 202605 a message holds 4 MiB, which is the VOQs of about 2,000 system ports.
      by-key:
        - {tables: [ports, links, priorities]}
        - {tables: [voqs], min-interval: 4s}
    - {target: STATE_DB, path: /FABRIC_PORT_TABLE, min-interval: 1s}
    # A fabric ASIC has no ports, and a box serves only 100 subscriptions.
    - {target: APPL_DB, path: /PORT_TABLE, min-interval: 1s, if-table: ports}
    - {target: APPL_DB, path: /LLDP_ENTRY_TABLE, mode: get, if-table: ports}
  rules:
    - path: /DEVICE_METADATA/localhost
      aliases: ["{hostname}", "switch-{switch_id}"]
      defines: {table: platforms, key: "{target}", value: "{platform}"}
      values:
        role: {from: switch_type, map: {voq: leaf, fabric: fabric, "*": none}}

    - path: /COUNTERS_PORT_NAME_MAP/{name}
      defines: {table: ports, key: "{.}", value: "{name}"}
    - path: /COUNTERS_FABRIC_PORT_NAME_MAP/{name}
      defines: {table: links, key: "{.}", value: "{name}"}
    - path: /COUNTERS_VOQ_NAME_MAP/{name}
      defines: {table: voqs, key: "{.}", value: "{name}"}
    - path: /COUNTERS_PG_NAME_MAP/{name}
      defines: {table: priorities, key: "{.}", value: "{name}"}
    - path: /COUNTERS_QUEUE_NAME_MAP/{name}
      defines: {table: priorities, key: "{.}", value: "{name}"}

    - path: /PORT_TABLE/{name}
      kind: port
      name: "{name}"
      # Leaves out the inband, recirculation and backplane ports, and the table's own marker keys.
      rename: &front-panel {'(Ethernet\d.*|(?!Ethernet[-_]|PortConfigDone|PortInitDone).+)': '$1'}
      values:
        up: oper_status
        enabled: admin_status
        faceplate: alias
        speed_bps: {from: speed, scale: 1e6}
        description: description
    - path: /LLDP_ENTRY_TABLE/{name}
      where: {name: 'Ethernet\d.*'}
      kind: port
      name: "{name}"
      values:
        peer: "{lldp_rem_sys_name}|{lldp_rem_port_id}"
    - path: /COUNTERS/{oid}
      kind: port
      name: "{ports(oid)}"
      rename: *front-panel
      refresh: 1s
      values: &port-counters
        in_bytes: SAI_PORT_STAT_IF_IN_OCTETS
        out_bytes: SAI_PORT_STAT_IF_OUT_OCTETS
        crc_errors: SAI_PORT_STAT_IF_IN_ERRORS
        fec_corrected: SAI_PORT_STAT_IF_IN_FEC_CORRECTABLE_FRAMES
        fec_uncorrected: SAI_PORT_STAT_IF_IN_FEC_NOT_CORRECTABLE_FRAMES
        pfc_in_frames:
          [SAI_PORT_STAT_PFC_0_RX_PKTS, SAI_PORT_STAT_PFC_1_RX_PKTS, SAI_PORT_STAT_PFC_2_RX_PKTS,
           SAI_PORT_STAT_PFC_3_RX_PKTS, SAI_PORT_STAT_PFC_4_RX_PKTS, SAI_PORT_STAT_PFC_5_RX_PKTS,
           SAI_PORT_STAT_PFC_6_RX_PKTS, SAI_PORT_STAT_PFC_7_RX_PKTS]
        pfc_out_frames:
          [SAI_PORT_STAT_PFC_0_TX_PKTS, SAI_PORT_STAT_PFC_1_TX_PKTS, SAI_PORT_STAT_PFC_2_TX_PKTS,
           SAI_PORT_STAT_PFC_3_TX_PKTS, SAI_PORT_STAT_PFC_4_TX_PKTS, SAI_PORT_STAT_PFC_5_TX_PKTS,
           SAI_PORT_STAT_PFC_6_TX_PKTS, SAI_PORT_STAT_PFC_7_TX_PKTS]
        # The EST_ fields are not read. They count a whole poll as paused, so a slow host would look like one that has stopped.
        pfc_in_ns:
          scale: 1000
          from: [SAI_PORT_STAT_PFC_0_RX_PAUSE_DURATION_US, SAI_PORT_STAT_PFC_1_RX_PAUSE_DURATION_US,
                 SAI_PORT_STAT_PFC_2_RX_PAUSE_DURATION_US, SAI_PORT_STAT_PFC_3_RX_PAUSE_DURATION_US,
                 SAI_PORT_STAT_PFC_4_RX_PAUSE_DURATION_US, SAI_PORT_STAT_PFC_5_RX_PAUSE_DURATION_US,
                 SAI_PORT_STAT_PFC_6_RX_PAUSE_DURATION_US, SAI_PORT_STAT_PFC_7_RX_PAUSE_DURATION_US]
        pfc_out_ns:
          scale: 1000
          from: [SAI_PORT_STAT_PFC_0_TX_PAUSE_DURATION_US, SAI_PORT_STAT_PFC_1_TX_PAUSE_DURATION_US,
                 SAI_PORT_STAT_PFC_2_TX_PAUSE_DURATION_US, SAI_PORT_STAT_PFC_3_TX_PAUSE_DURATION_US,
                 SAI_PORT_STAT_PFC_4_TX_PAUSE_DURATION_US, SAI_PORT_STAT_PFC_5_TX_PAUSE_DURATION_US,
                 SAI_PORT_STAT_PFC_6_TX_PAUSE_DURATION_US, SAI_PORT_STAT_PFC_7_TX_PAUSE_DURATION_US]
    # A port's ingress priority groups and egress queues. Here the watermark is that of the last poll, with no sawtooth.
    - path: /COUNTERS/{oid}
      kind: port
      name: "{priorities(oid)}"
      rename: &port-of-priority {'(?:.*\|)?(Ethernet\d[^|]*):\d+': '$1'}
      values:
        # A port that received anything has held something, so 0 is a table that was cleared or is not filled.
        ingress_peak_bytes: &watermark {total-of: SAI_INGRESS_PRIORITY_GROUP_STAT_SHARED_WATERMARK_BYTES, unless-zero: true}
        pfc_watchdog_events: {total-of: PFC_WD_QUEUE_STATS_DEADLOCK_DETECTED}

    - path: /FABRIC_PORT_TABLE/{name}
      kind: link
      name: "{name}"
      status-lag: 30s
      platform: "{platforms(target)}"
      values:
        up: STATUS
        peer: "switch-{REMOTE_MOD}|PORT{REMOTE_PORT}"
        # SONiC writes these only once they have a reason to be there.
        isolated: {from: [ISOLATED, AUTO_ISOLATED, CONFIG_ISOLATED, PRM_ISOLATED], absent: 0}
        # A fabric port cannot be shut. An operator takes one out of service by isolating it.
        enabled: {from: CONFIG_ISOLATED, map: {0: 1, 1: 0}, absent: 1}
        flaps: {from: PORT_DOWN_COUNT, absent: 0}
    - path: /COUNTERS/{oid}
      kind: link
      name: "{links(oid)}"
      refresh: 10s
      values: &link-counters
        in_bytes: SAI_PORT_STAT_IF_IN_OCTETS
        out_bytes: SAI_PORT_STAT_IF_OUT_OCTETS
        in_cells: SAI_PORT_STAT_IF_IN_FABRIC_DATA_UNITS
        out_cells: SAI_PORT_STAT_IF_OUT_FABRIC_DATA_UNITS
        crc_errors: SAI_PORT_STAT_IF_IN_ERRORS
        fec_corrected: SAI_PORT_STAT_IF_IN_FEC_CORRECTABLE_FRAMES
        fec_uncorrected: SAI_PORT_STAT_IF_IN_FEC_NOT_CORRECTABLE_FRAMES

    - path: /COUNTERS/{oid}
      kind: voq
      name: "{voqs(oid)}"
      rename: &system-port
        '([^|]+)\|(?i:asic)(\d+)\|([^|]+):(\d+)': '$1/asic$2|$3|$4'
        '([^|]+)\|([^|]+):(\d+)': '$1|$2|$3'
      refresh: 10s
      values: &voq-counters
        out_bytes: SAI_QUEUE_STAT_BYTES
        dropped_bytes: SAI_QUEUE_STAT_DROPPED_BYTES
        watchdog_deletes: SAI_QUEUE_STAT_CREDIT_WD_DELETED_PACKETS

    - path: /TRANSCEIVER_INFO/{name}
      kind: optic
      name: "{name}"
      values:
        serial: {from: serial, map: &given {N/A: none, None: none, Unknown: none, "": none}}
        part: {from: model, map: *given}
    - path: /TRANSCEIVER_DOM_THRESHOLD/{name}
      kind: optic
      name: "{name}"
      values:
        rx_power_low_dbm: {from: rxpowerlowwarning, map: *given}
        rx_power_high_dbm: {from: rxpowerhighwarning, map: *given}
        tx_power_low_dbm: {from: txpowerlowwarning, map: *given}
        tx_power_high_dbm: {from: txpowerhighwarning, map: *given}
        bias_low_ma: {from: txbiaslowwarning, map: *given}
        bias_high_ma: {from: txbiashighwarning, map: *given}
        temperature_high_c: {from: temphighwarning, map: *given}
    - path: /TRANSCEIVER_DOM_SENSOR/{name}
      kind: optic
      name: "{name}"
      values:
        temperature_c: {from: temperature, map: *given}
    - path: /TRANSCEIVER_DOM_SENSOR/{name}/{field}
      where: {field: 'rx\dpower'}
      kind: optic
      name: "{name}|{field}"
      rename: &lane {'(.*)\|[rt]x(\d)\w+': '$1|$2'}
      values:
        rx_power_dbm: {from: ., map: *given}
    - path: /TRANSCEIVER_DOM_SENSOR/{name}/{field}
      where: {field: 'tx\dpower'}
      kind: optic
      name: "{name}|{field}"
      rename: *lane
      values:
        tx_power_dbm: {from: ., map: *given}
    - path: /TRANSCEIVER_DOM_SENSOR/{name}/{field}
      where: {field: 'tx\dbias'}
      kind: optic
      name: "{name}|{field}"
      rename: *lane
      values:
        bias_ma: {from: ., map: *given}
    - path: /COUNTERS/{oid}/{field}
      where: {field: 'SAI_PORT_STAT_IF_IN_FEC_CODEWORD_ERRORS_S\d+'}
      kind: fec_bin
      name: "{ports(oid)}|{field}"
      rename: {'(Ethernet\d.*)\|\D+(\d+)': '$1|$2'}
      values:
        codewords: .

    # SONiC's virtual paths are never asked for, but other tools' recordings hold them.
    - path: /COUNTERS/{name}
      where: {name: 'Ethernet\d[^*]*'}
      kind: port
      name: "{name}"
      rename: *front-panel
      refresh: 1s
      values: *port-counters
    - path: /COUNTERS/{port}/{lane}
      where: {port: 'Ethernet\d+', lane: '\d+'}
      kind: port
      name: "{port}/{lane}"
      refresh: 1s
      values: *port-counters
    - path: /COUNTERS/{all}/{name}
      where: {all: 'Ethernet.*\*'}
      kind: port
      name: "{name}"
      rename: *front-panel
      refresh: 1s
      values: *port-counters
    - path: /COUNTERS/{all}/{field}/{name}
      where: {all: 'Ethernet.*\*', field: 'SAI_.*'}
      kind: port
      name: "{name}"
      rename: *front-panel
      refresh: 1s
      values: *port-counters
    - path: /COUNTERS/{name}
      where: {name: 'PORT\d[^*]*'}
      kind: link
      name: "{name}"
      refresh: 10s
      values: *link-counters
    - path: /COUNTERS/{all}/{name}
      where: {all: 'PORT.*\*'}
      kind: link
      name: "{name}"
      refresh: 10s
      values: *link-counters
    # These rise until they are cleared, every two minutes.
    - path: /PERIODIC_WATERMARKS/{oid}
      kind: port
      name: "{priorities(oid)}"
      rename: *port-of-priority
      values:
        ingress_peak_bytes: *watermark
    - path: /PERIODIC_WATERMARKS/{ports}/PriorityGroups/{name}
      kind: port
      name: "{name}"
      rename: *port-of-priority
      values:
        ingress_peak_bytes: *watermark
    - path: /COUNTERS/{system-ports}/VoQs/{name}
      where: {system-ports: '(?!oid:).*'}
      kind: voq
      name: "{name}"
      rename: *system-port
      refresh: 10s
      values: *voq-counters
