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
TTL stored_on + INTERVAL 8 DAY SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1
COMMENT 'raw';

CREATE OR REPLACE VIEW rollup_marks AS SELECT * FROM rollup_marks_data FINAL;

