-- What operators add: the scheduler's jobs, and the answers of what-if.

-- A port is written device|port.
CREATE TABLE IF NOT EXISTS jobs_data (
    fabric LowCardinality(String),
    job String,
    name String, user String, state LowCardinality(String),
    start DateTime64(9, 'UTC'), end Nullable(DateTime64(9, 'UTC')),
    hosts Array(String), ports Array(String),
    imported_at DateTime64(9, 'UTC') MATERIALIZED now64(9),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(imported_at) PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, job, start)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

-- An allocation is known by its start, since two exports of different days would number a requeued job's differently.
CREATE OR REPLACE VIEW jobs AS
SELECT *, toUInt32(row_number() OVER (PARTITION BY fabric, job ORDER BY start)) AS attempt FROM jobs_data FINAL;

-- The host on each port. One row holds a fabric's whole map, so that a new one replaces it whole.
CREATE TABLE IF NOT EXISTS host_maps_data (
    fabric LowCardinality(String),
    ports Array(String), hosts Array(String),
    imported_at DateTime64(9, 'UTC') MATERIALIZED now64(9)
)
ENGINE = ReplacingMergeTree(imported_at)
ORDER BY fabric;

CREATE OR REPLACE VIEW host_ports AS
SELECT fabric, host, port FROM host_maps_data FINAL ARRAY JOIN hosts AS host, ports AS port;

-- What each alert receiver was last told of each incident. The row with no incident says since when it has been told.
CREATE TABLE IF NOT EXISTS alert_deliveries_data (
    fabric LowCardinality(String), run LowCardinality(String),
    receiver LowCardinality(String), incident String,
    kind LowCardinality(String), severity LowCardinality(String), firing Bool,
    detected DateTime64(9, 'UTC'),
    sent_at DateTime64(9, 'UTC') MATERIALIZED now64(9),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(sent_at) PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, run, receiver, incident)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW alert_deliveries AS SELECT *, sent_at FROM alert_deliveries_data FINAL;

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
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(stored_at) PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, name)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW scenarios AS SELECT * FROM scenarios_data FINAL;
