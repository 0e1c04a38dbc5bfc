-- The tables that are declared by hand. To add a column, add an ALTER TABLE ... ADD COLUMN IF NOT EXISTS below its table.
-- ReadingTables, ResultTable, ColumnarTable and RollupTables declare the rest from the catalogue and the messages.
--
-- Rules for every table of the store:
-- * A row replaces any other with its key, and is read through the view beside its table. So an insert can be repeated.
-- * Rows expire by the day they were stored, so that an old recording does not vanish on arrival. The table's comment
--   names its retention tier. The TTL is a day longer than the retention, since it counts from that day's start.
-- * Where rows are grouped by a period, the time itself stays out of the primary key. Otherwise ClickHouse matches a
--   filter on the time to that last column alone, and reads every period.
-- * Busy tables merge ten parts at once. By default small parts are merged again and again, at twice the cost of
--   inserting them.
-- * An insert is on disk before it is acknowledged, since its Kafka offsets are committed next.

CREATE TABLE IF NOT EXISTS migrations (version UInt32, name String, applied_at DateTime('UTC') DEFAULT now())
ENGINE = ReplacingMergeTree ORDER BY version;

-- A digest of each build's declarations that have been run on this store.
CREATE TABLE IF NOT EXISTS declarations (digest String) ENGINE = ReplacingMergeTree ORDER BY digest;

-- Records that Kafka deleted before the twin or the sink had read them.
CREATE TABLE IF NOT EXISTS pipeline_losses_data (
    reader LowCardinality(String), topic String, partition UInt32, first_offset UInt64, records UInt64,
    noticed DateTime64(3, 'UTC') DEFAULT now64(3),
    $stored_on
)
ENGINE = ReplacingMergeTree ORDER BY (reader, topic, partition, first_offset) $hours;

-- What a source may say only once (roles, peers, speeds, link states), at each change. It outlives the readings, so
-- that any range can begin with its facts. A row may restate the one before it. The metric `gone` ends a name.
CREATE TABLE IF NOT EXISTS facts_data (
    fabric LowCardinality(String), run LowCardinality(String),
    device LowCardinality(String), kind LowCardinality(String), name LowCardinality(String), metric LowCardinality(String),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    value String CODEC(ZSTD),
    $stored_on
)
ENGINE = ReplacingMergeTree
ORDER BY (fabric, run, device, kind, name, metric, arrival) $hours;

CREATE TABLE IF NOT EXISTS ticks_data (
    fabric LowCardinality(String), run LowCardinality(String),
    collector LowCardinality(String),
    arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD),
    window_ns Int64, type LowCardinality(String),
    $stored_on
)
ENGINE = ReplacingMergeTree
ORDER BY (fabric, run, arrival, collector, type) $raw;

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
    $stored_on
)
ENGINE = ReplacingMergeTree
PRIMARY KEY (fabric, run, toStartOfTenMinutes(arrival), device, protocol, collector)
ORDER BY (fabric, run, toStartOfTenMinutes(arrival), device, protocol, collector, arrival, state) $raw;

-- What the twin was last told of the fabric, so that a replay can be told the same.
CREATE TABLE IF NOT EXISTS run_settings_data (
    fabric LowCardinality(String), run LowCardinality(String),
    transport LowCardinality(String),
    base_latency_ns Nullable(Int64), pause_threshold_bytes Nullable(Int64),
    stored_at DateTime64(9, 'UTC') MATERIALIZED now64(9),
    $stored_on
)
ENGINE = ReplacingMergeTree(stored_at)
ORDER BY (fabric, run) $hours;
ALTER TABLE run_settings_data ADD COLUMN IF NOT EXISTS changed Map(String, Float64);

-- Imports that are stored whole.
CREATE TABLE IF NOT EXISTS imports_data (
    fabric LowCardinality(String), run LowCardinality(String),
    source String,
    completed DateTime64(3, 'UTC') DEFAULT now64(3),
    $stored_on
)
ENGINE = ReplacingMergeTree(completed)
ORDER BY (fabric, run, source) $raw;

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
    $stored_on
)
ENGINE = ReplacingMergeTree
ORDER BY (fabric, run, time) $raw;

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
    $stored_on
)
ENGINE = ReplacingMergeTree
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), device)
ORDER BY (fabric, run, toStartOfTenMinutes(time), device, time) $raw;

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
    uncovered_buckets Array(UInt16) CODEC(Delta, ZSTD), uncovered_packets Array(Float32) CODEC(ZSTD),
    tier LowCardinality(String), narrow_with LowCardinality(String),
    paused_share Nullable(Float32) CODEC(ZSTD),
    $stored_on
)
ENGINE = ReplacingMergeTree
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), device)
ORDER BY (fabric, run, toStartOfTenMinutes(time), device, time) $raw;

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
    $stored_on
)
ENGINE = ReplacingMergeTree
PRIMARY KEY (fabric, run, toStartOfTenMinutes(time), device, metric, horizon_windows)
ORDER BY (fabric, run, toStartOfTenMinutes(time), device, metric, horizon_windows, time, for_window_end) $raw;

CREATE TABLE IF NOT EXISTS optic_windows_data (
    fabric LowCardinality(String), run LowCardinality(String),
    time DateTime64(9, 'UTC') CODEC(Delta, ZSTD), window_ns Int64 CODEC(ZSTD),
    device LowCardinality(String), port LowCardinality(String),
    $stored_on
)
ENGINE = ReplacingMergeTree
PRIMARY KEY (fabric, run, toStartOfHour(time), device, port)
ORDER BY (fabric, run, toStartOfHour(time), device, port, time) $raw;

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
    $stored_on
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (fabric, run, id) $hours;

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
    $stored_on
)
ENGINE = ReplacingMergeTree
ORDER BY (fabric, run, id, version) $hours;

