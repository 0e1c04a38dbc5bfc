package io.fabrictwin.benchmarks.faults;

import static io.fabrictwin.benchmarks.faults.RandomFabric.SECOND;
import static io.fabrictwin.schemas.wire.results.IncidentKind.DEVICE_DOWN;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_DOWN;
import static io.fabrictwin.schemas.wire.results.IncidentKind.REDUNDANCY_LOST;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.benchmarks.faults.Expectation.Ending;
import io.fabrictwin.benchmarks.faults.Verdict.Raised;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerdictTest {
    private static final Trial TRIAL = new Trial(
            Scenario.on(Preset.SMALL.topology()),
            List.of(new Expectation(DEVICE_DOWN, Set.of("ncf-1"), 10 * SECOND, 13 * SECOND, Ending.OPEN)),
            Set.of(REDUNDANCY_LOST));
    private static final Raised RIGHT = raised(DEVICE_DOWN, "ncf-1", 12);

    @Test
    void theRightIncidentInTimePassesBesideATrueConsequence() {
        assertThat(errors(RIGHT, raised(REDUNDANCY_LOST, "ncp-0", 12))).isEmpty();
    }

    @Test
    void aWrongLateOrEndedIncidentFails() {
        assertThat(errors(raised(DEVICE_DOWN, "ncf-2", 12)))
                .containsExactly("missed device_down [ncf-1]", "false device_down ncf-2 at sample 12.0");
        assertThat(errors(raised(DEVICE_DOWN, "ncf-1", 14))).containsExactly("late device_down, after 4.0 periods");
        assertThat(errors(new Raised(RIGHT.incident().toBuilder().setEndNs(1).build(), RIGHT.atNs())))
                .containsExactly("device_down ended while it lasted");
    }

    @Test
    void aSecondIncidentOrAConsequenceBeforeItsCauseFails() {
        assertThat(errors(RIGHT, raised(LINK_DOWN, "ncp-0|fab-2", 12))).hasSize(1);
        assertThat(errors(RIGHT, raised(REDUNDANCY_LOST, "ncp-0", 5))).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(FaultType.class)
    void everyCaseLastsPastItsDeadlines(FaultType trouble) {
        for (long seed = 0; seed < 20; seed++) {
            Trial trial = Trials.of(trouble, seed, Dialect.NATIVE);

            assertThat(trial.expected().isEmpty()).isEqualTo(trouble.group == FaultType.Group.HARMLESS);
            assertThat(trial.expected())
                    .allMatch(one -> one.fromNs() < one.byNs()
                            && one.byNs() < trial.scenario().durationNs());
        }
    }

    private static List<String> errors(Raised... raised) {
        return Verdict.judge(TRIAL, List.of(raised)).errors();
    }

    private static Raised raised(IncidentKind kind, String subject, long second) {
        return new Raised(
                Incident.newBuilder().setKind(kind).setSubject(subject).build(), second * SECOND);
    }
}
