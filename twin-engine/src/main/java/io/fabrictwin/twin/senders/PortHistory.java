package io.fabrictwin.twin.senders;

import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.watermarks.Backlog;
import io.fabrictwin.twin.watermarks.LoadChanges;
import io.fabrictwin.twin.watermarks.PauseChanges;
import io.fabrictwin.twin.watermarks.Span;
import io.fabrictwin.twin.watermarks.TrafficChanges;
import org.jspecify.annotations.Nullable;

/** What is kept of one port from one watermark to the next. */
final class PortHistory {
    /** A sender that is paused in only some bursts is often not paused for a whole sample. */
    private static final int SAMPLES_TO_END_PAUSING = 3;

    /** A threshold that a device states is its highest, and falls as the shared buffer fills. */
    private static final double LEAST_OF_THRESHOLD = 0.7;

    /** The share of its threshold that a port is taken to drain between a pause and the next. */
    private static final double DRAINED_PER_PAUSE = 0.25;

    /** Its mean rates cover about this many watermarks, so that they include the time of the one that is held. */
    private static final double KEPT_WATERMARKS = 1.5;

    private final LoadChanges inLoad = new LoadChanges();
    private final LoadChanges outLoad = new LoadChanges();
    private final PauseChanges byHost = new PauseChanges(1);
    private final PauseChanges ofHost = new PauseChanges(SAMPLES_TO_END_PAUSING);

    /** Sums over the recent samples, in which the older fade. */
    private double seconds;

    private double inBits;
    private double outBits;
    private double pausedSeconds;

    private long sampledNs;
    private double watermarkBytes = Double.NaN;

    /** The last watermark of a time in which it paused its host. */
    private double pausingBytes = Double.NaN;

    private double scatter = Double.NaN;

    void add(PortReading port, DeviceView view, long watermarkNs) {
        if (!(port.seconds() > 0 && port.inBps() >= 0 && port.outBps() >= 0 && port.speedBps() > 0)) {
            return;
        }
        long toNs = view.window().endNs();
        long fromNs = sampledNs == 0 ? toNs - view.periodNs() : sampledNs;
        sampledNs = toNs;
        double kept = Math.max(0, 1 - port.seconds() * 1e9 / watermarkNs / KEPT_WATERMARKS);
        seconds = kept * seconds + port.seconds();
        inBits = kept * inBits + port.inBps() * port.seconds();
        outBits = kept * outBits + port.outBps() * port.seconds();
        pausedSeconds = kept * pausedSeconds + pausedShare(port) * port.seconds();
        inLoad.add(port.inBps() / port.speedBps(), fromNs, toNs, watermarkNs);
        outLoad.add(port.outBps() / port.speedBps(), fromNs, toNs, watermarkNs);
        if (port.isPausedByHost() || port.outBps() > Demand.IDLE_LOAD * port.speedBps()) {
            byHost.add(port.isPausedByHost(), fromNs, toNs, watermarkNs);
        }
        if (port.pausesHost() || port.inBps() > Demand.IDLE_LOAD * port.speedBps()) {
            ofHost.add(port.pausesHost(), fromNs, toNs, watermarkNs);
        }
    }

    /** Where pauses are only counted, the drain rate is taken as half way between line rate and the least they allow. */
    private static double pausedShare(PortReading port) {
        if (!port.isPausedByHost()) {
            return 0;
        }
        double load = port.outBps() / port.speedBps();
        double most = Math.min(port.mostPausedShare(), Math.max(0, 1 - load));
        return port.pausedByHostShare() >= 0 ? port.pausedByHostShare() : load * most / (2 * load + most);
    }

    double watermarkBytes() {
        return watermarkBytes;
    }

    void watermark(double bytes) {
        watermarkBytes = bytes;
    }

    /** Takes what a new watermark says. {@code among} is how much it differs from those of similar ports, or NaN. */
    void learn(Span span, long periodNs, double among) {
        // The chip may have been read just before pauses began.
        pausingBytes = ofHost.pausedSince(span.startNs())
                        && ofHost.changes().roseNs() < span.endNs() - 2 * periodNs
                        && watermarkBytes > 0
                ? watermarkBytes
                : pausingBytes;
        scatter = Double.isNaN(scatter) || among == 0 ? among : among > 0 ? (scatter + among) / 2 : scatter;
    }

    double inBps() {
        return inBits / seconds;
    }

    /**
     * @param span that of its watermark; null where it has none
     * @param links when its leaf's links last began or ceased to limit it
     * @param floorBytes what waits for a first credit
     */
    PortTraffic traffic(
            PortReading port,
            @Nullable Span span,
            Span sample,
            TrafficChanges links,
            double downlinkShare,
            double thresholdBytes,
            double floorBytes) {
        Backlog held = port.pausesHost() ? atThreshold(port, sample, thresholdBytes) : null;
        boolean pausing = held != null;
        if (!port.pausesHost() && span != null && watermarkBytes >= 0) {
            TrafficChanges changes = inLoad.changes()
                    .with(links)
                    .with(new TrafficChanges(0, ofHost.changes().fellNs()));
            held = changes.keep(span, watermarkBytes > floorBytes)
                    ? backlog(watermarkBytes, watermarkBytes, 0, 0, span)
                    : null;
        }
        double outLoadNow = outBits / port.speedBps();
        double recent = pausedShare(port);
        double unpaused = Math.min(
                pausedSeconds > 0 ? outLoadNow / (outLoadNow + pausedSeconds) : 1,
                recent > 0 ? port.outBps() / (port.outBps() + recent * port.speedBps()) : 1);
        return new PortTraffic(
                port.name(),
                port.speedBps(),
                inBps(),
                outBits / seconds,
                held,
                held != null && held.bytes() > floorBytes,
                pausing,
                Math.min(unpaused, downlinkShare),
                outLoad.changes().with(byHost.changes()).with(links));
    }

    /** A port that pauses its host is full, so each sample of its pauses is a watermark. */
    private @Nullable Backlog atThreshold(PortReading port, Span sample, double thresholdBytes) {
        double bytes = pausingBytes > 0 ? pausingBytes : thresholdBytes;
        if (!(bytes > 0 && port.inBps() > 0)) {
            return null;
        }
        double pausedPerSent = port.pausingShare() * port.speedBps() / port.inBps();
        double pausedShare = pausedPerSent > 0
                ? pausedPerSent / (pausedPerSent + 0.5)
                : Math.min(1, port.pfcOutPerS() * DRAINED_PER_PAUSE * bytes * 8 / port.inBps());
        double leastWaitNs = pausedPerSent > 0 ? bytes * 8e9 / port.speedBps() * (1 + pausedPerSent) : 0;
        return backlog(bytes, pausingBytes > 0 ? bytes : LEAST_OF_THRESHOLD * bytes, pausedShare, leastWaitNs, sample);
    }

    private Backlog backlog(double bytes, double leastBytes, double pausedShare, double leastWaitNs, Span span) {
        return new Backlog(bytes, 0, leastBytes, bytes, pausedShare, scatter, leastWaitNs, span);
    }
}
