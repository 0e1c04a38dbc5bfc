package io.fabrictwin.emulator.live;

import java.util.HashMap;
import java.util.Map;

/** The time that ranks have spent in one step's collective. A rank that computes faster waits in it for the others. */
final class StepTimes {
    private final Map<Integer, Double> lateNsByPort = new HashMap<>();
    private long count;
    private double totalNs;

    /** One run of the step, from the start of its gap to the end of its collective. */
    void add(double stepNs, long computeNs, Map<Integer, Double> speedBySlowPort) {
        count++;
        totalNs += stepNs - computeNs;
        speedBySlowPort.forEach((port, speed) -> lateNsByPort.merge(port, computeNs / speed - computeNs, Double::sum));
    }

    long count() {
        return count;
    }

    double totalNs(int port) {
        return totalNs - lateNsByPort.getOrDefault(port, 0.0);
    }
}
