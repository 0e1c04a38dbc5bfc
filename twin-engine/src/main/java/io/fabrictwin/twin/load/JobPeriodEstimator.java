package io.fabrictwin.twin.load;

import io.fabrictwin.twin.load.Block.Leaf;
import io.fabrictwin.twin.load.Block.Port;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads a job's period from counters that are sampled far more slowly. Its bytes rise in steps, and a sample holds a
 * whole number of them, so each sample is up to one step ahead or behind. If it is ahead with chance {@code f}, the
 * moments of that lead are {@code m2 = f(1-f) S^2} and {@code m4 = m2 (S^2 - 3 m2)}, which give the step whatever
 * {@code f} is. Bursts of uneven size read as a longer period.
 */
final class JobPeriodEstimator {
    private static final int LEAST_SAMPLES = 5;

    /** A step this much smaller than a sample is lost in the error of its timestamps. */
    private static final double LEAST_STEP = 1e-3;

    private JobPeriodEstimator() {}

    /** In seconds; NaN where the counters show no steps. {@code duty} is the share of the time that bursts take. */
    static double periodS(List<Port> ports, double duty) {
        Map<Leaf, List<Port>> byLeaf = new LinkedHashMap<>();
        ports.forEach(port ->
                byLeaf.computeIfAbsent(port.leaf, leaf -> new ArrayList<>()).add(port));
        double squares = 0;
        double fourths = 0;
        double seconds = 0;
        int samples = 0;
        for (Map.Entry<Leaf, List<Port>> leaf : byLeaf.entrySet()) {
            Trace intervals = Block.commonSeconds(leaf.getKey(), leaf.getValue());
            Trace bps = new Trace(intervals.size());
            leaf.getValue().forEach(port -> bps.add(port.meanInBps() > 0 ? port.inBps : port.outBps));
            double[] ripple = bps.ripple(intervals);
            for (int window = 0; window < ripple.length; window++) {
                if (intervals.at(window) > 0) {
                    double lead = ripple[window] * intervals.at(window);
                    squares += lead * lead;
                    fourths += lead * lead * lead * lead;
                    seconds += intervals.at(window);
                    samples++;
                }
            }
        }
        double stepS = Math.sqrt(fourths / squares + 3 * squares / samples);
        return samples >= LEAST_SAMPLES && stepS > LEAST_STEP * seconds / samples
                ? stepS / Math.max(0.1, 1 - duty)
                : Double.NaN;
    }
}
