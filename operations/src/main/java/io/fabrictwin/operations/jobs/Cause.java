package io.fabrictwin.operations.jobs;

/** What slowed a job. */
public enum Cause {
    /** Nothing did. */
    NONE,
    UNKNOWN,
    /** Its own work or its own traffic. */
    JOB,
    HOST,
    NETWORK
}
