package io.fabrictwin.operations.jobs;

import java.util.List;

/**
 * One reason to suspect a host or a part.
 *
 * @param suspect empty where it is the job as a whole
 * @param ports the job's ports that it points to
 * @param weight from 0 to 1: how directly it slows a job, times how well its time fits the slowdown's. It ranks, and is no probability
 */
record Finding(String suspect, Cause cause, List<String> ports, double weight, String evidence) {
    /** From this weight on it is taken for the cause. Below it, it is a doubt. */
    static final double CONVINCING = 0.4;
    /** Seen at the suspect itself, and sure to slow a job. */
    static final double DIRECT = 1;
    /** Likely, but seen from further off. */
    static final double INDIRECT = 0.7;
    /** Able to slow a job, with nothing to show that it did. */
    static final double POSSIBLE = 0.5;

    static final double DOUBTFUL = 0.3;
}
