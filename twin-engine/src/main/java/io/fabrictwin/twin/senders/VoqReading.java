package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.twin.rates.EntityTable;
import io.fabrictwin.twin.watermarks.Backlog;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One VOQ in one window. What is not known is NaN.
 *
 * @param seconds the time that the counters cover; NaN where the window brought no news of them
 * @param uplinkBacklogBytes what its leaf sends into the fabric before this VOQ's peak has left, if all peak together
 * @param backlog its share of what its ingress ports held; null where they have no reading
 */
public record VoqReading(
        String port,
        String trafficClass,
        double bps,
        double seconds,
        double depthBytes,
        double peakBytes,
        double creditBps,
        double droppedBytes,
        double watchdogDeletes,
        double uplinkBacklogBytes,
        VoqIngressPorts feed,
        @Nullable Backlog backlog,
        @Nullable Sampled sampled) {
    /**
     * What only some devices give.
     *
     * @param meanBytes of the depths that the device sampled, and {@code peakBytes} the highest of them
     * @param waitAtLeastNs with {@code waitAtMostNs}, the device's word on the longest wait
     */
    public record Sampled(double meanBytes, double peakBytes, double waitAtLeastNs, double waitAtMostNs) {
        static boolean isIn(EntityTable voqs) {
            return Stream.of(
                            Metric.MEAN_DEPTH_BYTES,
                            Metric.SAMPLED_PEAK_BYTES,
                            Metric.WAIT_AT_LEAST_NS,
                            Metric.WAIT_AT_MOST_NS)
                    .anyMatch(voqs::has);
        }

        /** A limit on the wait comes with a watermark, and stands only while that does. */
        static Sampled of(EntityTable voqs, int row, boolean hasWatermark) {
            double atLeastNs = hasWatermark ? voqs.level(row, Metric.WAIT_AT_LEAST_NS) : Double.NaN;
            boolean bounded = hasWatermark
                    && voqs.arrivalNs(row, Metric.WAIT_AT_MOST_NS) >= voqs.arrivalNs(row, Metric.WAIT_AT_LEAST_NS);
            return new Sampled(
                    voqs.level(row, Metric.MEAN_DEPTH_BYTES),
                    voqs.level(row, Metric.SAMPLED_PEAK_BYTES),
                    atLeastNs,
                    bounded ? voqs.level(row, Metric.WAIT_AT_MOST_NS) : Double.NaN);
        }
    }

    static VoqReading of(
            EntityTable voqs,
            int row,
            VoqName name,
            double peakBytes,
            double uplinkBacklogBytes,
            VoqIngressPorts feed,
            @Nullable Backlog backlog,
            @Nullable Sampled sampled) {
        return new VoqReading(
                name.egressPort(),
                name.trafficClass(),
                8 * voqs.rate(row, Metric.OUT_BYTES),
                voqs.seconds(row, Metric.OUT_BYTES),
                voqs.isFresh(row, Metric.DEPTH_BYTES) ? voqs.level(row, Metric.DEPTH_BYTES) : Double.NaN,
                peakBytes,
                8 * voqs.rate(row, Metric.CREDIT_BYTES),
                voqs.delta(row, Metric.DROPPED_BYTES),
                voqs.delta(row, Metric.WATCHDOG_DELETES),
                uplinkBacklogBytes,
                feed,
                backlog,
                sampled);
    }

    boolean isActive() {
        return bps > 0
                || depthBytes > 0
                || peakBytes > 0
                || droppedBytes > 0
                || watchdogDeletes > 0
                || (sampled != null && sampled.peakBytes() > 0);
    }
}
