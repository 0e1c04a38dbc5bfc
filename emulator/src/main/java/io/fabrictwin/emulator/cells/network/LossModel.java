package io.fabrictwin.emulator.cells.network;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.scenario.Fault;
import java.util.SplittableRandom;

/** Decides what the scripted faults destroy, and counts it. */
public final class LossModel {
    /** FEC repairs far more than it misses. The ratio is an assumption. */
    private static final double CORRECTED_PER_ERROR = 1000;

    private final RunTotals totals;
    private final SplittableRandom random;

    LossModel(RunTotals totals, SplittableRandom random) {
        this.totals = totals;
        this.random = random;
    }

    /**
     * Whether any of these cells fail to cross the link between the two times.
     *
     * @param whole whether they are one packet, which is lost entirely
     */
    public boolean loses(Link link, int bytes, double cells, boolean whole, long fromPs, long toPs) {
        double lost = 0;
        for (int i = 0; i < link.faults.size(); i++) {
            Fault fault = link.faults.get(i);
            if (fault.downAt(Picos.toNs(fromPs)) || fault.downAt(Picos.toNs(toPs))) {
                lost = cells;
                break;
            }
            double expected = cells * fault.lossRateAt(Picos.toNs(toPs));
            int corrupted = draw(expected);
            if (fault.type() == Fault.Type.DECAY) {
                link.errors.correctedErrors += CORRECTED_PER_ERROR * expected;
                link.errors.crcErrors += corrupted;
            }
            lost = Math.min(cells, whole && corrupted > 0 ? cells : lost + corrupted);
        }
        link.errors.lostCells += lost;
        link.errors.lostBytes += bytes * lost / cells;
        totals.cellsLost += lost;
        return lost > 0;
    }

    /** Whether a packet from the host fails to arrive. */
    public boolean loses(Port port, int cells, long nowPs) {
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
