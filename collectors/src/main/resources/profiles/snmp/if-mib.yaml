description: Any box with IF-MIB, with or without ifXTable.
snmp:
  # ethernetCsmacd, and the three obsolete types for Ethernet. Bundles and VLANs would count traffic twice.
  types: [6, 62, 69, 117]
  # Management ports have that type too.
  interfaces: '(?i)(?!ma(nagement)?\s?\d|mgmt|eth0$|fxp\d|v?me\d*$|re\d:).+'
  # Where a metric has several columns, each interface is read from the first that it has.
  columns:
    - {metric: in_bytes, oid: 1.3.6.1.2.1.31.1.1.1.6} # ifHCInOctets
    - {metric: out_bytes, oid: 1.3.6.1.2.1.31.1.1.1.10} # ifHCOutOctets
    - {metric: in_bytes, oid: 1.3.6.1.2.1.2.2.1.10} # ifInOctets
    - {metric: out_bytes, oid: 1.3.6.1.2.1.2.2.1.16} # ifOutOctets
    - {metric: up, oid: 1.3.6.1.2.1.2.2.1.8, true-when: 1, missing-when: 4} # ifOperStatus; 4 is unknown
    - {metric: enabled, oid: 1.3.6.1.2.1.2.2.1.7, true-when: 1, missing-when: 4} # ifAdminStatus; SONiC gives 4 for unknown
    - {metric: speed_bps, oid: 1.3.6.1.2.1.31.1.1.1.15, scale: 1000000, missing-when: 0} # ifHighSpeed
    - {metric: speed_bps, oid: 1.3.6.1.2.1.2.2.1.5, missing-when: [0, 4294967295]} # ifSpeed
    - {metric: crc_errors, oid: 1.3.6.1.2.1.10.7.11.1.2} # dot3HCStatsFCSErrors
    - {metric: crc_errors, oid: 1.3.6.1.2.1.10.7.2.1.3} # dot3StatsFCSErrors
    - {metric: crc_errors, oid: 1.3.6.1.2.1.2.2.1.14} # ifInErrors, which counts other receive errors too
