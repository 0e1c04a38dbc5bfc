package io.fabrictwin.twin.bursts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** A pattern after many of its bursts were played through a port: its footprint at 1, 2, 4 and more bursts a window. */
final class PlayedPattern {
    private static final int BURSTS = 64;
    private static final int PLAYED_DOUBLINGS = 6;
    private static final int DOUBLINGS = 18;

    final BurstPattern pattern;

    /** Whether its senders have many destinations and send back to back. */
    final boolean collective;

    /** The time a VOQ holds anything, over the time the port needs for the bytes. */
    final double busyShare;

    /** The variance of what a burst brings one VOQ, over its squared mean. */
    final double sizeVariance;

    /** By how much of a burst the port falls behind its senders, chance aside. */
    private final double overload;

    private final List<Footprint> footprints = new ArrayList<>();

    PlayedPattern(BurstPattern pattern, PortShape shape, boolean collective) {
        this.pattern = pattern;
        this.collective = collective;
        overload = 1 / shape.drainShare() - (pattern.inTurn() ? 1 : pattern.span());
        double limit = pauseLimit(pattern, shape);
        FluidPort port = new FluidPort(pattern, shape.queues(), shape.drainShare(), 1);
        Burst[] bursts = new Burst[BURSTS];
        int[][][] waitBins = new int[BURSTS][shape.queues()][];
        double bytes = 0;
        double squares = 0;
        double busy = 0;
        for (int i = 0; i < BURSTS; i++) {
            bursts[i] = port.next(limit);
            for (double size : bursts[i].bytes) {
                bytes += size;
                squares += size * size;
            }
            busy += sum(bursts[i].busy);
            for (int queue = 0; queue < shape.queues(); queue++) {
                waitBins[i][queue] = bins(bursts[i].waits[queue]);
            }
        }
        busyShare = busy / shape.queues() / (bytes / shape.drainShare());
        sizeVariance = Math.max(0, squares * BURSTS * shape.queues() / (bytes * bytes) - 1);
        if (buildsQueues()) {
            for (int doubling = 0; doubling <= PLAYED_DOUBLINGS; doubling++) {
                footprints.add(footprint(bursts, waitBins, 1 << doubling, shape));
            }
            extend();
        }
    }

    /** A pattern whose messages hardly ever meet cannot explain a watermark. */
    boolean buildsQueues() {
        return busyShare > 0.02;
    }

    /** The log to base 2 of the bursts a window that explain this ratio; negative where even one is too many. */
    double doublingsFor(double logPeakPerByte) {
        int doubling = 0;
        while (doubling < DOUBLINGS - 1 && footprints.get(doubling + 1).logPeakPerByte() > logPeakPerByte) {
            doubling++;
        }
        double from = footprints.get(doubling).logPeakPerByte();
        double fall = Math.max(0.2, from - footprints.get(doubling + 1).logPeakPerByte());
        return Math.min(doubling + 1, doubling + (from - logPeakPerByte) / fall);
    }

    /**
     * Whether it also stands for bursts of more and smaller messages. Where a port about keeps up, its queues are a random walk, which has the same shape at any scale.
     */
    boolean isDivisible() {
        return collective && pattern.pieces() >= 4 && Math.abs(overload) < 0.25;
    }

    double logPeakPerByte(double doublings) {
        int below = (int) Math.min(DOUBLINGS - 1, doublings);
        double from = footprints.get(below).logPeakPerByte();
        return from + (doublings - below) * (footprints.get(below + 1).logPeakPerByte() - from);
    }

    Footprint footprint(double doublings) {
        return footprints.get((int) Math.max(0, Math.round(doublings)));
    }

    /** The depth at which a VOQ of this pattern pauses its senders. */
    static double pauseLimit(BurstPattern pattern, PortShape shape) {
        if (pattern.pauseAt() == Double.POSITIVE_INFINITY) {
            return Double.POSITIVE_INFINITY;
        }
        FluidPort port = new FluidPort(pattern, shape.queues(), shape.drainShare(), 1);
        int trials = 12;
        double peaks = 0;
        for (int i = 0; i < trials; i++) {
            peaks += sum(port.next(Double.POSITIVE_INFINITY).peak);
        }
        return pattern.pauseAt() * peaks / trials / shape.queues();
    }

