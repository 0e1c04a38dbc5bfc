package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A scenario, and the incidents that are its truth.
 *
 * @param tolerated kinds that may also be true of it, and are not judged
 * @param voicing null where the twin gets the emulator's own frames
 */
record Trial(
        Scenario scenario,
        List<Expectation> expected,
        Set<IncidentKind> tolerated,
        @Nullable VendorDialect voicing) {
    Trial(Scenario scenario, List<Expectation> expected, Set<IncidentKind> tolerated) {
        this(scenario, expected, tolerated, null);
    }

    Trial voiced(@Nullable VendorDialect newVoicing) {
        return new Trial(scenario, expected, tolerated, newVoicing);
    }
}
