package io.fabrictwin.twin.senders;

import io.fabrictwin.twin.latency.EstimateBound;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What a leaf's ports ask of its fabric links during a burst, in one direction. */
public record Demand(double bps, double lowBps, double highBps) {

    /** A port below this share of its speed carries only keep-alives. */
    static final double IDLE_LOAD = 1e-5;

    /** A port with less than this share of the busiest one's load is not taken to burst with it. */
    private static final double MINOR_LOAD = 0.05;

    /** Ports within this share of the busiest one's load are surely of its job. */
    private static final double SAME_JOB_LOAD = 0.95;

    /**
     * Hosts send at line rate or not at all, and the ports of one job do so together. So each busy port asks for its
     * speed, whatever its mean rate. A port whose rate is not known may ask for all of it, or for nothing.
     *
     * @param remoteShare the share of the bytes that cross the fabric; NaN where not known
     */
    public static Demand of(List<PortReading> ports, ToDoubleFunction<PortReading> rateBps, double remoteShare) {
        double busiest = busiestLoad(ports, rateBps);
        double bps = 0;
        double lowBps = 0;
        double highBps = 0;
        for (PortReading port : ports) {
            double load = rateBps.applyAsDouble(port) / port.speedBps();
            if (port.speedBps() > 0 && !port.isDown() && !(load <= IDLE_LOAD)) {
                highBps += port.speedBps();
                bps += load < MINOR_LOAD * busiest ? load * port.speedBps() : port.speedBps();
                lowBps += load >= SAME_JOB_LOAD * busiest ? port.speedBps() : load > 0 ? load * port.speedBps() : 0;
            }
        }
        if (Double.isNaN(remoteShare)) {
            return new Demand(bps, 0, highBps);
        }
        // Where ports differ in load, the lighter ones may be those whose bytes all cross the fabric.
        double mostRemote = Math.min(highBps, highBps * remoteShare + (highBps - lowBps));
        return new Demand(bps * remoteShare, lowBps * remoteShare, remoteShare > 0 ? mostRemote : 0);
    }

    private static double busiestLoad(List<PortReading> ports, ToDoubleFunction<PortReading> rateBps) {
        double busiest = 0;
        for (PortReading port : ports) {
            double load = rateBps.applyAsDouble(port) / port.speedBps();
            busiest = load > busiest ? load : busiest;
        }
        return busiest;
    }

    /** Less what its receivers have no room for, and so never grant. */
    public Demand less(double ungrantedBps) {
        double left = Math.max(0, bps - ungrantedBps);
        double share = bps > 0 ? left / bps : 1;
        return new Demand(left, lowBps * share, Math.max(left, highBps - ungrantedBps));
    }

    /** Where watermarks show no queue, the links were enough, however the ports' speeds add up. */
    public Demand atMost(double capacityBps) {
        return bps > capacityBps ? new Demand(capacityBps, Math.min(lowBps, capacityBps) / 2, highBps) : this;
    }

    public double on(EstimateBound side) {
        return switch (side) {
            case VALUE -> bps;
            case LOW -> lowBps;
            case HIGH -> highBps;
        };
    }

    public Demand max(Demand other) {
        return new Demand(Math.max(bps, other.bps), Math.max(lowBps, other.lowBps), Math.max(highBps, other.highBps));
    }
}
