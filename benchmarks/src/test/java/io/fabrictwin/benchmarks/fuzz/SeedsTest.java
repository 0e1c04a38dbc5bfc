package io.fabrictwin.benchmarks.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SeedsTest {
    /** A fuzzer that starts from input which is refused at once learns little. */
    @ParameterizedTest
    @EnumSource(names = "YAML", mode = EnumSource.Mode.EXCLUDE)
    void everySeedIsGoodInput(Parser parser) {
        assertThat(Seeds.of(parser))
                .isNotEmpty()
                .allSatisfy(seed -> assertThatCode(() -> parser.read(seed)).doesNotThrowAnyException());
    }
}
