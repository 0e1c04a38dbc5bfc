package io.fabrictwin.twin.latency;

import java.util.List;

/**
 * The latencies that a device timed at one egress port.
 *
 * @param bins rising, and none of them empty; none at all where the device keeps only the longest latency
 * @param longestNs infinite where it is not known
 */
public record MeasuredLatency(List<Bin> bins, double longestNs) {
    /** The packets from one level to another took between two times. The second is infinite in a device's last bin. */
    public record Bin(double fromLevel, double toLevel, double fromNs, double toNs) {
        /** An inferred latency, moved into the bin. */
        public double clamp(double latencyNs) {
            return Math.max(fromNs, Math.min(toNs, latencyNs));
        }
    }

    /** The bin of the packet at a level. Only where there are bins. */
    public Bin at(double level) {
        for (Bin bin : bins) {
            if (level <= bin.toLevel()) {
                return bin;
            }
        }
        return bins.get(bins.size() - 1);
    }
}
