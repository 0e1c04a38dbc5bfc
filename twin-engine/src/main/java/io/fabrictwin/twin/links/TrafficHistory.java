package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;

/**
 * One port's traffic, held against its own past: whether it has become slower, stopped, begun to pause its host, or begun to drop.
 *
 * <p>A sample holds a whole number of bursts, so it can be a burst ahead or behind, but those errors do not add up. A shortfall does. So
 * the port is slower once it lacks more than any calm sample ever did.
 */
public final class TrafficHistory {
    private static final int WARM_SAMPLES = 3;
    private static final double KEPT = 0.97;
    private static final double OVER_RIPPLE = 1.5;
    private static final double OVER_PAUSING = 1.3;
    private static final int PAUSE_SAMPLES = 4;

    /** With less than this share of its bytes in one direction, those only acknowledge the others. */
    private static final double ONE_WAY = 0.1;
    /** A lower rate that no incident rests on becomes the usual one after this long. */
    private static final long NEW_USUAL_NS = 120_000_000_000L;

    private double usualBits;
    private double usualSeconds;
    private int usualSamples;
    private double rippleBits;

    private double recentBits;
    private double recentSeconds;
    private int recentSamples;
    private double lackingBits;
    private long lackingSinceNs;
    private long citedNs;
    private boolean lacks;
    private boolean slower;

    private double intakeShare = Double.NaN;
    private long busyNs;
    private long idleSinceNs;
    /** The longest that it has lately been idle, and then gone on. */
    private double lullNs;

    private boolean stopped;

    private boolean countsPauses;
    private double pausing;
    private boolean felt;
    private long pausingSinceNs;
    private long pausedNs;
    private int busyPauses;
    private boolean wasCalm;

    private double dropsPerS;
    private long droppingSinceNs;
    private long dropsReadNs;
    private long dropSpanNs;

    public void add(TrafficSample sample, double speedBps, long nowNs, FabricSettings settings) {
        double packetsPerS = sample.bits() / sample.seconds() / 8 / settings.of(Setting.PACKET_BYTES);
        boolean drops = sample.dropsPerS() > 0
                && sample.dropsPerS() >= settings.of(Setting.DROPS_PER_S)
                && !(sample.dropsPerS() < settings.of(Setting.DROP_SHARE) * packetsPerS);
        dropsPerS = drops ? sample.dropsPerS() : 0;
        if (!Double.isNaN(sample.dropsPerS())) {
            dropSpanNs = dropsReadNs == 0 ? 0 : Math.min(NEW_USUAL_NS / 2, nowNs - dropsReadNs);
            dropsReadNs = nowNs;
            droppingSinceNs = !drops ? 0 : droppingSinceNs == 0 ? nowNs : droppingSinceNs;
        }
        if (sample.seconds() > 0 && sample.bits() >= 0) {
            long startNs = nowNs - (long) (sample.seconds() * 1e9);
            boolean idle = sample.bits() <= settings.of(Setting.BUSY_LOAD) / 10 * speedBps * sample.seconds();
            addPauses(sample, idle, startNs, nowNs, settings);
            if (idle) {
                idleSinceNs = idleSinceNs == 0 ? startNs : idleSinceNs;
                stopped = usualSamples == WARM_SAMPLES
                        && usualBps() >= settings.of(Setting.BUSY_LOAD) * speedBps
                        && nowNs - idleSinceNs > 2 * lullNs;
                slower = false;
            } else {
                addBusy(sample, startNs, nowNs, settings);
            }
        }
    }

    /** Pauses that grow by a step, or outlast a stop, begin anew, so that a second fault is told from the first. */
    private void addPauses(TrafficSample sample, boolean idle, long startNs, long nowNs, FabricSettings settings) {
        double slowdown = settings.of(Setting.SLOWDOWN);
        countsPauses = !Double.isNaN(sample.pausing());
        if (sample.pausing() > slowdown / 30) {
            if (pausingSinceNs == 0) {
                wasCalm = usualSamples == WARM_SAMPLES && !stopped;
            }
            if (pausingSinceNs == 0
                    || (!idle && stopped)
                    || (!idle && busyPauses > 1 && sample.pausing() > OVER_PAUSING * pausing + slowdown)) {
                pausingSinceNs = startNs;
                busyPauses = 0;
            }
            pausedNs = nowNs;
            busyPauses = idle ? 0 : Math.min(PAUSE_SAMPLES, busyPauses + 1);
            pausing += (sample.pausing() - pausing) / Math.max(1, busyPauses);
            felt = !idle && (busyPauses > 1 ? pausing >= (felt ? slowdown / 2 : slowdown) : felt);
        } else if (!idle || startNs - pausedNs >= lullNs / 2) {
            pausingSinceNs = 0;
            felt = false;
        }
    }

