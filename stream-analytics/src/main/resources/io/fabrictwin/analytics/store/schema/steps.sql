-- Minutes and hours. Each subject has three tiers with the same columns: x_steps (its windows), x_minutes and x_hours.
--
-- A column's suffix says how it merges, and the tables and each rollup's statement follow from them: _sum, _min, _max,
-- _last, _avg (weighted by `windows`), and _buckets with _packets (a histogram). A column with none is part of the key.
-- `time` is the period's start. The top of a band that nothing bounds is inf here, so that it survives a maximum.

CREATE OR REPLACE VIEW fabric_steps AS SELECT
    fabric, run, time, toUInt32(1) AS windows, window_ns / 1e9 AS seconds_sum,
    CAST(health = 'healthy' AS UInt32) AS healthy_sum, CAST(health = 'degraded' AS UInt32) AS degraded_sum,
    CAST(health = 'impaired' AS UInt32) AS impaired_sum, CAST(health = 'suspect' AS UInt32) AS suspect_sum,
    devices_reporting AS devices_reporting_min,
    devices_known AS devices_known_max, links_up AS links_up_min, links_total AS links_total_max,
    open_incidents AS open_incidents_max, worst_headroom AS headroom_min, worst_headroom_low AS headroom_low_min,
    worst_headroom_high AS headroom_high_min, `values` AS values_sum, late_frames AS late_frames_sum
FROM fabric_windows;

CREATE OR REPLACE VIEW device_steps AS SELECT
    fabric, run, time, device, toUInt32(1) AS windows, role AS role_last,
    CAST(state = 'reporting' AS UInt32) AS reporting_sum, CAST(state = 'down' AS UInt32) AS down_sum,
    links_up AS links_up_min, links_total AS links_total_max, capacity_bps AS capacity_bps_min,
    headroom AS headroom_min, headroom_low AS headroom_low_min, headroom_high AS headroom_high_min,
    spare_links AS spare_links_min, spare_elements AS spare_elements_min,
    demand_bps AS demand_bps_max, demand_bps_low AS demand_bps_low_max, demand_bps_high AS demand_bps_high_max
FROM device_windows;

CREATE OR REPLACE VIEW link_steps AS SELECT
    fabric, run, time, device, link, toUInt32(1) AS windows, peer_device AS peer_device_last,
    peer_link AS peer_link_last, CAST(state = 'up' AS UInt32) AS up_sum, CAST(state = 'down' AS UInt32) AS down_sum,
    CAST(state = 'isolated' AS UInt32) AS isolated_sum, in_bps AS in_bps_avg, in_bps AS in_bps_max,
    out_bps AS out_bps_avg, out_bps AS out_bps_max, spray_share AS spray_share_min, spray_share AS spray_share_max,
    crc_errors_per_s AS crc_errors_per_s_max, fec_corrected_per_s AS fec_corrected_per_s_max,
    fec_uncorrected_per_s AS fec_uncorrected_per_s_max, loss_ratio AS loss_ratio_max, flaps AS flaps_sum,
    isolation_in_s AS isolation_in_s_min, risk AS risk_max
FROM link_windows;

CREATE OR REPLACE VIEW port_steps AS SELECT
    fabric, run, time, device, port, toUInt32(1) AS windows, CAST(ifNull(up, false) AS UInt32) AS up_sum,
    CAST(ifNull(NOT up, false) AS UInt32) AS down_sum, speed_bps AS speed_bps_max, in_bps AS in_bps_avg,
    in_bps AS in_bps_max, out_bps AS out_bps_avg, out_bps AS out_bps_max, offered_bps AS offered_bps_avg,
    credit_bps AS credit_bps_avg, credit_bps_low AS credit_bps_low_avg, credit_bps_high AS credit_bps_high_avg,
    pfc_in_per_s AS pfc_in_per_s_max, pfc_out_per_s AS pfc_out_per_s_max,
    wait_ns AS wait_ns_max, depth_bytes AS depth_bytes_max, depth_bytes_low AS depth_bytes_low_max,
    if(depth_bytes_low IS NULL, NULL, ifNull(depth_bytes_high, toFloat32(inf))) AS depth_bytes_high_max,
    p99_ns AS p99_ns_max, p99_ns_low AS p99_ns_low_max,
    if(p99_ns_low IS NULL, NULL, ifNull(p99_ns_high, toFloat32(inf))) AS p99_ns_high_max, senders AS senders_max
FROM port_windows;

CREATE OR REPLACE VIEW voq_steps AS SELECT
    fabric, run, time, egress_device, egress_port, ingress_device, traffic_class, toUInt32(1) AS windows,
    offered_bps AS offered_bps_max, drained_bps AS drained_bps_max,
    toFloat32(drained_bps * window_ns / 8e9) AS drained_bytes_sum, credit_bps AS credit_bps_avg,
    credit_bps_low AS credit_bps_low_avg, credit_bps_high AS credit_bps_high_avg,
    wait_ns AS wait_ns_max, depth_bytes AS depth_bytes_max, depth_bytes_low AS depth_bytes_low_max,
    if(depth_bytes_low IS NULL, NULL, ifNull(depth_bytes_high, toFloat32(inf))) AS depth_bytes_high_max,
    dropped_bytes AS dropped_bytes_sum, watchdog_deletes AS watchdog_deletes_sum, guessed AS guessed_max
FROM voq_windows;

CREATE OR REPLACE VIEW latency_steps AS SELECT
    fabric, run, time, device, toUInt32(1) AS windows, value_buckets, value_packets, low_buckets, low_packets,
    high_buckets, high_packets, uncovered_buckets, uncovered_packets, watermark_age_s AS watermark_age_s_max,
    model_error AS model_error_avg, p99_ns AS p99_ns_max, paused_share AS paused_share_max, tier AS tier_last,
    narrow_with AS narrow_with_last
FROM latency_windows;

CREATE OR REPLACE VIEW forecast_steps AS SELECT
    fabric, run, time, device, metric, horizon_windows AS horizon, toUInt32(1) AS windows, predicted AS predicted_avg,
    actual AS actual_avg, error AS error_avg, same_as_now_error AS same_as_now_error_avg,
    toFloat32(actual >= predicted_low AND actual <= ifNull(predicted_high, inf)) AS covered_avg
FROM forecasts WHERE actual IS NOT NULL;
