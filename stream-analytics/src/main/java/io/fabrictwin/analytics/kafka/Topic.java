package io.fabrictwin.analytics.kafka;

/** The pipeline's topics, in the order that data passes through them. */
public enum Topic {
    /** Frames, statuses and ticks: all of one run on one partition. */
    TELEMETRY("telemetry"),
    /** What the twin found, on its way to the store. */
    RESULTS("results"),
    /** Records that could not be used, each with the reason and the place that it came from. */
    DEAD_LETTERS("dead-letters");

    private final String suffix;

    Topic(String suffix) {
        this.suffix = suffix;
    }

    public String nameUnder(String prefix) {
        return prefix + "." + suffix;
    }
}
