description: node_exporter's ethtool, infiniband, netclass and stat collectors, for NVIDIA's and Broadcom's NICs.
prometheus:
  rules:
    - kind: host
      values:
        boot_time_s: node_boot_time_seconds
    - kind: nic
      name: "{device}"
      unless: {device: 'lo|(veth|cali|lxc|docker|br-|cni|flannel|cilium|tun|tap|virbr|kube-|nodelocal).*'}
      values:
        up: node_network_up
        flaps: node_network_carrier_down_changes_total
        aliases: {from: node_network_info, label: address}
    # mlx5_core. Its plain byte counters leave RDMA out.
    - kind: nic
      name: "{device}"
      values:
        in_bytes: node_ethtool_received_bytes_phy
        out_bytes: node_ethtool_transmitted_bytes_phy
        pfc_in_ns: {from: 'node_ethtool_received_prio\d_pause_duration', scale: 1000}
        pfc_out_ns: {from: 'node_ethtool_transmitted_prio\d_pause_duration', scale: 1000}
        pfc_in_frames: 'node_ethtool_received_prio\d_pause'
        pfc_out_frames: 'node_ethtool_transmitted_prio\d_pause'
        dropped_packets: node_ethtool_received_discards_phy
        crc_errors: node_ethtool_received_crc_errors_phy
    # bnxt_en.
    - kind: nic
      name: "{device}"
      values:
        in_bytes: 'node_ethtool_received_bytes_cos\d'
        out_bytes: 'node_ethtool_transmitted_bytes_cos\d'
        pfc_in_ns: {from: 'node_ethtool_pfc_pri\d_received_duration_us', scale: 1000}
        pfc_out_ns: {from: 'node_ethtool_pfc_pri\d_transmitted_duration_us', scale: 1000}
        pfc_in_frames: 'node_ethtool_received_pfc_ena_frames_pri\d'
        pfc_out_frames: 'node_ethtool_transmitted_pfc_ena_frames_pri\d'
        dropped_packets: 'node_ethtool_received_stat_discards?'
        crc_errors: node_ethtool_received_fcs_err_frames
    # By RDMA device, such as mlx5_0. All but the first three need node_exporter 1.11.
    - kind: nic
      name: "{device}"
      values:
        in_bytes: node_infiniband_port_data_received_bytes_total
        out_bytes: node_infiniband_port_data_transmitted_bytes_total
        flaps: node_infiniband_link_downed_total
        sequence_errors: node_infiniband_(packet_sequence_errors|out_of_sequence_packets_received)_total
        timeouts: node_infiniband_local_ack_timeout_errors_total
        retransmits: node_infiniband_roce_adp_retransmits_total
