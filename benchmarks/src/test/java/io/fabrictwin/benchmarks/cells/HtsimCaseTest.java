package io.fabrictwin.benchmarks.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HtsimCaseTest {
    /** The cases of many seeds are left to the benchmark. */
    static Stream<HtsimCase> cases() {
        return HtsimCase.ALL.stream().filter(one -> one.seeds() <= 3);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theCellEngineIsWithinATenthOfHtsim(HtsimCase one) {
        assertThat(one.simulatedNs()).isCloseTo(1e3 * one.htsimUs(), withinPercentage(10));
    }
}
