-- What the twin made of each window. `time` is the window's end, and NULL is unknown.
--
-- Columns are named after the fields of the result messages. An estimate x becomes x, x_low, x_high and x_basis.

CREATE TABLE IF NOT EXISTS fabric_windows_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD), window_ns Int64 CODEC(ZSTD),
    health LowCardinality(String), reason String CODEC(ZSTD),
    devices_reporting UInt32, devices_known UInt32, links_up UInt32, links_total UInt32,
    open_incidents UInt32, worst_leaf LowCardinality(String),
    worst_headroom Nullable(Float64) CODEC(ZSTD), worst_headroom_low Nullable(Float64) CODEC(ZSTD),
    worst_headroom_high Nullable(Float64) CODEC(ZSTD), worst_headroom_basis LowCardinality(String),
    `values` UInt64, late_frames UInt64,
    stored_at DateTime64(3, 'UTC') MATERIALIZED now64(3) CODEC(Delta, ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
ORDER BY (fabric, run, time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW fabric_windows AS SELECT * FROM fabric_windows_data FINAL;

CREATE TABLE IF NOT EXISTS device_windows_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD), window_ns Int64 CODEC(ZSTD),
    device LowCardinality(String), role LowCardinality(String), state LowCardinality(String),
    links_up Nullable(UInt32), links_total Nullable(UInt32),
    capacity_bps Nullable(Float64) CODEC(ZSTD),
    port_bps Nullable(Float64) CODEC(ZSTD),
    headroom Nullable(Float32) CODEC(ZSTD), headroom_low Nullable(Float32) CODEC(ZSTD),
    headroom_high Nullable(Float32) CODEC(ZSTD), headroom_basis LowCardinality(String),
    spare_links Nullable(UInt32), spare_elements Nullable(UInt32),
    least_pair_bps Nullable(Float64) CODEC(ZSTD),
    least_pair_leaf LowCardinality(String),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), device)
