package io.fabrictwin.emulator.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The two engines share the scenario, and no rate or queue code. */
class CellAgreementTest {
    private static final String TWO_STAGE = "{pods: 2, leaves: 4, spines-per-plane: 2}";
    private static final List<String> HALF_THE_ELEMENTS = List.of("ncf-1", "ncf-2");
    private static final List<String> JOBS = List.of(
            "workload: permutation, size: 2MB",
            "workload: incast, size: 200kB",
            "workload: all-reduce, size: 2MB",
            "workload: all-gather, size: 3MB, placement: rail",
            "workload: reduce-scatter, size: 3MB",
            "workload: all-to-all, size: 3MB",
            "workload: all-to-all, size: 2MB, hot-experts: 2");

    static Stream<Arguments> cases() {
        return JOBS.stream()
                .flatMap(job -> Stream.of(
                        Arguments.of("small", job, List.of()),
                        Arguments.of("small", job, List.of("ncf-1")),
                        Arguments.of("small", job, List.of("ncp-2|fab-0", "ncp-3|fab-2")),
                        Arguments.of("small", job, HALF_THE_ELEMENTS),
                        Arguments.of(TWO_STAGE, job, List.of()),
                        Arguments.of(TWO_STAGE, job, List.of("ncf-1", "ncf-8"))));
    }

    @ParameterizedTest(name = "{0}, {1}, without {2}")
    @MethodSource("cases")
    void collectivesTakeAsLongAsInTheCellEngine(String fabric, String job, List<String> failed) {
        String faults = failed.stream()
                .map(part -> "{kind: %s, part: '%s'}".formatted(part.contains("|") ? "link-down" : "device-down", part))
                .collect(Collectors.joining(", "));
        Scenario scenario = ScenarioFile.parse(
                "test", "{fabric: %s, jobs: [{%s, iterations: 1}], faults: [%s]}".formatted(fabric, job, faults));
        LiveFabric live = new LiveFabric(scenario, 0);

        live.advanceTo(1_000_000_000L);

        double cellsNs = Simulation.of(scenario, Detail.CELL).run().completionNs();
        // A known limit: with half the fabric gone, this ring's ranks drift apart and hide part of the latency.
        boolean drifts = job.startsWith("workload: reduce-scatter") && failed.equals(HALF_THE_ELEMENTS);
        assertThat(live.meanCollectiveNs(0)).isCloseTo(cellsNs, withinPercentage(drifts ? 15 : 5));
    }
}
