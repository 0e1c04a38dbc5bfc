package io.fabrictwin.emulator.dialect.sonic;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.emulator.dialect.model.PolledPeaks;
import io.fabrictwin.emulator.dialect.model.Poller;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The ingress priority groups and the egress queues of one ASIC's ports, eight of each to a port, with the watermarks' poll and
 * the PFC watchdog turned on. Broadcom's chips give SONiC no pause time.
 */
final class SonicBuffers {

    private static final String WATERMARK = "SAI_INGRESS_PRIORITY_GROUP_STAT_SHARED_WATERMARK_BYTES";
    private static final int CLEARING_S = 120;

    /** The two timers have nothing to do with each other. */
    private static final int CLEARING_AHEAD_S = 25;

    private final PolledPeaks peaks;
    private final Poller polls;
    private final Poller clearings;
    private final Map<String, Long> periodic = new HashMap<>();

    SonicBuffers(int device) {
        peaks = new PolledPeaks(Kind.PORT, Metric.INGRESS_PEAK_BYTES, device);
        polls = new Poller(PolledPeaks.PERIOD_S, device);
        clearings = new Poller(CLEARING_S, CLEARING_AHEAD_S, device);
    }

    void poll(Frame now) {
        peaks.take(now);
        if (clearings.isDue(now)) {
            periodic.clear();
            clearings.latest(now);
        }
        if (polls.isDue(now)) {
            Row.all(polls.latest(now), Kind.PORT).forEach(port -> periodic.merge(port.name(), peak(port), Math::max));
        }
    }

    /** In COUNTERS: what the last poll read and cleared. */
    ObjectNode group(Row port, int priority) {
        return watermark(priority, peak(port));
    }

    /** In PERIODIC_WATERMARKS: the highest poll since the last clearing, and 0 until there is one. */
    ObjectNode periodicGroup(Row port, int priority) {
        return watermark(priority, periodic.getOrDefault(port.name(), 0L));
    }

    /** The watchdog watches only lossless queues. */
    static ObjectNode queue(Row port, int priority) {
        boolean lossless = priority == SonicDatabases.LOSSLESS_PRIORITY;
        ObjectNode fields = JsonNodeFactory.instance
                .objectNode()
                .put("SAI_QUEUE_STAT_BYTES", Long.toString(lossless ? port.number(Metric.OUT_BYTES) : 0));
        return lossless
                ? fields.put(
                        "PFC_WD_QUEUE_STATS_DEADLOCK_DETECTED", Long.toString(port.number(Metric.PFC_WATCHDOG_EVENTS)))
                : fields;
    }

    private long peak(Row port) {
        return Objects.requireNonNullElse(peaks.of(port), 0L);
    }

    private static ObjectNode watermark(int priority, long bytes) {
        return JsonNodeFactory.instance
                .objectNode()
                .put(WATERMARK, Long.toString(priority == SonicDatabases.LOSSLESS_PRIORITY ? bytes : 0));
    }
}
