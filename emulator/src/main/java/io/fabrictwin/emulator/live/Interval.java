package io.fabrictwin.emulator.live;

import java.util.List;

/**
 * What happened since a device last brought its counters up to date. The fabric's condition held throughout.
 *
 * @param runs the transfers that were active in it
 */
record Interval(double elapsedNs, long middleScriptNs, List<Run> runs) {
    /** A transfer's part: {@code progress} times its plan's bytes were moved. */
    record Run(Transfer transfer, double progress, double activeNs) {
        /** It is rounded, so that sums of time do not make a full pace look a little less. */
        double meanPace() {
            Plan plan = transfer.plan();
            return plan.isBlocked() ? 1 : Math.min(1, (float) (progress * plan.durationNs() / activeNs));
        }
    }
}
