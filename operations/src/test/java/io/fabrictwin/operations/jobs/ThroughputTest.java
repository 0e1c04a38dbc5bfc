package io.fabrictwin.operations.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.JobTraffic;
import io.fabrictwin.analytics.store.client.TimeRange;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ThroughputTest {
    private static final long STEP_NS = 10_000_000_000L;
    private static final JobTable.Allocation JOB =
            new JobTable.Allocation("1", "", "", "RUNNING", 0, null, List.of(), List.of());

    @Test
    void aSlowdownThatBeganBeforeTheQuestionIsFollowedBackToItsStart() {
        Slowdown slowdown =
                Objects.requireNonNull(worst(step -> step < 100 ? 1 : 0.8, 300)).slowdown();

        assertThat(slowdown.since().getEpochSecond()).isBetween(980L, 1020L);
        assertThat(slowdown.until()).isNull();
        assertThat(slowdown.lostShare()).isBetween(0.18, 0.22);
    }

    @Test
    void noiseAndABurstAreNoSlowdownAndRegularPausesAreRoutine() {
        assertThat(worst(step -> 1, 0)).isNull();
        assertThat(Objects.requireNonNull(worst(step -> step % 90 >= 84 ? 0 : 1, 300))
                        .routine())
                .isTrue();
        assertThat(worst(step -> step / 12 == 10 ? 4 : 1, 0)).isNull();
    }

    @Test
    void checkpointsDoNotHideASlowdownThatIsShallowAndLong() {
        Throughput.Stretch found = Objects.requireNonNull(
                worst(step -> step % 120 >= 10 && step % 120 < 22 ? 0 : step >= 160 && step < 230 ? 0.85 : 1, 0));

        assertThat(found.routine()).isFalse();
        assertThat(found.slowdown().since().getEpochSecond()).isBetween(1580L, 1620L);
        assertThat(found.slowdown().lostShare()).isBetween(0.13, 0.17);
    }

    @Test
    void iterationsThatSpanSeveralWindowsAreJudgedWhole() {
        assertThat(worst(step -> step % 5 == 0 ? 5 : 0.01, 0)).isNull();
        assertThat(Objects.requireNonNull(worst(step -> step % (step < 200 ? 3 : 6) == 0 ? 3 : 0.01, 200))
                        .slowdown()
                        .lostShare())
                .isBetween(0.4, 0.6);
    }

    /** An hour of windows, with 3% of noise. */
    private static Throughput.@Nullable Stretch worst(IntToDoubleFunction speed, int fromStep) {
        Random random = new Random(1);
        return new Throughput(
                        JOB,
                        IntStream.range(0, 360)
                                .mapToObj(step -> new JobTraffic.Step(
                                        step * STEP_NS,
                                        (step + 1) * STEP_NS,
                                        1e11 * speed.applyAsDouble(step) * (1 + 0.03 * random.nextGaussian())))
                                .toList())
                .worst(TimeRange.since(fromStep * STEP_NS));
    }
}
