-- Minutes and hours. Each subject has three tiers with the same columns: x_steps (its windows), x_minutes and x_hours.
--
-- A column's suffix says how it merges, and the product builds each rollup's statement from them: _sum, _min, _max,
-- _last, _avg (weighted by `windows`), and _buckets with _packets (a histogram). A column with none is part of the key.
-- `time` is the period's start. The top of a band that nothing bounds is inf here, so that it survives a maximum.

-- Each batch of results marks the periods that it touched, until their rollups have been computed again.
CREATE TABLE IF NOT EXISTS rollup_marks_data (
    fabric LowCardinality(String), run LowCardinality(String),
    tier LowCardinality(String),
    period DateTime('UTC'),
    id UInt64, done UInt8,
    marked_at DateTime('UTC') DEFAULT now(),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(done) PARTITION BY stored_on
ORDER BY (fabric, run, tier, period, id)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW rollup_marks AS SELECT * FROM rollup_marks_data FINAL;

CREATE OR REPLACE VIEW fabric_steps AS SELECT
    fabric, run, time, toUInt32(1) AS windows, window_ns / 1e9 AS seconds_sum,
    CAST(health = 'healthy' AS UInt32) AS healthy_sum, CAST(health = 'degraded' AS UInt32) AS degraded_sum,
    CAST(health = 'impaired' AS UInt32) AS impaired_sum, devices_reporting AS devices_reporting_min,
    devices_known AS devices_known_max, links_up AS links_up_min, links_total AS links_total_max,
    open_incidents AS open_incidents_max, worst_headroom AS headroom_min, worst_headroom_low AS headroom_low_min,
    worst_headroom_high AS headroom_high_min, `values` AS values_sum, late_frames AS late_frames_sum
FROM fabric_windows;

CREATE TABLE IF NOT EXISTS fabric_minutes_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    windows UInt32 CODEC(ZSTD),
    seconds_sum Float64 CODEC(ZSTD),
    healthy_sum UInt32 CODEC(ZSTD),
    degraded_sum UInt32 CODEC(ZSTD),
    impaired_sum UInt32 CODEC(ZSTD),
    devices_reporting_min UInt32 CODEC(ZSTD),
    devices_known_max UInt32 CODEC(ZSTD),
    links_up_min UInt32 CODEC(ZSTD),
    links_total_max UInt32 CODEC(ZSTD),
    open_incidents_max UInt32 CODEC(ZSTD),
    headroom_min Nullable(Float64) CODEC(ZSTD),
    headroom_low_min Nullable(Float64) CODEC(ZSTD),
    headroom_high_min Nullable(Float64) CODEC(ZSTD),
    values_sum UInt64 CODEC(ZSTD),
    late_frames_sum UInt64 CODEC(ZSTD),
    rolled_at DateTime64(9, 'UTC') MATERIALIZED now64(9) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY stored_on
ORDER BY (fabric, run, time)
TTL stored_on + INTERVAL 91 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'minutes';

CREATE OR REPLACE VIEW fabric_minutes AS SELECT * FROM fabric_minutes_data FINAL;

CREATE TABLE IF NOT EXISTS fabric_hours_data AS fabric_minutes_data
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, run, time)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW fabric_hours AS SELECT * FROM fabric_hours_data FINAL;

CREATE OR REPLACE VIEW device_steps AS SELECT
    fabric, run, time, device, toUInt32(1) AS windows, role AS role_last,
    CAST(state = 'reporting' AS UInt32) AS reporting_sum, CAST(state = 'down' AS UInt32) AS down_sum,
    links_up AS links_up_min, links_total AS links_total_max, capacity_bps AS capacity_bps_min,
    headroom AS headroom_min, headroom_low AS headroom_low_min, headroom_high AS headroom_high_min,
    spare_links AS spare_links_min, spare_elements AS spare_elements_min
FROM device_windows;

CREATE TABLE IF NOT EXISTS device_minutes_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device LowCardinality(String) CODEC(ZSTD),
    windows UInt32 CODEC(ZSTD),
    role_last LowCardinality(String) CODEC(ZSTD),
    reporting_sum UInt32 CODEC(ZSTD),
    down_sum UInt32 CODEC(ZSTD),
    links_up_min Nullable(UInt32) CODEC(ZSTD),
    links_total_max Nullable(UInt32) CODEC(ZSTD),
    capacity_bps_min Nullable(Float64) CODEC(ZSTD),
    headroom_min Nullable(Float32) CODEC(ZSTD),
    headroom_low_min Nullable(Float32) CODEC(ZSTD),
    headroom_high_min Nullable(Float32) CODEC(ZSTD),
    spare_links_min Nullable(UInt32) CODEC(ZSTD),
    spare_elements_min Nullable(UInt32) CODEC(ZSTD),
    rolled_at DateTime64(9, 'UTC') MATERIALIZED now64(9) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(time), device)
