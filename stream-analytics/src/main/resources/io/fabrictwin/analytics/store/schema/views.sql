-- The views that are declared by hand. docs/reference/views.md describes them.

-- Changes alone: a writer that starts afresh restates what it finds.
CREATE OR REPLACE VIEW facts AS
SELECT fabric, run, device, kind, name, metric, arrival, value FROM (
    SELECT *, lagInFrame(toNullable(value)) OVER (PARTITION BY fabric, run, device, kind, name, metric, life ORDER BY arrival) AS before
    FROM (
        SELECT *, countIf(metric = 'gone') OVER (PARTITION BY fabric, run, device, kind, name ORDER BY arrival) AS life
        FROM facts_data FINAL))
WHERE before IS NULL OR before != value;

CREATE OR REPLACE VIEW pipeline_losses AS SELECT * FROM pipeline_losses_data FINAL;

CREATE OR REPLACE VIEW ticks AS SELECT * FROM ticks_data FINAL;

CREATE OR REPLACE VIEW target_statuses AS SELECT * FROM target_statuses_data FINAL;

CREATE OR REPLACE VIEW run_settings AS SELECT * FROM run_settings_data FINAL;

CREATE OR REPLACE VIEW imports AS SELECT * FROM imports_data FINAL;

-- An allocation is known by its start, since two exports of different days would number a requeued job's differently.
CREATE OR REPLACE VIEW jobs AS
SELECT *, toUInt32(row_number() OVER (PARTITION BY fabric, only_run, job ORDER BY start)) AS attempt FROM jobs_data FINAL;

CREATE OR REPLACE VIEW host_ports AS
SELECT fabric, host, port, nic FROM host_maps_data FINAL
ARRAY JOIN hosts AS host, ports AS port, arrayResize(nics, length(ports)) AS nic;

CREATE OR REPLACE VIEW alert_deliveries AS SELECT *, sent_at FROM alert_deliveries_data FINAL;

CREATE OR REPLACE VIEW incident_actions AS SELECT * FROM incident_actions_data FINAL;

CREATE OR REPLACE VIEW maintenance_windows AS SELECT * FROM maintenance_windows_data FINAL;

CREATE OR REPLACE VIEW console_addresses AS SELECT * FROM console_addresses_data FINAL;

CREATE OR REPLACE VIEW scenarios AS SELECT * FROM scenarios_data FINAL;

CREATE OR REPLACE VIEW rollup_marks AS SELECT * FROM rollup_marks_data FINAL;

CREATE OR REPLACE VIEW runs AS
SELECT fabric, run,
    if(toStartOfHour(minIf(time, exact)) = toStartOfHour(min(time)), minIf(time, exact), min(time)) AS first,
    max(time) AS last
FROM (
    SELECT fabric, run, time, false AS exact FROM fabric_hours_data
    UNION ALL SELECT fabric, run, time, true FROM fabric_windows_data)
GROUP BY fabric, run;

-- The last window up to a moment. It is stale, and its health unknown, once three windows and ten seconds have passed.
CREATE OR REPLACE VIEW fabric_at AS
SELECT * EXCEPT (health, reason), last.health AS last_health,
    (toUnixTimestamp64Milli(least(toDateTime64({at:DateTime}, 3), now64(3))) - toUnixTimestamp64Milli(time)) / 1e3 AS age_s,
    age_s > 3 * window_ns / 1e9 + 10 AS stale,
    if(stale, 'unknown', last.health) AS health, if(stale, 'the data is stale', last.reason) AS reason
FROM (
    SELECT * FROM fabric_windows
    WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {at:DateTime} ORDER BY time DESC LIMIT 1) AS last;

-- How long after its end each window was first stored.
CREATE OR REPLACE VIEW pipeline_lag AS
SELECT fabric, run, time, dateDiff('millisecond', time, min(stored_at)) / 1e3 AS lag_s
FROM fabric_windows_data GROUP BY fabric, run, time;

CREATE OR REPLACE VIEW scenario_leaves AS
SELECT fabric, name, leaf,
    s_slowdown.value AS slowdown, s_slowdown.low AS slowdown_low, s_slowdown.high AS slowdown_high,
    s_baseline_p99_ns.value AS baseline_p99_ns, s_baseline_p99_ns.low AS baseline_p99_ns_low,
    s_baseline_p99_ns.high AS baseline_p99_ns_high, s_p99_ns.value AS p99_ns, s_p99_ns.low AS p99_ns_low,
    s_p99_ns.high AS p99_ns_high, s_baseline_headroom.value AS baseline_headroom,
    s_baseline_headroom.low AS baseline_headroom_low, s_baseline_headroom.high AS baseline_headroom_high,
    s_headroom.value AS headroom, s_headroom.low AS headroom_low, s_headroom.high AS headroom_high,
    baseline_capacity_bps, capacity_bps
FROM (SELECT fabric, name, leaves, COLUMNS('^leaf_') FROM scenarios) ARRAY JOIN
    leaves AS leaf, leaf_slowdown AS s_slowdown, leaf_baseline_p99_ns AS s_baseline_p99_ns, leaf_p99_ns AS s_p99_ns,
    leaf_baseline_headroom AS s_baseline_headroom, leaf_headroom AS s_headroom,
    leaf_baseline_capacity_bps AS baseline_capacity_bps, leaf_capacity_bps AS capacity_bps;

