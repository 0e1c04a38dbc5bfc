package io.fabrictwin.emulator.cells.hosts;

/**
 * Ultra Ethernet's sender congestion control: a window, steered by each ACK's queueing delay and ECN mark. Its gains are
 * those for a reference network of 100 Gb/s and a 12 us round trip, scaled to this one.
 *
 * <pre>
 *              delay under the target               delay over it
 *   unmarked   grow by how far under it is          grow evenly: the queue is draining
 *   marked     hold, and let spraying steer away    shrink by how far over it is, once a round trip
 * </pre>
 */
final class Nscc {
    private static final double REFERENCE_BDP_BYTES = 150_000;
    private static final double REFERENCE_ROUND_TRIP_PS = 12e6;
    private static final double TARGET_ROUND_TRIPS = 0.75;
    private static final double PROPORTIONAL_GAIN = 4;
    private static final double FAIR_GAIN = 5;
    private static final double STEADY_GAIN = 0.15;
    private static final double FAST_GAIN = 0.25;
    private static final double DECREASE_GAIN = 0.8;
    private static final double DELAY_WEIGHT = 0.0125;
    private static final int PACKETS_PER_INCREASE = 8;

    /** A delay under this share of the round trip means that the path is idle. */
    private static final double IDLE_DELAY = 1.0 / 12;

    /** Quick adapt acts on a delay of so many targets, if under this share of the largest window got through. */
    private static final int QUICK_ADAPT_TARGETS = 4;

    private static final double QUICK_ADAPT_SHARE = 1.0 / 8;

    private final PacketLimits limits;
    private final int packetBytes;
    private final long idleRoundTripPs;
    private final double largestBytes;
    private final double targetPs;

    private double windowBytes;
    private double meanDelayPs;
    private double pendingIncrease;
    private long bytesSinceIncrease;
    private long idleBytes;
    private long increasedPs;
    private long decreasedPs;

    private long periodEndPs;
    private long periodBytes;
    private boolean trimSeen;

    /** What was in flight at a quick adapt tells of the old window, so its marks are ignored. */
    private long staleBytes;

    Nscc(PacketLimits limits, int packetBytes, long idleRoundTripPs, double largestBytes, boolean trimming) {
        this.limits = limits;
        this.packetBytes = packetBytes;
        this.idleRoundTripPs = idleRoundTripPs;
        this.largestBytes = largestBytes;
        targetPs = limits.roundTripPs * (trimming ? TARGET_ROUND_TRIPS : 1);
        windowBytes = largestBytes;
    }

    boolean allows(long inFlightBytes) {
        return inFlightBytes <= windowBytes;
    }

    void acknowledged(int bytes, long roundTripPs, boolean marked, long inFlightBytes, long nowPs) {
        double delayPs = Math.max(0, roundTripPs - idleRoundTripPs);
        // An unmarked packet that was late waited in a queue that has since drained.
        average(!marked && delayPs > targetPs ? idleRoundTripPs / 4.0 : delayPs);
        periodBytes += bytes;
        bytesSinceIncrease += bytes;
        staleBytes -= bytes;
        if (quickAdapt(marked, delayPs > QUICK_ADAPT_TARGETS * targetPs, inFlightBytes, nowPs)) {
            return;
        }
        if (!marked) {
            grow(bytes, delayPs);
        } else if (delayPs >= targetPs) {
            shrink(nowPs);
        }
        boolean roundTripPassed = nowPs - increasedPs > limits.roundTripPs;
        if (roundTripPassed || bytesSinceIncrease > (long) PACKETS_PER_INCREASE * packetBytes) {
            resize(windowBytes + pendingIncrease / windowBytes + (roundTripPassed ? STEADY_GAIN * unitBytes() : 0));
            increasedPs = roundTripPassed ? nowPs : increasedPs;
            pendingIncrease = 0;
            bytesSinceIncrease = 0;
        }
    }

    /** A trim that the receiver's credits will answer costs the window nothing. */
    void trimmed(int bytes, boolean leftToReceiver, long inFlightBytes, long nowPs) {
        staleBytes -= bytes;
        trimSeen = true;
        average((double) limits.roundTripPs);
        if (!quickAdapt(true, true, inFlightBytes, nowPs) && !leftToReceiver) {
            resize(windowBytes - bytes);
        }
    }

    void timedOut(int bytes) {
        resize(windowBytes - bytes);
    }

    private void grow(int bytes, double delayPs) {
        if (delayPs >= targetPs) {
            pendingIncrease += FAIR_GAIN * unitBytes() * bytes;
            return;
        }
        boolean fast = idleBytes > windowBytes;
        idleBytes = delayPs < IDLE_DELAY * limits.roundTripPs ? idleBytes + bytes : 0;
        if (idleBytes > 0 && (fast || idleBytes > windowBytes)) {
            resize(windowBytes + FAST_GAIN * bytes * unitBytes() / packetBytes);
        } else {
            pendingIncrease += PROPORTIONAL_GAIN * unitBytes() * bytes * (targetPs - delayPs) / REFERENCE_ROUND_TRIP_PS;
        }
    }

    private void shrink(long nowPs) {
        idleBytes = 0;
        if (meanDelayPs > targetPs && nowPs - decreasedPs > idleRoundTripPs) {
            resize(windowBytes * Math.max(0.5, 1 - DECREASE_GAIN * (meanDelayPs - targetPs) / meanDelayPs));
            decreasedPs = nowPs;
        }
    }

    /** In heavy congestion, sets the window to what got through in the last period. Returns whether it took over. */
    private boolean quickAdapt(boolean marked, boolean severe, long inFlightBytes, long nowPs) {
        boolean tookOver = marked && staleBytes > 0;
        if (!tookOver && nowPs > periodEndPs) {
            tookOver = periodEndPs > 0 && (severe || trimSeen) && periodBytes < QUICK_ADAPT_SHARE * largestBytes;
            if (tookOver) {
                resize((double) periodBytes);
                staleBytes = inFlightBytes;
                trimSeen = false;
            }
            periodBytes = 0;
            periodEndPs = nowPs + idleRoundTripPs + (long) targetPs;
        }
        if (tookOver) {
            pendingIncrease = 0;
            bytesSinceIncrease = 0;
        }
        return tookOver;
    }

    private double unitBytes() {
        return packetBytes * limits.bdpBytes / REFERENCE_BDP_BYTES;
    }

    private void average(double delayPs) {
        meanDelayPs += DELAY_WEIGHT * (delayPs - meanDelayPs);
    }

    private void resize(double bytes) {
        windowBytes = Math.max(packetBytes, Math.min(largestBytes, bytes));
    }
}
