-- What operators add: the scheduler's jobs, and the answers of what-if.

-- A port is written device|port.
CREATE TABLE IF NOT EXISTS jobs_data (
    fabric LowCardinality(String),
    job String, attempt UInt32,
    name String, user String, state LowCardinality(String),
    start DateTime64(9, 'UTC'), end Nullable(DateTime64(9, 'UTC')),
    hosts Array(String), ports Array(String),
    imported_at DateTime64(9, 'UTC') MATERIALIZED now64(9),
    stored_on Date MATERIALIZED toDate(now('UTC'))
)
ENGINE = ReplacingMergeTree(imported_at) PARTITION BY toYYYYMM(stored_on)
ORDER BY (fabric, job, attempt)
TTL stored_on + INTERVAL 401 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'hours';

CREATE OR REPLACE VIEW jobs AS SELECT * FROM jobs_data FINAL;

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