ORDER BY (fabric, run, toStartOfHour(time), device, time)
TTL stored_on + INTERVAL 91 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'minutes';

CREATE OR REPLACE VIEW device_minutes AS SELECT * FROM device_minutes_data FINAL;

CREATE TABLE IF NOT EXISTS device_hours_data AS device_minutes_data
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY toYYYYMM(stored_on)
PRIMARY KEY (fabric, run, toStartOfDay(time), device)
ORDER BY (fabric, run, toStartOfDay(time), device, time)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW device_hours AS SELECT * FROM device_hours_data FINAL;

CREATE OR REPLACE VIEW link_steps AS SELECT
    fabric, run, time, device, link, toUInt32(1) AS windows, peer_device AS peer_device_last,
    peer_link AS peer_link_last, CAST(state = 'up' AS UInt32) AS up_sum, CAST(state = 'down' AS UInt32) AS down_sum,
    CAST(state = 'isolated' AS UInt32) AS isolated_sum, in_bps AS in_bps_avg, in_bps AS in_bps_max,
    out_bps AS out_bps_avg, out_bps AS out_bps_max, spray_share AS spray_share_min, spray_share AS spray_share_max,
    crc_errors_per_s AS crc_errors_per_s_max, fec_corrected_per_s AS fec_corrected_per_s_max,
    fec_uncorrected_per_s AS fec_uncorrected_per_s_max, loss_ratio AS loss_ratio_max, flaps AS flaps_sum,
    isolation_in_s AS isolation_in_s_min, risk AS risk_max
FROM link_windows;

CREATE TABLE IF NOT EXISTS link_minutes_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device LowCardinality(String) CODEC(ZSTD),
    link LowCardinality(String) CODEC(ZSTD),
    windows UInt32 CODEC(ZSTD),
    peer_device_last LowCardinality(String) CODEC(ZSTD),
    peer_link_last LowCardinality(String) CODEC(ZSTD),
    up_sum UInt32 CODEC(ZSTD),
    down_sum UInt32 CODEC(ZSTD),
    isolated_sum UInt32 CODEC(ZSTD),
    in_bps_avg Nullable(Float32) CODEC(ZSTD),
    in_bps_max Nullable(Float32) CODEC(ZSTD),
    out_bps_avg Nullable(Float32) CODEC(ZSTD),
    out_bps_max Nullable(Float32) CODEC(ZSTD),
    spray_share_min Nullable(Float32) CODEC(ZSTD),
    spray_share_max Nullable(Float32) CODEC(ZSTD),
    crc_errors_per_s_max Nullable(Float32) CODEC(ZSTD),
    fec_corrected_per_s_max Nullable(Float32) CODEC(ZSTD),
    fec_uncorrected_per_s_max Nullable(Float32) CODEC(ZSTD),
    loss_ratio_max Nullable(Float32) CODEC(ZSTD),
    flaps_sum Nullable(UInt64) CODEC(ZSTD),
    isolation_in_s_min Nullable(Float32) CODEC(ZSTD),
    risk_max Float32 CODEC(ZSTD),
    rolled_at DateTime64(9, 'UTC') MATERIALIZED now64(9) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(time), device, link)
ORDER BY (fabric, run, toStartOfHour(time), device, link, time)
TTL stored_on + INTERVAL 91 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'minutes';

CREATE OR REPLACE VIEW link_minutes AS SELECT * FROM link_minutes_data FINAL;

CREATE TABLE IF NOT EXISTS link_hours_data AS link_minutes_data
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY toYYYYMM(stored_on)
PRIMARY KEY (fabric, run, toStartOfDay(time), device, link)
ORDER BY (fabric, run, toStartOfDay(time), device, link, time)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW link_hours AS SELECT * FROM link_hours_data FINAL;

CREATE OR REPLACE VIEW port_steps AS SELECT
    fabric, run, time, device, port, toUInt32(1) AS windows, CAST(ifNull(up, false) AS UInt32) AS up_sum,
    CAST(ifNull(NOT up, false) AS UInt32) AS down_sum, speed_bps AS speed_bps_max, in_bps AS in_bps_avg,
    in_bps AS in_bps_max, out_bps AS out_bps_avg, out_bps AS out_bps_max, offered_bps AS offered_bps_avg,
    credit_bps AS credit_bps_avg, pfc_in_per_s AS pfc_in_per_s_max, pfc_out_per_s AS pfc_out_per_s_max,
    wait_ns AS wait_ns_max, depth_bytes AS depth_bytes_max, depth_bytes_low AS depth_bytes_low_max,
    if(depth_bytes_low IS NULL, NULL, ifNull(depth_bytes_high, toFloat32(inf))) AS depth_bytes_high_max,
    p99_ns AS p99_ns_max, p99_ns_low AS p99_ns_low_max,
    if(p99_ns_low IS NULL, NULL, ifNull(p99_ns_high, toFloat32(inf))) AS p99_ns_high_max, senders AS senders_max
