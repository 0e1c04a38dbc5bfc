package io.fabrictwin.twin.rates;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Puts one device's frames in an order that does not depend on how they came, and drops those seen before. */
final class RecentFrames {
    /** How many frames of earlier windows are remembered. */
    private static final int KEPT = 16;

    private static final long PRIME = 0x9E3779B97F4A7C15L;
    private static final Comparator<Marked> ORDER = Comparator.<Marked>comparingLong(
                    marked -> marked.frame().arrivalNs())
            .thenComparingLong(Marked::timeNs)
            .thenComparingLong(Marked::fingerprint);

    private record Marked(Frame frame, long timeNs, long fingerprint) {}

    private final Set<Long> fingerprints = new LinkedHashSet<>();

    List<Frame> admit(List<Frame> frames) {
        List<Frame> admitted = new ArrayList<>(frames.size());
        for (Marked marked :
                frames.stream().map(RecentFrames::mark).sorted(ORDER).toList()) {
            if (fingerprints.add(marked.fingerprint())) {
                admitted.add(marked.frame());
            }
        }
        for (var oldest = fingerprints.iterator(); fingerprints.size() > KEPT; oldest.remove()) {
            oldest.next();
        }
        return admitted;
    }

    /** Two frames of one instant differ in their rows or metrics, so the values of one row are enough. */
    private static Marked mark(Frame frame) {
        long hash = frame.arrivalNs() * PRIME + frame.collector().hashCode();
        long timeNs = Long.MIN_VALUE;
        for (Readings table : frame.tables()) {
            hash = (hash * PRIME + table.kind().id()) * PRIME + table.gone().hashCode();
            for (int row = 0; row < table.rows(); row++) {
                hash = (hash * PRIME + table.name(row).hashCode()) * PRIME + table.timeNs(row);
                timeNs = Math.max(timeNs, table.timeNs(row));
            }
            for (Metric metric : Metric.ALL) {
                boolean number = metric.type() != Metric.Type.TEXT && table.rows() > 0 && table.has(0, metric);
                hash = hash * PRIME + (table.has(metric) ? 1 : 0) + (number ? table.number(0, metric) : 0);
            }
        }
        return new Marked(frame, timeNs, hash);
    }
}
