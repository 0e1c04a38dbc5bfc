description: SONiC. IF-MIB, with PFC and queue drops. It has no fabric links or VOQs over SNMP.
snmp:
  extends: if-mib
  # Its sysObjectID is that of any Linux host.
  match-description: SONiC
  # Backplane, management, inband and recirculation ports are typed as Ethernet, and their aliases differ by platform.
  # Their indexes begin at 9000, 10000, 11000 and 12000.
  last-if-index: 8999
  # ifName and ifDescr are both the port's alias, such as Ethernet1/1. Everywhere else it is Ethernet0, at ifIndex 1.
  native-name-prefix: Ethernet
  columns:
    # Requests and indications, by priority.
    - {metric: pfc_out_frames, oid: 1.3.6.1.4.1.9.9.813.1.2.1.2, index: interface.*}
    - {metric: pfc_in_frames, oid: 1.3.6.1.4.1.9.9.813.1.2.1.3, index: interface.*}
    # By direction (2 is egress), queue and counter: 5 and 6 are unicast drops, 7 and 8 multicast drops.
    - {metric: dropped_packets, oid: 1.3.6.1.4.1.9.9.580.1.5.5.1.4, index: interface.2.*.5|7}
    - {metric: dropped_bytes, oid: 1.3.6.1.4.1.9.9.580.1.5.5.1.4, index: interface.2.*.6|8}
