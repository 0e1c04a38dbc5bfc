-- The views that people and dashboards read. docs/store.md describes them.

CREATE OR REPLACE VIEW runs AS
SELECT fabric, run,
    if(toStartOfHour(minIf(time, exact)) = toStartOfHour(min(time)), minIf(time, exact), min(time)) AS first,
    max(time) AS last
FROM (
    SELECT fabric, run, time, false AS exact FROM fabric_hours_data
    UNION ALL SELECT fabric, run, time, true FROM fabric_windows_data)
GROUP BY fabric, run;

-- Readings as a sample table has them. Each tuple holds a metric's id, name and value.
CREATE OR REPLACE VIEW samples AS
SELECT fabric, run, device_time AS time, device, 'device' AS kind, name, m.2 AS metric, m.3 AS value, collector, arrival
FROM device_readings ARRAY JOIN [
    (0, 'role', toString(role)), (1, 'uptime_s', toString(uptime_s)),
    (21, 'dropped_packets', toString(dropped_packets))] AS m
WHERE bitTest(present, m.1)
UNION ALL
SELECT fabric, run, device_time AS time, device, 'port' AS kind, name, m.2 AS metric, m.3 AS value, collector, arrival
FROM port_readings ARRAY JOIN [
    (3, 'up', toString(up)), (5, 'speed_bps', toString(speed_bps)), (6, 'in_bytes', toString(in_bytes)),
    (7, 'out_bytes', toString(out_bytes)), (10, 'pfc_in_frames', toString(pfc_in_frames)),
    (11, 'pfc_out_frames', toString(pfc_out_frames)), (12, 'flaps', toString(flaps)),
    (13, 'crc_errors', toString(crc_errors)), (14, 'fec_corrected', toString(fec_corrected)),
    (15, 'fec_uncorrected', toString(fec_uncorrected)), (18, 'dropped_bytes', toString(dropped_bytes)),
    (21, 'dropped_packets', toString(dropped_packets))] AS m
WHERE bitTest(present, m.1)
UNION ALL
SELECT fabric, run, device_time AS time, device, 'link' AS kind, name, m.2 AS metric, m.3 AS value, collector, arrival
FROM link_readings ARRAY JOIN [
    (2, 'peer', toString(peer)), (3, 'up', toString(up)), (4, 'isolated', toString(isolated)),
    (5, 'speed_bps', toString(speed_bps)), (6, 'in_bytes', toString(in_bytes)), (7, 'out_bytes', toString(out_bytes)),
    (8, 'in_cells', toString(in_cells)), (9, 'out_cells', toString(out_cells)), (12, 'flaps', toString(flaps)),
    (13, 'crc_errors', toString(crc_errors)), (14, 'fec_corrected', toString(fec_corrected)),
    (15, 'fec_uncorrected', toString(fec_uncorrected))] AS m
WHERE bitTest(present, m.1)
UNION ALL
SELECT fabric, run, device_time AS time, device, 'voq' AS kind, name, m.2 AS metric, m.3 AS value, collector, arrival
FROM voq_readings ARRAY JOIN [
    (7, 'out_bytes', toString(out_bytes)), (16, 'depth_bytes', toString(depth_bytes)),
    (17, 'peak_bytes', toString(peak_bytes)), (18, 'dropped_bytes', toString(dropped_bytes)),
    (19, 'watchdog_deletes', toString(watchdog_deletes)), (20, 'credit_bytes', toString(credit_bytes))] AS m
WHERE bitTest(present, m.1);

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

-- Each x_history reads that tier, and adds `step`: the start of the step that a row lies in.
CREATE OR REPLACE VIEW fabric_history AS
WITH assumeNotNull((SELECT (tier, step_s) FROM history_step(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}))) AS chosen
SELECT *, toDateTime(intDiv(toUnixTimestamp(time), greatest(1, chosen.2)) * chosen.2, 'UTC') AS step FROM (
    SELECT * FROM fabric_steps WHERE chosen.1 = 'steps' AND time > {since:DateTime}
    UNION ALL SELECT * FROM fabric_minutes WHERE chosen.1 = 'minutes' AND time >= toStartOfMinute({since:DateTime})
    UNION ALL SELECT * FROM fabric_hours WHERE chosen.1 = 'hours' AND time >= toStartOfHour({since:DateTime}))
WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {until:DateTime};

CREATE OR REPLACE VIEW device_history AS
WITH assumeNotNull((SELECT (tier, step_s) FROM history_step(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}))) AS chosen
SELECT *, toDateTime(intDiv(toUnixTimestamp(time), greatest(1, chosen.2)) * chosen.2, 'UTC') AS step FROM (
    SELECT * FROM device_steps WHERE chosen.1 = 'steps' AND time > {since:DateTime}
    UNION ALL SELECT * FROM device_minutes WHERE chosen.1 = 'minutes' AND time >= toStartOfMinute({since:DateTime})
    UNION ALL SELECT * FROM device_hours WHERE chosen.1 = 'hours' AND time >= toStartOfHour({since:DateTime}))
WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {until:DateTime};

CREATE OR REPLACE VIEW link_history AS
WITH assumeNotNull((SELECT (tier, step_s) FROM history_step(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}))) AS chosen
SELECT *, toDateTime(intDiv(toUnixTimestamp(time), greatest(1, chosen.2)) * chosen.2, 'UTC') AS step FROM (
    SELECT * FROM link_steps WHERE chosen.1 = 'steps' AND time > {since:DateTime}
    UNION ALL SELECT * FROM link_minutes WHERE chosen.1 = 'minutes' AND time >= toStartOfMinute({since:DateTime})
    UNION ALL SELECT * FROM link_hours WHERE chosen.1 = 'hours' AND time >= toStartOfHour({since:DateTime}))
WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {until:DateTime};

CREATE OR REPLACE VIEW port_history AS
WITH assumeNotNull((SELECT (tier, step_s) FROM history_step(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}))) AS chosen
SELECT *, toDateTime(intDiv(toUnixTimestamp(time), greatest(1, chosen.2)) * chosen.2, 'UTC') AS step FROM (
    SELECT * FROM port_steps WHERE chosen.1 = 'steps' AND time > {since:DateTime}
    UNION ALL SELECT * FROM port_minutes WHERE chosen.1 = 'minutes' AND time >= toStartOfMinute({since:DateTime})
    UNION ALL SELECT * FROM port_hours WHERE chosen.1 = 'hours' AND time >= toStartOfHour({since:DateTime}))
WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {until:DateTime};

CREATE OR REPLACE VIEW voq_history AS
WITH assumeNotNull((SELECT (tier, step_s) FROM history_step(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}))) AS chosen
SELECT *, toDateTime(intDiv(toUnixTimestamp(time), greatest(1, chosen.2)) * chosen.2, 'UTC') AS step FROM (
    SELECT * FROM voq_steps WHERE chosen.1 = 'steps' AND time > {since:DateTime}
    UNION ALL SELECT * FROM voq_minutes WHERE chosen.1 = 'minutes' AND time >= toStartOfMinute({since:DateTime})
    UNION ALL SELECT * FROM voq_hours WHERE chosen.1 = 'hours' AND time >= toStartOfHour({since:DateTime}))
WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {until:DateTime};

CREATE OR REPLACE VIEW latency_history AS
WITH assumeNotNull((SELECT (tier, step_s) FROM history_step(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}))) AS chosen
SELECT *, toDateTime(intDiv(toUnixTimestamp(time), greatest(1, chosen.2)) * chosen.2, 'UTC') AS step FROM (
    SELECT * FROM latency_steps WHERE chosen.1 = 'steps' AND time > {since:DateTime}
    UNION ALL SELECT * FROM latency_minutes WHERE chosen.1 = 'minutes' AND time >= toStartOfMinute({since:DateTime})
    UNION ALL SELECT * FROM latency_hours WHERE chosen.1 = 'hours' AND time >= toStartOfHour({since:DateTime}))
WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {until:DateTime};

