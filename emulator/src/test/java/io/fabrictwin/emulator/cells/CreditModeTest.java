package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.truth.Outcome;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CreditModeTest {
    private static final String TWO_STAGES = "fabric: {pods: 2, leaves: 4, spines-per-plane: 2}\n";

    static Stream<String> scenarios() {
        Stream<String> settings = Stream.of(
                "",
                "faults: [{kind: device-down, part: ncf-1}]\n",
                "faults: [{kind: link-down, part: ncp-0|fab-0}, {kind: link-down, part: ncp-1|fab-2}]\n",
                "background: {load: 0.3}\n",
                TWO_STAGES,
                TWO_STAGES + "faults: [{kind: device-down, part: ncf-8}]\n");
        return settings.flatMap(setting -> Stream.of(
                        "permutation, size: 2MB",
                        "incast, size: 1500kB",
                        "all-reduce, size: 2MB",
                        "all-to-all, size: 2MB",
                        "all-to-all, size: 2MB, hot-experts: 2")
                .map(job -> setting + "jobs: [{workload: " + job + ", iterations: 1}]"));
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void agreesWithTheCellMode(String yaml) {
        Outcome cells = Runs.byCell(yaml);
        Outcome credits = Runs.byCredit(yaml);

        assertThat(credits.completionNs()).as(yaml).isCloseTo(cells.completionNs(), withinPercentage(3));
        assertThat(credits.latency().p99Ns()).as(yaml).isCloseTo(cells.latency().p99Ns(), withinPercentage(5));
    }
}
