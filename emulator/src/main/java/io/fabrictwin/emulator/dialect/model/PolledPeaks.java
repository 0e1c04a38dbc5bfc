package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Watermarks that a device reads and clears once a minute, and repeats until the next time. Before its first whole poll it
 * shows the highest so far, since a real box has been running for longer.
 */
public final class PolledPeaks {
    public static final int PERIOD_S = 60;

    private final Kind kind;
    private final Metric metric;
    private final Poller poller;
    private Map<String, Long> rising = new HashMap<>();
    private Map<String, Long> shown = rising;
    private boolean started;

    public PolledPeaks(Kind kind, Metric metric, int device) {
        this.kind = kind;
        this.metric = metric;
        poller = new Poller(PERIOD_S, device);
    }

    /** Takes each frame of one reader, whose peaks cover the time since the frame before. */
    public void take(Frame now) {
        Readings table = now.readings(kind);
        for (int row = 0; row < table.rows(); row++) {
            if (table.has(row, metric)) {
                rising.merge(table.name(row), table.number(row, metric), Math::max);
            }
        }
        if (started && poller.isDue(now)) {
            shown = rising;
            rising = new HashMap<>();
        }
        started = true;
        poller.latest(now);
    }

    /** Null where the engine gives no such peak. */
    public @Nullable Long of(Row row) {
        return shown.get(row.name());
    }
}
