package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import java.util.Set;

/**
 * A scenario, and the incidents that are its truth.
 *
 * @param tolerated kinds that may also be true of it, and are not judged
 */
record Trial(Scenario scenario, List<Expectation> expected, Set<IncidentKind> tolerated) {}