    private void addBusy(TrafficSample sample, long startNs, long nowNs, FabricSettings settings) {
        long idleNs = idleSinceNs == 0 ? 0 : startNs - idleSinceNs;
        boolean begins = stopped || busyNs == 0 || idleNs > NEW_USUAL_NS;
        boolean computed = busyNs != 0 && idleNs <= NEW_USUAL_NS && citedNs <= idleSinceNs;
        lullNs = Math.max(KEPT * lullNs, computed ? (double) idleNs : 0);
        intakeShare = sample.intakeShare();
        busyNs = nowNs;
        idleSinceNs = 0;
        stopped = false;
        if (begins) {
            // This sample is only in part the new job's.
            usualBits = 0;
            usualSeconds = 0;
            usualSamples = 0;
            rippleBits = 0;
            endShortfall();
            return;
        }
        double seconds = sample.seconds() + idleNs / 1e9;
        lackingSinceNs = recentSamples == 0 ? startNs : lackingSinceNs;
        recentBits += sample.bits();
        recentSeconds += seconds;
        recentSamples++;
        // Held against a level midway, a port that recovers makes up its lack as fast as it ran it up.
        double slowdown = settings.of(Setting.SLOWDOWN);
        double levelBps = usualBps() * (1 - (slower ? shortfall() : slowdown) / 2);
        double enoughBits = OVER_RIPPLE * rippleBits;
        lackingBits = Math.min(
                lackingBits + levelBps * seconds - sample.bits(), enoughBits + slowdown * usualBps() * seconds / 2 + 1);
        if (usualSamples < WARM_SAMPLES || lackingBits <= 0) {
            if (!slower) {
                learn(Math.abs(sample.bits() - usualBps() * seconds));
            }
            endShortfall();
        } else if (nowNs - Math.max(lackingSinceNs, citedNs) > NEW_USUAL_NS) {
            usualBits = recentBits;
            usualSeconds = recentSeconds;
            endShortfall();
        } else {
            // One sample alone may be that in which its job ended.
            boolean lackedBefore = lacks;
            lacks = lackingBits > enoughBits && shortfall() >= slowdown;
            slower |= recentSamples >= WARM_SAMPLES && lacks && lackedBefore;
        }
    }

    private void learn(double strayBits) {
        rippleBits = usualSamples == 0 ? 0 : Math.max(KEPT * rippleBits, strayBits);
        usualBits = KEPT * usualBits + recentBits;
        usualSeconds = KEPT * usualSeconds + recentSeconds;
        usualSamples = Math.min(WARM_SAMPLES, usualSamples + 1);
    }

    private void endShortfall() {
        recentBits = 0;
        recentSeconds = 0;
        recentSamples = 0;
        lackingBits = 0;
        lacks = false;
        slower = false;
    }

    private double usualBps() {
        return usualBits / usualSeconds;
    }

    /** How much less than usual it has carried since it became slower, as a share. */
    public double shortfall() {
        return 1 - recentBits / recentSeconds / usualBps();
    }

    /** Keeps its job and its usual rate from being forgotten, while an incident explains the difference. */
    public void cite(long nowNs) {
        citedNs = nowNs;
    }

    public boolean isCounted() {
        return busyNs != 0 || idleSinceNs != 0;
    }

    /** Whether its job still ran at an instant, or was kept from that by a fault. */
    public boolean wasBusy(long atNs) {
        return (double) (atNs - Math.max(busyNs, citedNs)) <= lullNs;
    }

    public boolean isIdle() {
        return idleSinceNs != 0;
    }

    /** Whether its host is busy sending, and gets next to nothing back. */
    public boolean onlySends() {
        return !isIdle() && intakeShare > 1 - ONE_WAY;
    }

    public boolean onlyReceives() {
        return !isIdle() && intakeShare < ONE_WAY;
    }

    /** Each of these is 0 where it is not so. */
    public long slowerSinceNs() {
        return slower ? lackingSinceNs : 0;
    }

    /** It carries traffic, and keeps its host paused for long enough to slow it. */
    public long pausingSinceNs() {
        return felt ? pausingSinceNs : 0;
    }

    /** It was busy, and has been idle for longer than its job ever computed. */
    public long stoppedSinceNs() {
        return stopped ? idleSinceNs : 0;
    }

    /** It carries nothing, and keeps its host paused: the host has packets that cannot leave. */
    public long blockedSinceNs() {
        return idleSinceNs != 0 && pausingSinceNs != 0 && pausedNs > busyNs ? Math.max(idleSinceNs, pausingSinceNs) : 0;
    }

    public long droppingSinceNs() {
        return dropsPerS > 0 ? droppingSinceNs : 0;
    }

    /** The time between two readings of its drops. */
    public long dropSpanNs() {
        return dropSpanNs;
    }

    public double dropsPerS() {
        return dropsPerS;
    }

    /** Whether the same traffic flowed without pauses before they began. */
    public boolean wasCalm() {
        return wasCalm;
    }

    public boolean countsPauses() {
        return countsPauses;
    }
}
