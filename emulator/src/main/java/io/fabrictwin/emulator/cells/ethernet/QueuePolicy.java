package io.fabrictwin.emulator.cells.ethernet;

import io.fabrictwin.emulator.scenario.Ethernet;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.SplittableRandom;

/** What an output queue does as it fills: when it marks a packet, and when it has no room for one. */
final class QueuePolicy {
    /** The chance that RoCE marks a packet as a queue reaches {@code ecn-max-bytes}. */
    private static final double ROCE_MAX_MARKING = 0.2;

    /** Ultra Ethernet marks from none to all of the packets between these shares of the queue. */
    private static final double UEC_MARKING_FROM = 0.2;

    private static final double UEC_MARKING_TO = 0.8;

    /**
     * A queue counts as full at a random point in its last few packets. Simulated senders keep perfect time, so with a
     * sharp limit the same one would get every free place.
     */
    private static final int UNCERTAIN_PACKETS = 8;

    /** Whether a packet that finds no room goes on as a header. */
    final boolean trims;

    private final Ethernet ethernet;
    private final SplittableRandom random;
    private final boolean marksOnEntry;
    private final boolean marksOnExit;
    private final long limitBytes;
    private final long uncertainBytes;

    QueuePolicy(Scenario scenario, long queueBytes, SplittableRandom random) {
        this.random = random;
        ethernet = scenario.ethernet();
        Transport transport = scenario.transport();
        trims = transport == Transport.UEC && ethernet.trimming();
        marksOnEntry = scenario.usesDcqcn();
        marksOnExit = transport == Transport.UEC;
        if (scenario.isLossy()) {
            limitBytes = queueBytes;
            uncertainBytes = Math.min(
                    queueBytes / 8,
                    (long) UNCERTAIN_PACKETS * scenario.hardware().packetBytes());
        } else {
            boolean drops = transport == Transport.ECMP && !ethernet.pfc();
            limitBytes = drops ? scenario.hardware().pauseThresholdBytes() : Long.MAX_VALUE;
            uncertainBytes = 0;
        }
    }

    boolean isFull(long queuedBytes) {
        long roomBytes = limitBytes - queuedBytes;
        return roomBytes <= 0 || (roomBytes < uncertainBytes && roomBytes < random.nextLong(uncertainBytes));
    }

    boolean marksArrival(long queuedBytes) {
        return marksOnEntry
                && marks(
                        queuedBytes,
                        (double) ethernet.ecnMinBytes(),
                        (double) ethernet.ecnMaxBytes(),
                        ROCE_MAX_MARKING);
    }

    /** Where receivers grant credit, they deal with the last hop's queue, and senders are not told of it. */
    boolean marksDeparture(long queuedBytes, boolean lastHop) {
        return marksOnExit
                && (!lastHop || ethernet.uecControl() == Ethernet.UecControl.SENDER)
                && marks(queuedBytes, UEC_MARKING_FROM * limitBytes, UEC_MARKING_TO * limitBytes, 1);
    }

    private boolean marks(long queuedBytes, double fromBytes, double toBytes, double highestChance) {
        double fill = (queuedBytes - fromBytes) / (toBytes - fromBytes);
        return fill > 0 && (fill > 1 || random.nextDouble() < highestChance * fill);
    }
}
