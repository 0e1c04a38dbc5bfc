package io.fabrictwin.twin.watermarks;

/** When the queues of some traffic last had cause to grow, and to shrink. 0 is never. */
public record TrafficChanges(long roseNs, long fellNs) {
    public static final TrafficChanges NONE = new TrafficChanges(0, 0);

    /**
     * Whether a watermark still describes the traffic. It is a maximum, so it must have been read since the last rise.
     * If it shows a queue, all the time that it covers must also be since the last fall.
     */
    public boolean keep(Span span, boolean showsQueue) {
        return !span.held() || (span.endNs() > roseNs && (!showsQueue || span.startNs() >= fellNs));
    }

    public TrafficChanges with(TrafficChanges other) {
        return new TrafficChanges(Math.max(roseNs, other.roseNs), Math.max(fellNs, other.fellNs));
    }
}
