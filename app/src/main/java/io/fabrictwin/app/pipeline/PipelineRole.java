package io.fabrictwin.app.pipeline;

/** A share of the pipeline's work that can run in a process of its own. */
public enum PipelineRole {
    /** Devices to Kafka. */
    COLLECTOR,
    /** Kafka through the twin to ClickHouse. */
    ANALYTICS,
    /** ClickHouse to people. */
    CONSOLE
}
