package io.fabrictwin.twin.bursts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class FluidPortTest {
    private static final double NEVER = Double.POSITIVE_INFINITY;
    private static final BurstPattern TOGETHER = new BurstPattern(1, 0, false, 1, 0, 0, NEVER);

    @Test
    void anIncastOfEightWaitsEvenlyUpToSevenEighthsOfItsDrainTime() {
        BurstResimulation incast = BurstResimulation.of(TOGETHER, new PortShape(8, 1, false), 1, NEVER);

        assertThat(incast.duration(1)).isCloseTo(1, within(1e-6));
        assertThat(incast.waits().quantile(0.5)).isCloseTo(0.5 * 7 / 8, withinPercentage(3));
        assertThat(incast.waits().quantile(0.99)).isCloseTo(0.99 * 7 / 8, withinPercentage(1));
    }

    @Test
    void aPauseCapsTheWaitAndLeavesTheDurationAlone() {
        BurstResimulation paused = BurstResimulation.of(TOGETHER, new PortShape(8, 1, true), 1, 0.01);

        assertThat(paused.duration(1)).isCloseTo(1, within(1e-6));
        assertThat(paused.waits().quantile(0.5)).isCloseTo(8 * 0.01, withinPercentage(1));
        assertThat(paused.waits().quantile(0.999)).isCloseTo(8 * 0.01, withinPercentage(1));
    }

    @Test
    void aLoneSenderQueuesOnlyWhatThePortCannotDrain() {
        PortShape lone = new PortShape(1, 1, false);

        assertThat(BurstResimulation.of(TOGETHER, lone, 1, NEVER).waits().quantile(1))
                .isZero();
        assertThat(BurstResimulation.of(TOGETHER, lone, 0.8, NEVER).waits().quantile(0.99))
                .isCloseTo(0.99 * 0.25, withinPercentage(1));
    }

    /** Little's law: the area under the depth is the bytes times their mean wait, however they are served. */
    @Property(tries = 30, seed = "1")
    void depthAndWaitAgreeByLittlesLaw(
            @ForAll @IntRange(min = 2, max = 8) int queues,
            @ForAll @IntRange(min = 1, max = 4) int pieces,
            @ForAll @DoubleRange(min = 0, max = 1) double span,
            @ForAll @DoubleRange(min = 0.3, max = 1) double pace) {
        FluidPort port = new FluidPort(new BurstPattern(pieces, span, false, pace, 0.5, 0.2, NEVER), queues, 0.5, 7);
        double area = 0;
        double waited = 0;
        for (int i = 0; i < 200; i++) {
            Burst burst = port.next(0.1);
            for (int queue = 0; queue < queues; queue++) {
                area += burst.area[queue];
                waited += burst.bytes[queue]
                        * Arrays.stream(burst.waits[queue]).average().orElseThrow();
            }
        }
        assertThat(waited).isCloseTo(area, within(0.03 * area + 1e-3));
    }

    @Property(tries = 50, seed = "1")
    void aQueueWaitsForNoMoreOfAnotherThanItHoldsItself(
            @ForAll @Size(max = 60) List<@IntRange(min = 0, max = 20) Integer> peaks) {
        double[] backlogs =
                FairShare.backlogs(peaks.stream().mapToDouble(peak -> peak).toArray());

        for (int queue = 0; queue < peaks.size(); queue++) {
            int own = peaks.get(queue);
            assertThat(backlogs[queue])
                    .isEqualTo(peaks.stream()
                            .mapToDouble(peak -> Math.min(peak, own))
                            .sum());
        }
    }
}