FROM port_windows;

CREATE TABLE IF NOT EXISTS port_minutes_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device LowCardinality(String) CODEC(ZSTD),
    port LowCardinality(String) CODEC(ZSTD),
    windows UInt32 CODEC(ZSTD),
    up_sum UInt32 CODEC(ZSTD),
    down_sum UInt32 CODEC(ZSTD),
    speed_bps_max Nullable(Float64) CODEC(ZSTD),
    in_bps_avg Nullable(Float32) CODEC(ZSTD),
    in_bps_max Nullable(Float32) CODEC(ZSTD),
    out_bps_avg Nullable(Float32) CODEC(ZSTD),
    out_bps_max Nullable(Float32) CODEC(ZSTD),
    offered_bps_avg Nullable(Float32) CODEC(ZSTD),
    credit_bps_avg Nullable(Float32) CODEC(ZSTD),
    pfc_in_per_s_max Nullable(Float32) CODEC(ZSTD),
    pfc_out_per_s_max Nullable(Float32) CODEC(ZSTD),
    wait_ns_max Nullable(Float32) CODEC(ZSTD),
    depth_bytes_max Nullable(Float32) CODEC(ZSTD),
    depth_bytes_low_max Nullable(Float32) CODEC(ZSTD),
    depth_bytes_high_max Nullable(Float32) CODEC(ZSTD),
    p99_ns_max Nullable(Float32) CODEC(ZSTD),
    p99_ns_low_max Nullable(Float32) CODEC(ZSTD),
    p99_ns_high_max Nullable(Float32) CODEC(ZSTD),
    senders_max UInt32 CODEC(ZSTD),
    rolled_at DateTime64(9, 'UTC') MATERIALIZED now64(9) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(time), device, port)
ORDER BY (fabric, run, toStartOfHour(time), device, port, time)
TTL stored_on + INTERVAL 91 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'minutes';

CREATE OR REPLACE VIEW port_minutes AS SELECT * FROM port_minutes_data FINAL;

CREATE TABLE IF NOT EXISTS port_hours_data AS port_minutes_data
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY toYYYYMM(stored_on)
PRIMARY KEY (fabric, run, toStartOfDay(time), device, port)
ORDER BY (fabric, run, toStartOfDay(time), device, port, time)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW port_hours AS SELECT * FROM port_hours_data FINAL;

CREATE OR REPLACE VIEW voq_steps AS SELECT
    fabric, run, time, egress_device, egress_port, ingress_device, traffic_class, toUInt32(1) AS windows,
    offered_bps AS offered_bps_max, drained_bps AS drained_bps_max,
    toFloat32(drained_bps * window_ns / 8e9) AS drained_bytes_sum, credit_bps AS credit_bps_avg,
    wait_ns AS wait_ns_max, depth_bytes AS depth_bytes_max, depth_bytes_low AS depth_bytes_low_max,
    if(depth_bytes_low IS NULL, NULL, ifNull(depth_bytes_high, toFloat32(inf))) AS depth_bytes_high_max,
    dropped_bytes AS dropped_bytes_sum, watchdog_deletes AS watchdog_deletes_sum, guessed AS guessed_max
FROM voq_windows;

CREATE TABLE IF NOT EXISTS voq_minutes_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    egress_device LowCardinality(String) CODEC(ZSTD),
    egress_port LowCardinality(String) CODEC(ZSTD),
    ingress_device LowCardinality(String) CODEC(ZSTD),
    traffic_class LowCardinality(String) CODEC(ZSTD),
    windows UInt32 CODEC(ZSTD),
    offered_bps_max Nullable(Float32) CODEC(ZSTD),
    drained_bps_max Nullable(Float32) CODEC(ZSTD),
    drained_bytes_sum Nullable(Float32) CODEC(ZSTD),
    credit_bps_avg Nullable(Float32) CODEC(ZSTD),
    wait_ns_max Nullable(Float32) CODEC(ZSTD),
    depth_bytes_max Nullable(Float32) CODEC(ZSTD),
    depth_bytes_low_max Nullable(Float32) CODEC(ZSTD),
    depth_bytes_high_max Nullable(Float32) CODEC(ZSTD),
    dropped_bytes_sum Nullable(UInt64) CODEC(ZSTD),
    watchdog_deletes_sum Nullable(UInt64) CODEC(ZSTD),
    guessed_max Bool CODEC(ZSTD),
    rolled_at DateTime64(9, 'UTC') MATERIALIZED now64(9) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(time), egress_device, egress_port, ingress_device, traffic_class)
