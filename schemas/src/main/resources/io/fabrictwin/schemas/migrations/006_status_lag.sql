-- The metric status_lag_s. Earlier rows lack its bit in `present`, so they read as not having it.

ALTER TABLE link_readings_data ADD COLUMN IF NOT EXISTS status_lag_s UInt64 CODEC(ZSTD) AFTER fec_uncorrected;

CREATE OR REPLACE VIEW link_readings AS SELECT * FROM link_readings_data FINAL;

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
    (15, 'fec_uncorrected', toString(fec_uncorrected)), (22, 'status_lag_s', toString(status_lag_s))] AS m
WHERE bitTest(present, m.1)
UNION ALL
SELECT fabric, run, device_time AS time, device, 'voq' AS kind, name, m.2 AS metric, m.3 AS value, collector, arrival
FROM voq_readings ARRAY JOIN [
    (7, 'out_bytes', toString(out_bytes)), (16, 'depth_bytes', toString(depth_bytes)),
    (17, 'peak_bytes', toString(peak_bytes)), (18, 'dropped_bytes', toString(dropped_bytes)),
    (19, 'watchdog_deletes', toString(watchdog_deletes)), (20, 'credit_bytes', toString(credit_bytes))] AS m
WHERE bitTest(present, m.1);
