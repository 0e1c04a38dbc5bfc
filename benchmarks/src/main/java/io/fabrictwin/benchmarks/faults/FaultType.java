package io.fabrictwin.benchmarks.faults;

import java.util.Locale;

/** What a case does to its fabric. */
enum FaultType {
    LINK_DOWN(Group.FAULT),
    PORT_DOWN(Group.FAULT),
    LINK_FLAP(Group.FAULT),
    PORT_FLAP(Group.FAULT),
    ISOLATION(Group.FAULT),
    DECAY(Group.FAULT),
    SILENT_LOSS(Group.FAULT),
    ELEMENT_DOWN(Group.FAULT),
    LEAF_DOWN(Group.FAULT),
    TELEMETRY_OUTAGE(Group.FAULT),
    INCAST(Group.CAUSE),
    FABRIC_SHORTAGE(Group.CAUSE),
    SLOW_RECEIVER(Group.CAUSE),
    PAUSE_STORM(Group.CAUSE),
    CREDIT_STALL(Group.CAUSE),
    REDUNDANCY_LOST(Group.CAUSE),
    COUNTERS_CLEARED(Group.HARMLESS),
    JOBS_END(Group.HARMLESS);

    /** Faults are scored together, and each cause by itself. */
    enum Group {
        FAULT,
        CAUSE,
        HARMLESS
    }

    final Group group;

    FaultType(Group group) {
        this.group = group;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
