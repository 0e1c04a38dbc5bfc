package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Fault;
import java.util.SplittableRandom;

/** Decides what the scripted faults destroy, and counts it. */
final class Losses {
    /** FEC repairs far more than it misses. The ratio is an assumption. */
    private static final double CORRECTED_PER_ERROR = 1000;

    private final Tally tally;
    private final SplittableRandom random;

    Losses(Tally tally, SplittableRandom random) {
        this.tally = tally;
        this.random = random;
    }

    /**
     * Whether any of these cells fail to cross the channel between the two times.
     *
     * @param whole whether they are one packet, which is lost entirely
     */
    boolean strike(Channel channel, int bytes, double cells, boolean whole, long fromPs, long toPs) {
        double lost = 0;
        for (int i = 0; i < channel.faults.size(); i++) {
            Fault fault = channel.faults.get(i);
            if (fault.downAt(Picos.toNs(fromPs)) || fault.downAt(Picos.toNs(toPs))) {
                lost = cells;
                break;
            }
            double expected = cells * fault.lossRateAt(Picos.toNs(toPs));
            int corrupted = draw(expected);
            if (fault.type() == Fault.Type.DECAY) {
                channel.damage.correctedErrors += CORRECTED_PER_ERROR * expected;
                channel.damage.crcErrors += corrupted;
            }
            lost = Math.min(cells, whole && corrupted > 0 ? cells : lost + corrupted);
        }
        channel.damage.lostCells += lost;
        channel.damage.lostBytes += bytes * lost / cells;
        tally.cellsLost += lost;
        return lost > 0;
    }

    /** Whether a packet from the host fails to arrive. */
    boolean strike(Port port, int cells, long nowPs) {
        boolean lost = !port.up;
        for (int i = 0; i < port.faults.size() && !lost; i++) {
            Fault fault = port.faults.get(i);
            double expected = cells * fault.lossRateAt(Picos.toNs(nowPs));
            lost = draw(expected) > 0;
            if (fault.type() == Fault.Type.DECAY) {
                port.correctedErrors += CORRECTED_PER_ERROR * expected;
                port.crcErrors += lost ? 1 : 0;
            }
        }
        return lost;
    }

    private int draw(double expected) {
        return expected == 0 ? 0 : (int) (expected + random.nextDouble());
    }
}
