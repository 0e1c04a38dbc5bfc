package io.fabrictwin.collectors.session;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.ArrayList;
import java.util.List;

/** What the twin can tell of a box, and the readings that it needs for that. */
public enum Feature {
    PORT_FAULTS("Ports that go down or flap", Kind.PORT, Metric.UP),
    PORT_LOAD("Port load and latency bands", Kind.PORT, Metric.IN_BYTES, Metric.OUT_BYTES),
    SLOW_RECEIVERS("Slow receivers, from pause frames", Kind.PORT, Metric.PFC_IN_FRAMES),
    LINK_FAULTS("Fabric links that go down or flap", Kind.LINK, Metric.UP),
    LINK_ISOLATION("Isolated fabric links", Kind.LINK, Metric.ISOLATED),
    LINK_DECAY("Decaying fabric links", Kind.LINK, Metric.FEC_CORRECTED),
    CELL_LOSS("Cells lost between a link's ends", Kind.LINK, Metric.PEER, Metric.IN_CELLS, Metric.OUT_CELLS),
    TOPOLOGY("Topology, cabling and dead boxes", Kind.LINK, Metric.PEER),
    CAPACITY("Capacity, headroom and what-if", Kind.LINK, Metric.UP, Metric.SPEED_BPS),
    TRAFFIC_MATRIX("A measured traffic matrix", Kind.VOQ, Metric.OUT_BYTES),
    CONGESTION_CAUSES("Incasts and fabric shortages", Kind.VOQ, Metric.OUT_BYTES),
    QUEUE_PEAKS("Measured queue peaks", Kind.VOQ, Metric.PEAK_BYTES),
    CREDIT_STALLS("Credit stalls, from the watchdog", Kind.VOQ, Metric.WATCHDOG_DELETES),
    OPTICS("Optics that dim", Kind.OPTIC, Metric.RX_POWER_DBM);

    private final String description;
    private final Kind kind;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<Metric> needs;

    Feature(String description, Kind kind, Metric... needs) {
        this.description = description;
        this.kind = kind;
        this.needs = List.of(needs);
    }

    public String description() {
        return description;
    }

    /** What the frames lack for it, such as {@code link peer}; empty where they have all. */
    public List<String> missingFrom(List<Frame> frames) {
        List<String> missing = new ArrayList<>();
        needs.stream()
                .filter(metric -> lacks(frames, kind, metric))
                .forEach(metric -> missing.add(kind.label() + " " + metric.label()));
        // Bytes alone cannot tell a port that is full from one that holds its senders back.
        if (this == CONGESTION_CAUSES
                && lacks(frames, Kind.PORT, Metric.PFC_OUT_FRAMES)
                && lacks(frames, Kind.VOQ, Metric.PEAK_BYTES)) {
            missing.add(Kind.PORT.label() + " " + Metric.PFC_OUT_FRAMES.label());
        }
        return missing;
    }

    private static boolean lacks(List<Frame> frames, Kind kind, Metric metric) {
        return frames.stream().noneMatch(frame -> frame.readings(kind).has(metric));
    }
}
