-- What collectors sent, kept so that it can be replayed.
--
-- Rules for every table of the store:
-- * A row replaces any other with its key, and is read through the view beside its table. So an insert can be repeated.
-- * Rows expire by the day they were stored, so that an old recording does not vanish on arrival. The table's comment
--   names its retention tier. The TTL is a day longer than the retention, since it counts from that day's start.
-- * Where rows are grouped by a period, the time itself stays out of the primary key. Otherwise ClickHouse matches a
--   filter on the time to that last column alone, and reads every period.
-- * Busy tables merge ten parts at once. By default small parts are merged again and again, at twice the cost of
--   inserting them.

-- Readings have a column for each metric of their kind. Bit i of `present` is set where the row holds the metric whose
-- id is i; the others read as 0. A row with no bit set says that the device deleted the name.
-- Each name's rows of one hour lie together, so a counter is stored as its steps. T64 strips their leading zeros.
CREATE TABLE IF NOT EXISTS device_readings_data (
    fabric LowCardinality(String), run LowCardinality(String),
    collector LowCardinality(String), device LowCardinality(String), name LowCardinality(String) CODEC(ZSTD),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device_time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    present UInt64 CODEC(ZSTD),
    role LowCardinality(String) CODEC(ZSTD),
    uptime_s UInt64 CODEC(Delta, ZSTD),
    dropped_packets UInt64 CODEC(Delta, ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(arrival), device, name)
ORDER BY (fabric, run, toStartOfHour(arrival), device, name, present, collector, arrival, device_time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW device_readings AS SELECT * FROM device_readings_data FINAL;

CREATE TABLE IF NOT EXISTS port_readings_data (
    fabric LowCardinality(String), run LowCardinality(String),
    collector LowCardinality(String), device LowCardinality(String), name LowCardinality(String) CODEC(ZSTD),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device_time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    present UInt64 CODEC(ZSTD),
    up UInt64 CODEC(ZSTD),
    speed_bps UInt64 CODEC(ZSTD),
    in_bytes UInt64 CODEC(Delta, T64, ZSTD),
    out_bytes UInt64 CODEC(Delta, T64, ZSTD),
    pfc_in_frames UInt64 CODEC(Delta, ZSTD),
    pfc_out_frames UInt64 CODEC(Delta, ZSTD),
    flaps UInt64 CODEC(Delta, ZSTD),
    crc_errors UInt64 CODEC(Delta, ZSTD),
    fec_corrected UInt64 CODEC(Delta, ZSTD),
    fec_uncorrected UInt64 CODEC(Delta, ZSTD),
    dropped_bytes UInt64 CODEC(Delta, ZSTD),
    dropped_packets UInt64 CODEC(Delta, ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(arrival), device, name)
ORDER BY (fabric, run, toStartOfHour(arrival), device, name, present, collector, arrival, device_time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW port_readings AS SELECT * FROM port_readings_data FINAL;

CREATE TABLE IF NOT EXISTS link_readings_data (
    fabric LowCardinality(String), run LowCardinality(String),
    collector LowCardinality(String), device LowCardinality(String), name LowCardinality(String) CODEC(ZSTD),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device_time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    present UInt64 CODEC(ZSTD),
    peer LowCardinality(String) CODEC(ZSTD),
    up UInt64 CODEC(ZSTD),
    isolated UInt64 CODEC(ZSTD),
    speed_bps UInt64 CODEC(ZSTD),
    in_bytes UInt64 CODEC(Delta, T64, ZSTD),
    out_bytes UInt64 CODEC(Delta, T64, ZSTD),
    in_cells UInt64 CODEC(Delta, T64, ZSTD),
    out_cells UInt64 CODEC(Delta, T64, ZSTD),
    flaps UInt64 CODEC(Delta, ZSTD),
    crc_errors UInt64 CODEC(Delta, ZSTD),
    fec_corrected UInt64 CODEC(Delta, ZSTD),
    fec_uncorrected UInt64 CODEC(Delta, ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(arrival), device, name)
ORDER BY (fabric, run, toStartOfHour(arrival), device, name, present, collector, arrival, device_time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW link_readings AS SELECT * FROM link_readings_data FINAL;

CREATE TABLE IF NOT EXISTS voq_readings_data (
    fabric LowCardinality(String), run LowCardinality(String),
    collector LowCardinality(String), device LowCardinality(String), name LowCardinality(String) CODEC(ZSTD),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    device_time DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    present UInt64 CODEC(ZSTD),
    depth_bytes UInt64 CODEC(T64, ZSTD),
    peak_bytes UInt64 CODEC(T64, ZSTD),
    out_bytes UInt64 CODEC(Delta, T64, ZSTD),
    dropped_bytes UInt64 CODEC(Delta, ZSTD),
    watchdog_deletes UInt64 CODEC(Delta, ZSTD),
    credit_bytes UInt64 CODEC(Delta, T64, ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfHour(arrival), device, name)
ORDER BY (fabric, run, toStartOfHour(arrival), device, name, present, collector, arrival, device_time)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW voq_readings AS SELECT * FROM voq_readings_data FINAL;

-- What a source may say only once (roles, peers, speeds, link states), at each change. It outlives the readings, so
-- that any range can begin with its facts. A row may restate the one before it. The metric `gone` ends a name.
CREATE TABLE IF NOT EXISTS facts_data (
    fabric LowCardinality(String), run LowCardinality(String),
    device LowCardinality(String), kind LowCardinality(String), name LowCardinality(String), metric LowCardinality(String),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    value String CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, run, device, kind, name, metric, arrival)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW facts AS SELECT * FROM facts_data FINAL;

CREATE TABLE IF NOT EXISTS ticks_data (
    fabric LowCardinality(String), run LowCardinality(String),
    collector LowCardinality(String),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    window_ns Int64, type LowCardinality(String),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
ORDER BY (fabric, run, arrival, collector, type)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW ticks AS SELECT * FROM ticks_data FINAL;

CREATE TABLE IF NOT EXISTS target_statuses_data (
    fabric LowCardinality(String), run LowCardinality(String),
    collector LowCardinality(String), device LowCardinality(String), protocol LowCardinality(String),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    state LowCardinality(String),
    last_data Nullable(DateTime64(9, 'UTC')) CODEC(Delta, ZSTD),
    clock_skew_ns Nullable(Int64) CODEC(ZSTD),
    mapped_values UInt64 CODEC(Delta, ZSTD),
    unmapped_values UInt64 CODEC(Delta, ZSTD),
    bad_values UInt64 CODEC(Delta, ZSTD),
    dropped_frames UInt64 CODEC(Delta, ZSTD),
    last_error String CODEC(ZSTD),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree PARTITION BY stored_on
PRIMARY KEY (fabric, run, toStartOfTenMinutes(arrival), device, protocol, collector)
ORDER BY (fabric, run, toStartOfTenMinutes(arrival), device, protocol, collector, arrival, state)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW target_statuses AS SELECT * FROM target_statuses_data FINAL;

-- What the twin was last told of the fabric, so that a replay can be told the same.
CREATE TABLE IF NOT EXISTS run_settings_data (
    fabric LowCardinality(String), run LowCardinality(String),
    transport LowCardinality(String),
    base_latency_ns Nullable(Int64), pause_threshold_bytes Nullable(Int64),
    stored_at DateTime64(9, 'UTC') MATERIALIZED now64(9),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(stored_at) PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, run)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW run_settings AS SELECT * FROM run_settings_data FINAL;

-- Imports that are stored whole.
CREATE TABLE IF NOT EXISTS imports_data (
    fabric LowCardinality(String), run LowCardinality(String),
    source String,
    completed DateTime64(3, 'UTC') DEFAULT now64(3),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(completed) PARTITION BY stored_on
ORDER BY (fabric, run, source)
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1,
    min_parts_to_merge_at_once = 10
COMMENT 'raw';

CREATE OR REPLACE VIEW imports AS SELECT * FROM imports_data FINAL;
