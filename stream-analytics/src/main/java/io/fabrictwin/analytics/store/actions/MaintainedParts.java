package io.fabrictwin.analytics.store.actions;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The parts that a maintenance window can name, and how they fared. Thread-safe. */
public final class MaintainedParts {
    /**
     * A device from the end of one window until its next change.
     *
     * @param linksUp -1 where it is not known
     */
    public record DeviceChange(String device, long timeNs, DeviceWindow.State state, long linksUp) {}

    private final ClickHouse server;
    private final Scope scope;

    public MaintainedParts(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** The ports and link ends that a device has ever reported. */
    public List<String> namesOn(String device) {
        return server.list(
                row -> row.getString(1),
                "SELECT DISTINCT name FROM facts_data WHERE ? AND device = ? AND kind IN ('port', 'link')",
                scope,
                device);
    }

    /** Each device's first window in the range, and each later one that differs, oldest first. */
    public List<DeviceChange> changes(List<String> devices, TimeRange range) {
        return server.list(
                row -> new DeviceChange(
                        row.getString(1),
                        row.getLong(2),
                        DeviceWindow.State.valueOf(row.getString(3).toUpperCase(Locale.ROOT)),
                        row.getLong(4)),
                """
      SELECT device, toUnixTimestamp64Nano(time), now.1, now.2 FROM (
          SELECT device, time, (toString(state), ifNull(toInt64(links_up), -1)) AS now,
              lagInFrame(now) OVER (PARTITION BY device ORDER BY time) AS before
          FROM device_windows WHERE ? AND ? AND device IN ?)
      WHERE now != before ORDER BY time""",
                scope,
                range,
                devices);
    }

    /** For each of these ports and link ends that has results in the range, whether it was up in all of them. */
    public Map<Endpoint, Boolean> stayedUp(List<Endpoint> ends, TimeRange range) {
        return server
                .list(
                        row -> Map.entry(new Endpoint(row.getString(1), row.getString(2)), row.getLong(3) == 0),
                        """
      SELECT device, name, countIf(NOT working) FROM (
          SELECT fabric, run, time, device, link AS name, toBool(state = 'up' AND ifNull(flaps, 0) = 0) AS working FROM link_windows
          UNION ALL SELECT fabric, run, time, device, port, toBool(ifNull(up, false)) FROM port_windows)
      WHERE ? AND ? AND device IN ? AND concat(device, '|', name) IN ? GROUP BY device, name""",
                        scope,
                        range,
                        ends.stream().map(Endpoint::device).toList(),
                        ends.stream().map(Endpoint::toString).toList())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The other end of a cable, as this end last named it within the range. */
    public @Nullable Endpoint peerOf(Endpoint end, TimeRange range) {
        List<Endpoint> peers = server.list(
                row -> new Endpoint(row.getString(1), row.getString(2)), """
        SELECT peer_device, peer_link FROM link_windows
        WHERE ? AND ? AND device = ? AND link = ? AND peer_device != '' ORDER BY time DESC LIMIT 1""", scope, range, end.device(), end.name());
        return peers.isEmpty() ? null : peers.get(0);
    }
}
