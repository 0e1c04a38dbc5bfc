package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayList;
import java.util.List;

/**
 * Names that come and go, and never return. A guest leaf joins every ten windows and is taken out of the config forty
 * later. One that stays has a new VOQ in each window, which it reports for twenty and then no longer mentions.
 */
final class ChurningDevices {
    private static final int JOIN_EVERY = 10;
    private static final int PRESENT = 4;
    private static final int VOQ_WINDOWS = 20;

    private long window;

    /** Their records in the window that the tick ends. */
    List<Telemetry> before(Tick tick) {
        long nowNs = tick.arrivalNs() - 1;
        long newest = ++window / JOIN_EVERY;
        List<Telemetry> records = new ArrayList<>();
        for (long guest = Math.max(0, newest - PRESENT + 1); guest <= newest; guest++) {
            records.add(leaf("guest-" + guest, nowNs).build(tick.collector(), nowNs));
        }
        if (window % JOIN_EVERY == 0 && newest >= PRESENT) {
            records.add(new TargetStatus(
                    tick.collector(),
                    nowNs,
                    "guest-" + (newest - PRESENT),
                    "gnmi",
                    TargetStatus.State.REMOVED,
                    null,
                    null,
                    TargetStatus.Counts.NONE,
                    ""));
        }
        FrameBuilder resident = leaf("resident", nowNs);
        for (long voq = Math.max(0, window - VOQ_WINDOWS); voq < window; voq++) {
            resident.put(
                    Kind.VOQ,
                    "ncp-" + voq % 8 + "|visitor-" + voq + "|0",
                    nowNs,
                    Metric.OUT_BYTES,
                    (window - voq) * 1_000_000);
        }
        records.add(resident.build(tick.collector(), nowNs));
        return records;
    }

    private FrameBuilder leaf(String name, long nowNs) {
        return new FrameBuilder(name)
                .put(Kind.DEVICE, "", nowNs, Metric.ROLE, "leaf")
                .put(Kind.PORT, "eth-0", nowNs, Metric.UP, 1)
                .put(Kind.PORT, "eth-0", nowNs, Metric.SPEED_BPS, 100_000_000_000L)
                .put(Kind.PORT, "eth-0", nowNs, Metric.IN_BYTES, window * 1_000_000)
                .put(Kind.VOQ, "ncp-0|eth-0|0", nowNs, Metric.OUT_BYTES, window * 1_000_000);
    }
}