-- The finest tier that still holds a range in a bounded number of rows, and a step of at least interval_s that is a
-- whole number of that tier's periods. An interval of 0 makes the range one step.
CREATE OR REPLACE VIEW history_step AS
SELECT multiIf(w.count BETWEEN 1 AND 1000, 'steps', m.count BETWEEN 1 AND 1500, 'minutes', 'hours') AS tier,
    multiIf(tier = 'steps', w.seconds, tier = 'minutes', 60, 3600) AS period_s,
    toUInt32(if({interval_s:UInt32} = 0, 4294967295, ceil({interval_s:UInt32} / period_s) * period_s)) AS step_s
FROM (
    SELECT uniqExact(time) AS count, greatest(1, ceil(max(window_ns) / 1e9)) AS seconds FROM fabric_windows_data
    WHERE fabric = {fabric:String} AND run = {run:String} AND time > {since:DateTime} AND time <= {until:DateTime}) AS w
CROSS JOIN (
    SELECT uniqExact(time) AS count FROM fabric_minutes_data
    WHERE fabric = {fabric:String} AND run = {run:String}
        AND time >= toStartOfMinute({since:DateTime}) AND time <= {until:DateTime}) AS m;

CREATE OR REPLACE VIEW job_ports AS
SELECT fabric, only_run, job, attempt, start, end,
    substring(endpoint, 1, position(endpoint, '|') - 1) AS device, substring(endpoint, position(endpoint, '|') + 1) AS port
FROM jobs ARRAY JOIN ports AS endpoint;

-- The history of a job's ports, while it held them.
CREATE OR REPLACE VIEW job_history AS
SELECT h.* FROM port_history(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}) AS h
INNER JOIN (SELECT device, port, start, end FROM job_ports
        WHERE fabric = {fabric:String} AND only_run IN ('', {run:String}) AND job = {job:String}) AS j
    ON h.device = j.device AND h.port = j.port
WHERE h.time >= j.start AND (j.end IS NULL OR h.time <= j.end);

-- Quantiles of each step's covered packets, from summed histograms, as LatencyMix reads them. There is a value only where
-- the windows that have one hold nine tenths of them, and the others cannot raise it far.
CREATE OR REPLACE VIEW latency_quantiles AS
SELECT device, step, packets, covered_share,
    if(stands[1], value_ns[1], NULL) AS p50_ns, least(low_ns[1], high_ns[1], ifNull(p50_ns, inf)) AS p50_ns_low,
    greatest(high_ns[1], ifNull(p50_ns, 0)) AS p50_ns_high,
    if(stands[2], value_ns[2], NULL) AS p99_ns, least(low_ns[2], high_ns[2], ifNull(p99_ns, inf)) AS p99_ns_low,
    greatest(high_ns[2], ifNull(p99_ns, 0)) AS p99_ns_high,
    if(stands[3], value_ns[3], NULL) AS p999_ns, least(low_ns[3], high_ns[3], ifNull(p999_ns, inf)) AS p999_ns_low,
    greatest(high_ns[3], ifNull(p999_ns, 0)) AS p999_ns_high
FROM (
    SELECT device, step, arraySum(low.2) AS packets,
        if(arraySum(value.2) >= 0.25 * packets, 1 - arraySum(high.3) / packets, 1) AS covered_share,
        arraySum(value.2) / packets / covered_share AS known,
        arrayMap((q, best, most) -> known >= 0.9 AND (1 - known <= (1 - q) / 4 OR most <= 4 * best),
            [0.5, 0.99, 0.999], value_ns, high_ns) AS stands,
        if(covered_share < 1, arrayMap((all, out) -> if(out < 0.99 * all, all - out, 0), high.2, high.3), high.2) AS high_covered,
        arrayCumSum(value.2) AS value_upto, arrayMap(q -> q * value_upto[-1], [0.5, 0.99, 0.999]) AS value_wanted,
        arrayMap((w, i) -> exp2(((value.1)[i] + 1 - (value_upto[i] - w) / (value.2)[i]) / 32),
            value_wanted, arrayMap(w -> arrayFirstIndex(upto -> upto >= w, value_upto), value_wanted)) AS value_ns,
        arrayCumSum(low.2) AS low_upto,
        arrayMap(q -> (1 - (1 - q) * covered_share) * low_upto[-1], [0.5, 0.99, 0.999]) AS low_wanted,
        arrayMap((w, i) -> exp2(((low.1)[i] + 1 - (low_upto[i] - w) / (low.2)[i]) / 32),
            low_wanted, arrayMap(w -> arrayFirstIndex(upto -> upto >= w, low_upto), low_wanted)) AS low_ns,
        arrayCumSum(high_covered) AS high_upto, arrayMap(q -> q * high_upto[-1], [0.5, 0.99, 0.999]) AS high_wanted,
        arrayMap((w, i) -> exp2(((high.1)[i] + 1 - (high_upto[i] - w) / high_covered[i]) / 32),
            high_wanted, arrayMap(w -> arrayFirstIndex(upto -> upto >= w, high_upto), high_wanted)) AS high_ns
    FROM (
        SELECT device, step, sumMap(value_buckets, value_packets) AS value,
            sumMap(low_buckets, low_packets) AS low,
            -- For each bucket, the packets of the high side and the uncovered ones among them.
            sumMap(arrayConcat(high_buckets, uncovered_buckets),
                arrayConcat(high_packets, arrayMap(each -> 0, uncovered_packets)),
                arrayConcat(arrayMap(each -> 0, high_packets), uncovered_packets)) AS high
        FROM latency_history(fabric = {fabric:String}, run = {run:String},
            since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32})
        GROUP BY device, step)
    WHERE packets > 0);
