package io.fabrictwin.analytics.store.schema;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.PendingRows;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's settings as a row, both ways. */
public final class SettingsRows {
    private SettingsRows() {}

    public static PendingRows pending() {
        return PendingRows.of(
                "run_settings", Stream.of("transport", "base_latency_ns", "pause_threshold_bytes", "changed"));
    }

    public static void write(FabricSettings settings, RowBuffer out) {
        out.text(settings.transport().name().toLowerCase(Locale.ROOT))
                .nullableInt64(settings.baseLatencyNs())
                .nullableInt64(settings.pauseThresholdBytes())
                .length(settings.changed().size());
        settings.changed().forEach((setting, figure) -> out.text(setting.key()).float64(figure));
    }

    public static @Nullable FabricSettings read(ClickHouse server, Scope scope) {
        List<FabricSettings> found = server.list(
                row -> new FabricSettings(
                        Transport.valueOf(row.getString(1).toUpperCase(Locale.ROOT)),
                        (Long) row.getObject(2),
                        (Long) row.getObject(3),
                        List.of(),
                        Setting.fromKeys(row.getMap(4))),
                "SELECT transport, base_latency_ns, pause_threshold_bytes, changed FROM run_settings WHERE ?",
                scope);
        return found.isEmpty() ? null : found.get(0);
    }
}
