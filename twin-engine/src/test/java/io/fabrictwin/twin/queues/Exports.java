package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a kind of box gives of a {@link SteppedFabric}'s queues. It reads its watermarks at every sixth sample. */
public enum Exports {
    FBOSS(Set.of(Metric.OUT_BYTES, Metric.PEAK_BYTES), Set.of(Metric.PFC_IN_NS, Metric.PFC_OUT_NS)),
    SONIC(Set.of(Metric.OUT_BYTES), Set.of(Metric.INGRESS_PEAK_BYTES)),

    /** As SONiC's tables show it: the highest since a clearing at every other reading, repeated with every sample. */
    SONIC_TABLES(Set.of(Metric.OUT_BYTES), Set.of(Metric.INGRESS_PEAK_BYTES)),
    EOS(Set.of(), Set.of(Metric.INGRESS_PEAK_BYTES, Metric.PFC_IN_NS)),
    PAUSE_TIMES(Set.of(), Set.of(Metric.PFC_IN_NS, Metric.PFC_OUT_NS));

    static final int SAMPLES = 6;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Set<Metric> ofVoqs;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Set<Metric> ofPorts;

    Exports(Set<Metric> ofVoqs, Set<Metric> ofPorts) {
        this.ofVoqs = ofVoqs;
        this.ofPorts = ofPorts;
    }

    /** Takes each device's frames in order. */
    UnaryOperator<Frame> reader() {
        Map<String, Integer> samples = new HashMap<>();
        Map<String, Long> unread = new HashMap<>();
        Map<String, Long> shown = new HashMap<>();
        return frame -> {
            int sample = samples.merge(frame.device(), 1, Integer::sum) - 1;
            FrameBuilder copy = new FrameBuilder(frame.device());
            for (Readings table : frame.tables()) {
                for (int row = 0; row < table.rows(); row++) {
                    for (Metric metric : Metric.of(table.kind())) {
                        if (!table.has(row, metric) || !gives(table.kind(), metric)) {
                            continue;
                        }
                        if (metric.type() == Metric.Type.TEXT) {
                            copy.put(table.kind(), table.name(row), table.timeNs(row), metric, table.text(row, metric));
                            continue;
                        }
                        Long value = table.number(row, metric);
                        if (metric == Metric.PEAK_BYTES || metric == Metric.INGRESS_PEAK_BYTES) {
                            value = watermark(frame.device() + table.name(row), value, sample, unread, shown);
                        } else if (this == FBOSS && table.kind() == Kind.VOQ && sample % SAMPLES != SAMPLES / 2) {
                            value = null;
                        }
                        if (value != null) {
                            copy.put(table.kind(), table.name(row), table.timeNs(row), metric, value);
                        }
                    }
                }
            }
            return copy.build(frame.collector(), frame.arrivalNs());
        };
    }

    private @Nullable Long watermark(
            String series, long peak, int sample, Map<String, Long> unread, Map<String, Long> shown) {
        unread.merge(series, peak, Math::max);
        Long read = sample % SAMPLES == 0 ? unread.remove(series) : null;
        if (this != SONIC_TABLES) {
            return read;
        }
        if (sample % (2 * SAMPLES) == SAMPLES / 2) {
            shown.put(series, 0L);
        }
        return shown.merge(series, read == null ? 0 : read, Math::max);
    }

    private boolean gives(Kind kind, Metric metric) {
        boolean optional =
                metric == Metric.INGRESS_PEAK_BYTES || metric == Metric.PFC_IN_NS || metric == Metric.PFC_OUT_NS;
        return kind == Kind.VOQ ? ofVoqs.contains(metric) : !optional || ofPorts.contains(metric);
    }
}
