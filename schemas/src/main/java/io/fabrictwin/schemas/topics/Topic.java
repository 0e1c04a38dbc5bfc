package io.fabrictwin.schemas.topics;

/** The pipeline's topics, in the order that data passes through them. */
public enum Topic {
    /** Frames and statuses keyed by device, and ticks on every partition. */
    TELEMETRY("telemetry"),
    /** What the stage for each device tells the stage for each receiving device. */
    RECEIVERS("receivers"),
    /** The summaries that the stage for each fabric works from. */
    SUMMARIES("summaries"),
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
