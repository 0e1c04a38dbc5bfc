package io.fabrictwin.benchmarks.jobs;

import io.fabrictwin.operations.jobs.Cause;

/** What slows a job in the scorecard, and whose fault that is. */
enum Slowing {
    ELEMENT_DOWN(Cause.NETWORK),
    LINK_DOWN(Cause.NETWORK),
    LINK_ISOLATED(Cause.NETWORK),
    CREDIT_STALL(Cause.NETWORK),
    HOST_CABLE_DOWN(Cause.NETWORK),
    LEAF_DOWN(Cause.NETWORK),
    SLOW_GPU(Cause.HOST),
    NIC_DROPS(Cause.HOST),
    SLOW_RECEIVER(Cause.HOST),
    HOST_REBOOT(Cause.HOST),
    /** Every rank computes for longer, as when its input is slow. */
    SLOW_INPUT(Cause.JOB),
    /** Its all-to-all sends most of its bytes to one rank. */
    HOT_EXPERT(Cause.JOB),
    NOTHING(Cause.NONE);

    final Cause cause;

    Slowing(Cause cause) {
        this.cause = cause;
    }
}