-- A port is written device|port.
CREATE TABLE IF NOT EXISTS jobs_data (
    fabric LowCardinality(String),
    job String,
    name String, user String, state LowCardinality(String),
    start DateTime64(9, 'UTC'), end Nullable(DateTime64(9, 'UTC')),
    hosts Array(String), ports Array(String),
    imported_at DateTime64(9, 'UTC') MATERIALIZED now64(9),
    $stored_on
)
ENGINE = ReplacingMergeTree(imported_at)
ORDER BY (fabric, job, start) $hours;
-- Empty for a real job, which every run of the fabric sees. A demo's jobs belong to its run alone.
ALTER TABLE jobs_data ADD COLUMN IF NOT EXISTS only_run LowCardinality(String);

-- The host on each port. One row holds a fabric's whole map, so that a new one replaces it whole.
CREATE TABLE IF NOT EXISTS host_maps_data (
    fabric LowCardinality(String),
    ports Array(String), hosts Array(String),
    imported_at DateTime64(9, 'UTC') MATERIALIZED now64(9)
)
ENGINE = ReplacingMergeTree(imported_at)
ORDER BY fabric SETTINGS $durable;
ALTER TABLE host_maps_data ADD COLUMN IF NOT EXISTS nics Array(String);

-- What each alert receiver was last told of each incident. The row with no incident says since when it has been told.
CREATE TABLE IF NOT EXISTS alert_deliveries_data (
    fabric LowCardinality(String), run LowCardinality(String),
    receiver LowCardinality(String), incident String,
    kind LowCardinality(String), severity LowCardinality(String), firing Bool,
    detected DateTime64(9, 'UTC'),
    sent_at DateTime64(9, 'UTC') MATERIALIZED now64(9),
    $stored_on
)
ENGINE = ReplacingMergeTree(sent_at)
ORDER BY (fabric, run, receiver, incident) $hours;
ALTER TABLE alert_deliveries_data ADD COLUMN IF NOT EXISTS subject String;

-- What people did about each incident. `version` is the incident's at that moment.
CREATE TABLE IF NOT EXISTS incident_actions_data (
    fabric LowCardinality(String), run LowCardinality(String),
    incident String, version UInt64,
    at DateTime64(9, 'UTC'), author String,
    action LowCardinality(String), text String,
    $stored_on
)
ENGINE = ReplacingMergeTree
ORDER BY (fabric, run, incident, at, action, author) $hours;

-- `covers` has the devices, hosts, ports and link ends that `parts` stood for when the window was added.
CREATE TABLE IF NOT EXISTS maintenance_windows_data (
    fabric LowCardinality(String), run LowCardinality(String),
    id String, parts Array(String), covers Array(String),
    since DateTime64(9, 'UTC'), until DateTime64(9, 'UTC'),
    reason String, plan String, wave UInt32,
    added_at DateTime64(9, 'UTC'), added_by String,
    ended_at Nullable(DateTime64(9, 'UTC')), ended_by String,
    stored_at DateTime64(9, 'UTC') MATERIALIZED now64(9),
    $stored_on
)
ENGINE = ReplacingMergeTree(stored_at)
ORDER BY (fabric, run, id) $hours;

-- Where people reach the console that shows a run, for the dashboards' links.
CREATE TABLE IF NOT EXISTS console_addresses_data (
    fabric LowCardinality(String), run LowCardinality(String),
    url String,
    stored_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(stored_at)
ORDER BY (fabric, run) SETTINGS $durable;

-- `run` is the recorded run that was changed. Each array has an element for each of `leaves`, and the first, with an
-- empty name, is the whole fabric. One row holds it all, so that storing a name again replaces it whole.
CREATE TABLE IF NOT EXISTS scenarios_data (
    fabric LowCardinality(String), run LowCardinality(String),
    name String, changes Array(String),
    verdict LowCardinality(String), reason String,
    since DateTime64(9, 'UTC'), until DateTime64(9, 'UTC'),
    slowdown Nullable(Float64), slowdown_low Nullable(Float64),
    slowdown_high Nullable(Float64), slowdown_basis LowCardinality(String),
    leaves Array(String),
    leaf_slowdown Array(Tuple(value Nullable(Float64), low Nullable(Float64), high Nullable(Float64))),
    leaf_baseline_p99_ns Array(Tuple(value Nullable(Float64), low Nullable(Float64), high Nullable(Float64))),
    leaf_p99_ns Array(Tuple(value Nullable(Float64), low Nullable(Float64), high Nullable(Float64))),
    leaf_baseline_headroom Array(Tuple(value Nullable(Float64), low Nullable(Float64), high Nullable(Float64))),
    leaf_headroom Array(Tuple(value Nullable(Float64), low Nullable(Float64), high Nullable(Float64))),
    leaf_baseline_capacity_bps Array(Nullable(Float64)), leaf_capacity_bps Array(Nullable(Float64)),
    stored_at DateTime64(9, 'UTC') DEFAULT now64(9),
    $stored_on
)
ENGINE = ReplacingMergeTree(stored_at)
ORDER BY (fabric, name) $hours;

-- Each batch of results marks the periods that it touched, until their rollups have been computed again.
CREATE TABLE IF NOT EXISTS rollup_marks_data (
    fabric LowCardinality(String), run LowCardinality(String),
    tier LowCardinality(String),
    period DateTime('UTC'),
    id UInt64, done UInt8,
    marked_at DateTime('UTC') DEFAULT now(),
    $stored_on
)
ENGINE = ReplacingMergeTree(done)
ORDER BY (fabric, run, tier, period, id) $raw;