CREATE OR REPLACE VIEW forecast_history AS
WITH assumeNotNull((SELECT (tier, step_s) FROM history_step(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}))) AS chosen
SELECT *, toDateTime(intDiv(toUnixTimestamp(time), greatest(1, chosen.2)) * chosen.2, 'UTC') AS step FROM (
    SELECT * FROM forecast_steps WHERE chosen.1 = 'steps' AND time > {since:DateTime}
    UNION ALL SELECT * FROM forecast_minutes WHERE chosen.1 = 'minutes' AND time >= toStartOfMinute({since:DateTime})
    UNION ALL SELECT * FROM forecast_hours WHERE chosen.1 = 'hours' AND time >= toStartOfHour({since:DateTime}))
WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {until:DateTime};

CREATE OR REPLACE VIEW job_ports AS
SELECT fabric, job, attempt, start, end,
    substring(endpoint, 1, position(endpoint, '|') - 1) AS device, substring(endpoint, position(endpoint, '|') + 1) AS port
FROM jobs ARRAY JOIN ports AS endpoint;

-- The history of a job's ports, while it held them.
CREATE OR REPLACE VIEW job_history AS
SELECT h.* FROM port_history(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}) AS h
INNER JOIN (SELECT device, port, start, end FROM job_ports WHERE fabric = {fabric:String} AND job = {job:String}) AS j
    ON h.device = j.device AND h.port = j.port
WHERE h.time >= j.start AND (j.end IS NULL OR h.time <= j.end);

-- Quantiles of all packets in each step, from summed histograms, as LatencyMix reads them. There is a value only where
-- the windows that have one hold nine tenths of the packets.
CREATE OR REPLACE VIEW latency_quantiles AS
SELECT device, step, packets,
    if(known, value_ns[1], NULL) AS p50_ns, least(low_ns[1], ifNull(p50_ns, inf)) AS p50_ns_low,
    greatest(high_ns[1], ifNull(p50_ns, 0)) AS p50_ns_high,
    if(known, value_ns[2], NULL) AS p99_ns, least(low_ns[2], ifNull(p99_ns, inf)) AS p99_ns_low,
    greatest(high_ns[2], ifNull(p99_ns, 0)) AS p99_ns_high,
    if(known, value_ns[3], NULL) AS p999_ns, least(low_ns[3], ifNull(p999_ns, inf)) AS p999_ns_low,
    greatest(high_ns[3], ifNull(p999_ns, 0)) AS p999_ns_high
FROM (
    SELECT device, step, arraySum(low.2) AS packets, arraySum(value.2) >= 0.9 * packets AS known,
        arrayCumSum(value.2) AS value_upto, arrayMap(q -> q * value_upto[-1], [0.5, 0.99, 0.999]) AS value_wanted,
        arrayMap((w, i) -> exp2(((value.1)[i] + 1 - (value_upto[i] - w) / (value.2)[i]) / 32),
            value_wanted, arrayMap(w -> arrayFirstIndex(upto -> upto >= w, value_upto), value_wanted)) AS value_ns,
        arrayCumSum(low.2) AS low_upto, arrayMap(q -> q * low_upto[-1], [0.5, 0.99, 0.999]) AS low_wanted,
        arrayMap((w, i) -> exp2(((low.1)[i] + 1 - (low_upto[i] - w) / (low.2)[i]) / 32),
            low_wanted, arrayMap(w -> arrayFirstIndex(upto -> upto >= w, low_upto), low_wanted)) AS low_ns,
        arrayCumSum(high.2) AS high_upto, arrayMap(q -> q * high_upto[-1], [0.5, 0.99, 0.999]) AS high_wanted,
        arrayMap((w, i) -> exp2(((high.1)[i] + 1 - (high_upto[i] - w) / (high.2)[i]) / 32),
            high_wanted, arrayMap(w -> arrayFirstIndex(upto -> upto >= w, high_upto), high_wanted)) AS high_ns
    FROM (
        SELECT device, step, sumMap(value_buckets, value_packets) AS value,
            sumMap(low_buckets, low_packets) AS low, sumMap(high_buckets, high_packets) AS high
        FROM latency_history(fabric = {fabric:String}, run = {run:String},
            since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32})
        GROUP BY device, step)
    WHERE packets > 0);
