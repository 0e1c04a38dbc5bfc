package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.twin.rates.Series;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;

/**
 * One VOQ in one window. What is not known is NaN.
 *
 * @param seconds the time that the counters cover; NaN where the window brought no news of them
 * @param uplinkBacklogBytes what its leaf sends into the fabric before this VOQ's peak has left, if all peak together
 */
record VoqReading(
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
        Feed feed) {

    static VoqReading of(Series voqs, int row, VoqName name, double uplinkBacklogBytes, Feed feed) {
        return new VoqReading(
                name.egressPort(),
                name.trafficClass(),
                8 * voqs.rate(row, Metric.OUT_BYTES),
                voqs.seconds(row, Metric.OUT_BYTES),
                voqs.isFresh(row, Metric.DEPTH_BYTES) ? voqs.level(row, Metric.DEPTH_BYTES) : Double.NaN,
                peakBytes(voqs, row),
                8 * voqs.rate(row, Metric.CREDIT_BYTES),
                voqs.delta(row, Metric.DROPPED_BYTES),
                voqs.delta(row, Metric.WATCHDOG_DELETES),
                uplinkBacklogBytes,
                feed);
    }

    /** A watermark that a second reader has cleared can be below the depth. */
    static double peakBytes(Series voqs, int row) {
        double peak = voqs.highest(row, Metric.PEAK_BYTES);
        double depth = voqs.highest(row, Metric.DEPTH_BYTES);
        return depth > peak ? depth : peak;
    }

    boolean isActive() {
        return bps > 0 || depthBytes > 0 || peakBytes > 0 || droppedBytes > 0 || watchdogDeletes > 0;
    }

    void write(Encoder out) {
        out.text(port)
                .text(trafficClass)
                .real(bps)
                .real(seconds)
                .real(depthBytes)
                .real(peakBytes);
        out.real(creditBps).real(droppedBytes).real(watchdogDeletes).real(uplinkBacklogBytes);
        feed.write(out);
    }

    static VoqReading read(Decoder in) {
        return new VoqReading(
                in.text(),
                in.text(),
                in.real(),
                in.real(),
                in.real(),
                in.real(),
                in.real(),
                in.real(),
                in.real(),
                in.real(),
                Feed.read(in));
    }
}
