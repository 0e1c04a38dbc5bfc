description: SONiC on Jericho and Ramon, from the Redis databases of each ASIC.
gnmi:
  detect: '(?i)^sonic'
  encoding: json_ietf
  namespaces: asic
  await-names: true
  subscribe:
    - {target: CONFIG_DB, path: /DEVICE_METADATA/localhost, mode: get}
    - {target: COUNTERS_DB, path: /COUNTERS_PORT_NAME_MAP, mode: get}
    - {target: COUNTERS_DB, path: /COUNTERS_FABRIC_PORT_NAME_MAP, mode: get}
    - {target: COUNTERS_DB, path: /COUNTERS_VOQ_NAME_MAP, mode: get}
    - {target: COUNTERS_DB, path: /COUNTERS, min-interval: 1s, refresh: 10s}
    - {target: STATE_DB, path: /FABRIC_PORT_TABLE, min-interval: 1s}
    - {target: APPL_DB, path: /PORT_TABLE, min-interval: 1s}
  rules:
    - path: /DEVICE_METADATA/localhost
      aliases: ["{hostname}", "switch-{switch_id}"]
      values:
        role: {from: switch_type, map: {voq: leaf, fabric: fabric, "*": none}}

    - path: /COUNTERS_PORT_NAME_MAP/{name}
      defines: {table: ports, key: "{.}", value: "{name}"}
    - path: /COUNTERS_FABRIC_PORT_NAME_MAP/{name}
      defines: {table: links, key: "{.}", value: "{name}"}
    - path: /COUNTERS_VOQ_NAME_MAP/{name}
      defines: {table: voqs, key: "{.}", value: "{name}"}

    - path: /PORT_TABLE/{name}
      kind: port
      name: "{name}"
      # Leaves out the inband, recirculation and backplane ports, and the table's own marker keys.
      rename: &front-panel {'(Ethernet\d.*|(?!Ethernet-|PortConfigDone|PortInitDone).+)': '$1'}
      values:
        up: oper_status
        speed_bps: {from: speed, scale: 1e6}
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

    - path: /FABRIC_PORT_TABLE/{name}
      kind: link
      name: "{name}"
      status-lag: 30s
      values:
        up: STATUS
        peer: "switch-{REMOTE_MOD}|PORT{REMOTE_PORT}"
        # SONiC writes these only once they have a reason to be there.
        isolated: {from: [ISOLATED, AUTO_ISOLATED, CONFIG_ISOLATED, PRM_ISOLATED], absent: 0}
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

    # SONiC's virtual paths are never asked for, but other tools' recordings hold them.
    - path: /COUNTERS/Ethernet*/{name}
      kind: port
      name: "{name}"
      rename: *front-panel
      refresh: 1s
      values: *port-counters
    - path: /COUNTERS/PORT*/{name}
      kind: link
      name: "{name}"
      refresh: 10s
      values: *link-counters
    - path: /COUNTERS/{system-ports}/VoQs/{name}
      kind: voq
      name: "{name}"
      rename: *system-port
      refresh: 10s
      values: *voq-counters