ORDER BY (fabric, run, toStartOfTenMinutes(time), device, time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW device_windows AS SELECT * FROM device_windows_data FINAL;

CREATE TABLE IF NOT EXISTS link_windows_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD), window_ns Int64 CODEC(ZSTD),
    device LowCardinality(String), link LowCardinality(String) CODEC(ZSTD),
    peer_device LowCardinality(String) CODEC(ZSTD), peer_link LowCardinality(String) CODEC(ZSTD),
    state LowCardinality(String),
    speed_bps Nullable(Float64) CODEC(ZSTD),
    in_bps Nullable(Float32) CODEC(ZSTD),
    out_bps Nullable(Float32) CODEC(ZSTD),
    spray_share Nullable(Float32) CODEC(ZSTD),
    crc_errors_per_s Nullable(Float32) CODEC(ZSTD),
    fec_corrected_per_s Nullable(Float32) CODEC(ZSTD),
    fec_uncorrected_per_s Nullable(Float32) CODEC(ZSTD),
    loss_ratio Nullable(Float32) CODEC(ZSTD),
    flaps Nullable(UInt64) CODEC(ZSTD),
    error_growth_per_min Nullable(Float32) CODEC(ZSTD),
    isolation_in_s Nullable(Float32) CODEC(ZSTD), isolation_in_s_low Nullable(Float32) CODEC(ZSTD),
    isolation_in_s_high Nullable(Float32) CODEC(ZSTD), isolation_in_s_basis LowCardinality(String),
    risk Float32 CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC')),
    INDEX by_time time TYPE minmax
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), device, link)
ORDER BY (fabric, run, toStartOfTenMinutes(time), device, link, time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW link_windows AS SELECT * FROM link_windows_data FINAL;

CREATE TABLE IF NOT EXISTS port_windows_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD), window_ns Int64 CODEC(ZSTD),
    device LowCardinality(String), port LowCardinality(String) CODEC(ZSTD),
    up Nullable(Bool),
    speed_bps Nullable(Float64) CODEC(ZSTD),
    in_bps Nullable(Float32) CODEC(ZSTD),
    out_bps Nullable(Float32) CODEC(ZSTD),
    offered_bps Nullable(Float32) CODEC(ZSTD),
    pfc_in_per_s Nullable(Float32) CODEC(ZSTD),
    pfc_out_per_s Nullable(Float32) CODEC(ZSTD),
    credit_bps Nullable(Float32) CODEC(ZSTD), credit_bps_low Nullable(Float32) CODEC(ZSTD),
    credit_bps_high Nullable(Float32) CODEC(ZSTD), credit_bps_basis LowCardinality(String),
    depth_bytes Nullable(Float32) CODEC(ZSTD), depth_bytes_low Nullable(Float32) CODEC(ZSTD),
    depth_bytes_high Nullable(Float32) CODEC(ZSTD), depth_bytes_basis LowCardinality(String),
    wait_ns Nullable(Float32) CODEC(ZSTD), wait_ns_low Nullable(Float32) CODEC(ZSTD),
    wait_ns_high Nullable(Float32) CODEC(ZSTD), wait_ns_basis LowCardinality(String),
    p50_ns Nullable(Float32) CODEC(ZSTD), p50_ns_low Nullable(Float32) CODEC(ZSTD),
    p50_ns_high Nullable(Float32) CODEC(ZSTD), p50_ns_basis LowCardinality(String),
    p99_ns Nullable(Float32) CODEC(ZSTD), p99_ns_low Nullable(Float32) CODEC(ZSTD),
    p99_ns_high Nullable(Float32) CODEC(ZSTD), p99_ns_basis LowCardinality(String),
    p999_ns Nullable(Float32) CODEC(ZSTD), p999_ns_low Nullable(Float32) CODEC(ZSTD),
    p999_ns_high Nullable(Float32) CODEC(ZSTD), p999_ns_basis LowCardinality(String),
    senders UInt32 CODEC(ZSTD),
    unpaused_share Nullable(Float32) CODEC(ZSTD),
    interval_s Nullable(Float32) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC')),
    INDEX by_time time TYPE minmax
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), device, port)
ORDER BY (fabric, run, toStartOfTenMinutes(time), device, port, time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW port_windows AS SELECT * FROM port_windows_data FINAL;

CREATE TABLE IF NOT EXISTS voq_windows_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD), window_ns Int64 CODEC(ZSTD),
    ingress_device LowCardinality(String) CODEC(ZSTD), egress_device LowCardinality(String),
    egress_port LowCardinality(String) CODEC(ZSTD), traffic_class LowCardinality(String),
    offered_bps Nullable(Float32) CODEC(ZSTD),
    drained_bps Nullable(Float32) CODEC(ZSTD),
    credit_bps Nullable(Float32) CODEC(ZSTD), credit_bps_low Nullable(Float32) CODEC(ZSTD),
    credit_bps_high Nullable(Float32) CODEC(ZSTD), credit_bps_basis LowCardinality(String),
    depth_bytes Nullable(Float32) CODEC(ZSTD), depth_bytes_low Nullable(Float32) CODEC(ZSTD),
    depth_bytes_high Nullable(Float32) CODEC(ZSTD), depth_bytes_basis LowCardinality(String),
    wait_ns Nullable(Float32) CODEC(ZSTD), wait_ns_low Nullable(Float32) CODEC(ZSTD),
    wait_ns_high Nullable(Float32) CODEC(ZSTD), wait_ns_basis LowCardinality(String),
    dropped_bytes Nullable(UInt64) CODEC(ZSTD), watchdog_deletes Nullable(UInt64) CODEC(ZSTD),
    guessed Bool,
    sampled_depth_bytes Nullable(Float32) CODEC(ZSTD),
    interval_s Nullable(Float32) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC')),
    INDEX by_time time TYPE minmax
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), egress_device, egress_port, ingress_device, traffic_class)
ORDER BY (fabric, run, toStartOfTenMinutes(time), egress_device, egress_port, ingress_device, traffic_class, time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW voq_windows AS SELECT * FROM voq_windows_data FINAL;

-- The device is empty for the whole fabric. Histogram bucket i holds 2^(i/32) to 2^((i+1)/32) nanoseconds.
CREATE TABLE IF NOT EXISTS latency_windows_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD), window_ns Int64 CODEC(ZSTD),
    device LowCardinality(String),
    p50_ns Nullable(Float32) CODEC(ZSTD), p50_ns_low Nullable(Float32) CODEC(ZSTD),
    p50_ns_high Nullable(Float32) CODEC(ZSTD), p50_ns_basis LowCardinality(String),
    p99_ns Nullable(Float32) CODEC(ZSTD), p99_ns_low Nullable(Float32) CODEC(ZSTD),
    p99_ns_high Nullable(Float32) CODEC(ZSTD), p99_ns_basis LowCardinality(String),
    p999_ns Nullable(Float32) CODEC(ZSTD), p999_ns_low Nullable(Float32) CODEC(ZSTD),
    p999_ns_high Nullable(Float32) CODEC(ZSTD), p999_ns_basis LowCardinality(String),
    value_buckets Array(UInt16) CODEC(Delta, ZSTD), value_packets Array(Float32) CODEC(ZSTD),
    low_buckets Array(UInt16) CODEC(Delta, ZSTD), low_packets Array(Float32) CODEC(ZSTD),
    high_buckets Array(UInt16) CODEC(Delta, ZSTD), high_packets Array(Float32) CODEC(ZSTD),
    tier LowCardinality(String), narrow_with LowCardinality(String),
    paused_share Nullable(Float32) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), device)
