package io.fabrictwin.analytics.streams;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one process's tasks share to decide when to commit and what to read next. */
record Pacing(CommitPace commits, Stride devices, Stride receivers) {

    Pacing(int partitions) {
        this(new CommitPace(), new Stride(partitions), new Stride(partitions));
    }

    /** Null for the last stage, whose partitions nothing joins. */
    @Nullable
    Stride of(Phase phase) {
        return phase == Phase.DEVICES ? devices : phase == Phase.RECEIVERS ? receivers : null;
    }

    /** Of the stage whose output this one reads; null for the first. */
    @Nullable
    Stride before(Phase phase) {
        return phase == Phase.RECEIVERS ? devices : phase == Phase.FABRIC ? receivers : null;
    }

    StridingClients clients(String topicPrefix) {
        return new StridingClients(Map.of(
                Phase.DEVICES.input.nameUnder(topicPrefix),
                devices,
                Phase.RECEIVERS.input.nameUnder(topicPrefix),
                receivers));
    }
}
