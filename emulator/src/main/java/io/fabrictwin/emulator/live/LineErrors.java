package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** The errors on what one port or link end receives. Even a sound line has its own steady rate of corrected ones. */
final class LineErrors {
    private static final double LEAST_CORRECTED_PER_NS = 0.1e-9;
    private static final double MOST_CORRECTED_PER_NS = 100e-9;
    private static final double CORRECTED_PER_UNCORRECTED = 1e4;
    private static final double NEARLY_NORMAL_MEAN = 16;

    private final RandomGenerator random;
    private final double cellsPerNs;
    private final double correctedPerNs;
    private final List<Fault> faults = new ArrayList<>(0);

    LineErrors(RandomGenerator random, double cellsPerNs) {
        this.random = random;
        this.cellsPerNs = cellsPerNs;
        correctedPerNs =
                LEAST_CORRECTED_PER_NS * Math.pow(MOST_CORRECTED_PER_NS / LEAST_CORRECTED_PER_NS, random.nextDouble());
    }

    void suffer(Fault fault) {
        faults.add(fault);
    }

    /** Counts the errors of an interval in which the line was up, and returns the share of its cells that were lost. */
    double count(Interval interval, double cells, Counters counters, int row) {
        double corrected = correctedPerNs * interval.elapsedNs();
        double lostCells = 0;
        for (int index = 0; index < faults.size(); index++) {
            Fault fault = faults.get(index);
            double rate = fault.lossRateAt(interval.middleScriptNs());
            double struck = poisson(rate * cells);
            lostCells += struck;
            if (fault.type() == Fault.Type.DECAY) {
                // The code sees idle time too, while a CRC covers only what is sent.
                double blocks = cellsPerNs * interval.elapsedNs();
                corrected += blocks * Math.min(1, rate * CORRECTED_PER_UNCORRECTED);
                counters.add(Metric.CRC_ERRORS, row, struck);
                counters.add(Metric.FEC_UNCORRECTED, row, struck + poisson(rate * (blocks - cells)));
            }
        }
        counters.add(Metric.FEC_CORRECTED, row, poisson(corrected));
        return lostCells == 0 ? 0 : Math.min(1, lostCells / cells);
    }

    private double poisson(double mean) {
        if (mean > NEARLY_NORMAL_MEAN) {
            return Math.max(0, Math.rint(mean + Math.sqrt(mean) * random.nextGaussian()));
        }
        int events = 0;
        double floor = Math.exp(-mean);
        for (double product = random.nextDouble(); product > floor; product *= random.nextDouble()) {
            events++;
        }
        return events;
    }
}