    /** Deals the bursts into windows, and reads each window as a device would. */
    private static Footprint footprint(Burst[] bursts, int[][][] waitBins, int perWindow, PortShape shape) {
        int queues = shape.queues();
        int windows = Math.max(6, BURSTS / perWindow);
        SplittableRandom random = new SplittableRandom(perWindow);
        WaitTally waits = new WaitTally();
        double[] logSums = new double[windows];
        double logPeakPerByte = 0;
        double scatter = 0;
        double filled = 0;
        double busy = 0;
        int counted = 0;
        for (int window = 0; window < windows; window++) {
            int[] dealt = new int[perWindow];
            double[] peaks = new double[queues];
            double bytes = 0;
            for (int i = 0; i < perWindow; i++) {
                int turn = window * perWindow + i;
                dealt[i] = turn < BURSTS ? turn : random.nextInt(BURSTS);
                for (int queue = 0; queue < queues; queue++) {
                    peaks[queue] = Math.max(peaks[queue], bursts[dealt[i]].peak[queue]);
                    bytes += bursts[dealt[i]].bytes[queue];
                }
            }
            double sum = sum(peaks);
            if (sum < 1e-6) {
                continue;
            }
            Arrays.setAll(peaks, queue -> Math.max(peaks[queue], sum / queues / BurstEvidence.MINOR_PEAK));
            double[] backlogs = FairShare.backlogs(peaks);
            for (int queue = 0; queue < queues; queue++) {
                int scale = WaitTally.bin(backlogs[queue] / shape.drainShare());
                for (int burst : dealt) {
                    for (int bin : waitBins[burst][queue]) {
                        waits.add(bin - scale, bursts[burst].bytes[queue]);
                    }
                    filled += bursts[burst].area[queue] / peaks[queue];
                    busy += bursts[burst].busy[queue];
                }
            }
            logSums[counted++] = Math.log(sum);
            logPeakPerByte += Math.log(sum / bytes);
            scatter += BurstEvidence.logVariance(peaks, null);
        }
        return new Footprint(
                logPeakPerByte / Math.max(1, counted),
                Math.sqrt(scatter / Math.max(1, counted)),
                Math.sqrt(variance(logSums, counted)),
                busy > 0 ? filled / busy : 0,
                waits.curve());
    }

    /** Past what was played, the largest of many bursts grows ever more slowly, as the root of the log of their number. */
    private void extend() {
        double growth = Math.max(
                0,
                (footprints.get(PLAYED_DOUBLINGS).logPeakPerByte()
                                        - footprints.get(PLAYED_DOUBLINGS - 3).logPeakPerByte())
                                / 3
                        + Math.log(2));
        for (int doubling = PLAYED_DOUBLINGS; doubling < DOUBLINGS; doubling++) {
            double slowing = Math.sqrt((PLAYED_DOUBLINGS - 2.0) / doubling);
            footprints.add(footprints.get(doubling).inLongerWindow(2, Math.exp(growth * slowing)));
        }
    }

    private static int[] bins(double[] waits) {
        int[] bins = new int[waits.length];
        for (int i = 0; i < waits.length; i++) {
            bins[i] = WaitTally.bin(waits[i]);
        }
        return bins;
    }

    static double sum(double[] values) {
        double sum = 0;
        for (double value : values) {
            sum += value;
        }
        return sum;
    }

    /** Of the first {@code count} values; 0 for fewer than two. */
    static double variance(double[] values, int count) {
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < count; i++) {
            double offset = values[i] - values[0];
            sum += offset;
            squares += offset * offset;
        }
        return count < 2 ? 0 : Math.max(0, squares - sum * sum / count) / (count - 1);
    }
}