ORDER BY (fabric, run, toStartOfTenMinutes(time), device, time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW latency_windows AS SELECT * FROM latency_windows_data FINAL;

-- A forecast has a row for the window that made it, and one with its score for the window that it was for.
CREATE TABLE IF NOT EXISTS forecasts_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD), window_ns Int64 CODEC(ZSTD),
    device LowCardinality(String), metric LowCardinality(String),
    for_window_end DateTime64(9, 'UTC') CODEC(Delta, ZSTD), horizon_windows UInt32,
    predicted Nullable(Float32) CODEC(ZSTD), predicted_low Nullable(Float32) CODEC(ZSTD),
    predicted_high Nullable(Float32) CODEC(ZSTD), predicted_basis LowCardinality(String),
    actual Nullable(Float32) CODEC(ZSTD),
    error Nullable(Float32) CODEC(ZSTD),
    same_as_now_error Nullable(Float32) CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), device, metric, horizon_windows)
ORDER BY (fabric, run, toStartOfTenMinutes(time), device, metric, horizon_windows, time, for_window_end)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW forecasts AS SELECT * FROM forecasts_data FINAL;

-- Each incident as it stands.
CREATE TABLE IF NOT EXISTS incidents_data (
    fabric LowCardinality(String), run LowCardinality(String),
    id String, version UInt64,
    kind LowCardinality(String), subject String, peer String,
    start DateTime64(9, 'UTC'), detected DateTime64(9, 'UTC'),
    end Nullable(DateTime64(9, 'UTC')), updated DateTime64(9, 'UTC'),
    summary String, evidence Array(String), children Array(String),
    impact_capacity_lost_bps Nullable(Float64), impact_port_count Nullable(UInt32), impact_effect LowCardinality(String),
    impact_leaves Array(String), impact_ports Array(String),
    impact_top_senders Array(String), impact_victims Array(String),
    impact_cells_lost Nullable(Float64), impact_cells_lost_low Nullable(Float64),
    impact_cells_lost_high Nullable(Float64), impact_cells_lost_basis LowCardinality(String),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(version) PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, run, id)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW incidents AS SELECT * FROM incidents_data FINAL;

-- Each incident as it stood at any time.
CREATE TABLE IF NOT EXISTS incident_versions_data (
    fabric LowCardinality(String), run LowCardinality(String),
    id String, version UInt64,
    kind LowCardinality(String), subject String, peer String,
    start DateTime64(9, 'UTC'), detected DateTime64(9, 'UTC'),
    end Nullable(DateTime64(9, 'UTC')), updated DateTime64(9, 'UTC'),
    summary String, evidence Array(String), children Array(String),
    impact_capacity_lost_bps Nullable(Float64), impact_port_count Nullable(UInt32), impact_effect LowCardinality(String),
    impact_leaves Array(String), impact_ports Array(String),
    impact_top_senders Array(String), impact_victims Array(String),
    impact_cells_lost Nullable(Float64), impact_cells_lost_low Nullable(Float64),
    impact_cells_lost_high Nullable(Float64), impact_cells_lost_basis LowCardinality(String),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, run, id, version)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW incident_versions AS SELECT * FROM incident_versions_data FINAL;
