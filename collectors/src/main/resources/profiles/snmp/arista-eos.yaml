description: Arista EOS. IF-MIB, with PFC, queue drops and ASIC drops.
snmp:
  extends: if-mib
  match-object-id: 1.3.6.1.4.1.30065
  columns:
    # By priority.
    - {metric: pfc_out_frames, oid: 1.3.6.1.4.1.30065.3.11.1.1.1.3, index: interface.*}
    - {metric: pfc_in_frames, oid: 1.3.6.1.4.1.30065.3.11.1.1.1.4, index: interface.*}
