package io.fabrictwin.emulator.truth;

import java.util.Comparator;
import java.util.List;

/** What one scenario of a batch came to: its jobs' times, or the reason why its design cannot carry it. */
public sealed interface Prediction {

    /** The design could not run the scenario, or could not finish it. */
    record Refused(String refused) implements Prediction {}

    /**
     * The scenario's times at full size.
     *
     * @param simulatedShare of the collectives' bytes; under 1, the times are extrapolated
     * @param run the run itself, or the longer of the two shortened ones. Its latency holds for the full size too
     */
    record Timed(double simulatedShare, List<JobTimes> jobs, Outcome run) implements Prediction {
        /** Of the job that takes longest. */
        public Time longestJob() {
            return jobs.stream()
                    .map(JobTimes::completion)
                    .max(Comparator.comparingDouble(Time::ns))
                    .orElse(Time.ZERO);
        }
    }

    /**
     * One job's times. A time is NaN where the run ended first.
     *
     * @param completion from its start to the end of its last iteration, compute gaps included
     * @param collectives the mean of each step, from its first byte to its last
     */
    record JobTimes(String name, Time completion, List<Time> collectives) {}

    /** A time, and the range that extrapolation leaves for it. It says nothing of how far the model is from a real fabric. */
    record Time(double ns, double lowNs, double highNs) {
        public static final Time ZERO = exactly(0);

        public static Time exactly(double ns) {
            return new Time(ns, ns, ns);
        }

        public Time plus(Time other) {
            return new Time(ns + other.ns, lowNs + other.lowNs, highNs + other.highNs);
        }

        public Time times(double factor) {
            return new Time(ns * factor, lowNs * factor, highNs * factor);
        }
    }
}
