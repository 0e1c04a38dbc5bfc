package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.Set;

/**
 * An incident that the twin must raise. Times count from the start of the run.
 *
 * @param subjects any of which is right, such as both ends of a link
 */
record Expectation(IncidentKind kind, Set<String> subjects, long fromNs, long byNs, Ending ending) {
    /** How it must stand when the run ends. */
    enum Ending {
        OPEN,
        CLOSED,
        EITHER
    }
}
