description: Arista EOS. IF-MIB, with PFC, queue drops and ASIC drops.
snmp:
  extends: if-mib
  match-object-id: 1.3.6.1.4.1.30065
  columns:
    # By priority.
    - {metric: pfc_out_frames, oid: 1.3.6.1.4.1.30065.3.11.1.1.1.3, index: interface.*}
    - {metric: pfc_in_frames, oid: 1.3.6.1.4.1.30065.3.11.1.1.1.4, index: interface.*}
    # Egress queues, by queue and packet type.
    - {metric: dropped_packets, oid: 1.3.6.1.4.1.30065.3.6.1.2.1.6, index: interface.*.*}
    - {metric: dropped_bytes, oid: 1.3.6.1.4.1.30065.3.6.1.2.1.7, index: interface.*.*}
    # By chip and reason. Most reasons are filters, not congestion.
    - {metric: dropped_packets, oid: 1.3.6.1.4.1.30065.3.29.1.2.1.3, index: device}