ORDER BY (fabric, run, toStartOfHour(time), egress_device, egress_port, ingress_device, traffic_class, time)
TTL stored_on + INTERVAL 91 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'minutes';

CREATE OR REPLACE VIEW voq_minutes AS SELECT * FROM voq_minutes_data FINAL;

CREATE TABLE IF NOT EXISTS voq_hours_data AS voq_minutes_data
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY toYYYYMM(stored_on)
PRIMARY KEY (fabric, run, toStartOfDay(time), egress_device, egress_port, ingress_device, traffic_class)
ORDER BY (fabric, run, toStartOfDay(time), egress_device, egress_port, ingress_device, traffic_class, time)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW voq_hours AS SELECT * FROM voq_hours_data FINAL;

CREATE OR REPLACE VIEW latency_steps AS SELECT
    fabric, run, time, device, toUInt32(1) AS windows, value_buckets, value_packets, low_buckets, low_packets,
    high_buckets, high_packets, p99_ns AS p99_ns_max, paused_share AS paused_share_max, tier AS tier_last,
    narrow_with AS narrow_with_last
FROM latency_windows;

CREATE TABLE IF NOT EXISTS latency_minutes_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device LowCardinality(String) CODEC(ZSTD),
    windows UInt32 CODEC(ZSTD),
    value_buckets Array(UInt16) CODEC(ZSTD),
    value_packets Array(Float32) CODEC(ZSTD),
    low_buckets Array(UInt16) CODEC(ZSTD),
    low_packets Array(Float32) CODEC(ZSTD),
    high_buckets Array(UInt16) CODEC(ZSTD),
    high_packets Array(Float32) CODEC(ZSTD),
    p99_ns_max Nullable(Float32) CODEC(ZSTD),
    paused_share_max Nullable(Float32) CODEC(ZSTD),
    tier_last LowCardinality(String) CODEC(ZSTD),
    narrow_with_last LowCardinality(String) CODEC(ZSTD),
    rolled_at DateTime64(9, 'UTC') MATERIALIZED now64(9) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(time), device)
ORDER BY (fabric, run, toStartOfHour(time), device, time)
TTL stored_on + INTERVAL 91 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'minutes';

CREATE OR REPLACE VIEW latency_minutes AS SELECT * FROM latency_minutes_data FINAL;

CREATE TABLE IF NOT EXISTS latency_hours_data AS latency_minutes_data
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY toYYYYMM(stored_on)
PRIMARY KEY (fabric, run, toStartOfDay(time), device)
ORDER BY (fabric, run, toStartOfDay(time), device, time)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW latency_hours AS SELECT * FROM latency_hours_data FINAL;

CREATE OR REPLACE VIEW forecast_steps AS SELECT
    fabric, run, time, device, metric, horizon_windows AS horizon, toUInt32(1) AS windows, predicted AS predicted_avg,
    actual AS actual_avg, error AS error_avg, same_as_now_error AS same_as_now_error_avg,
    toFloat32(actual >= predicted_low AND actual <= ifNull(predicted_high, inf)) AS covered_avg
FROM forecasts WHERE actual IS NOT NULL;

CREATE TABLE IF NOT EXISTS forecast_minutes_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device LowCardinality(String) CODEC(ZSTD),
    metric LowCardinality(String) CODEC(ZSTD),
    horizon UInt32 CODEC(ZSTD),
    windows UInt32 CODEC(ZSTD),
    predicted_avg Nullable(Float32) CODEC(ZSTD),
    actual_avg Nullable(Float32) CODEC(ZSTD),
    error_avg Nullable(Float32) CODEC(ZSTD),
    same_as_now_error_avg Nullable(Float32) CODEC(ZSTD),
    covered_avg Nullable(Float32) CODEC(ZSTD),
    rolled_at DateTime64(9, 'UTC') MATERIALIZED now64(9) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(time), device, metric, horizon)
ORDER BY (fabric, run, toStartOfHour(time), device, metric, horizon, time)
TTL stored_on + INTERVAL 91 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'minutes';

CREATE OR REPLACE VIEW forecast_minutes AS SELECT * FROM forecast_minutes_data FINAL;

CREATE TABLE IF NOT EXISTS forecast_hours_data AS forecast_minutes_data
ENGINE = ReplacingMergeTree(rolled_at) PARTITION BY toYYYYMM(stored_on)
PRIMARY KEY (fabric, run, toStartOfDay(time), device, metric, horizon)
ORDER BY (fabric, run, toStartOfDay(time), device, metric, horizon, time)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW forecast_hours AS SELECT * FROM forecast_hours_data FINAL;
