package io.fabrictwin.twin.rates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.twin.time.Window;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One 100 Gb/s port, in windows of 10 s. */
class RatesTest {
    private static final long SECOND_NS = 1_000_000_000L;
    private static final long START_NS = 1_800_000_000L * SECOND_NS;
    private static final long DAY_S = 86_400;
    private static final long GB = 1_000_000_000L;

    private final DeviceView view = new DeviceView("leaf");

    private static FrameBuilder reading(double stampS, long bytes) {
        long stampNs = START_NS + (long) (stampS * SECOND_NS);
        return new FrameBuilder("leaf")
                .put(Kind.PORT, "eth", stampNs, Metric.SPEED_BPS, 100 * GB)
                .put(Kind.PORT, "eth", stampNs, Metric.IN_BYTES, bytes);
    }

    private static Frame arriving(double arrivalS, FrameBuilder frame) {
        return frame.build("collector", START_NS + (long) (arrivalS * SECOND_NS));
    }

    /** Returns the bytes a second. */
    private double take(Frame... frames) {
        long endNs = (frames[0].arrivalNs() / (10 * SECOND_NS) + 1) * 10 * SECOND_NS;
        view.advance(new Window(endNs, 10 * SECOND_NS), List.of(frames));
        return view.ports().rate(0, Metric.IN_BYTES);
    }

    private double take(double arrivalS, double stampS, long bytes) {
        return take(arriving(arrivalS, reading(stampS, bytes)));
    }

    @Test
    void aRateIsUnknownUntilTheSecondSampleAndThenFollowsTheDevicesClock() {
        assertThat(take(1, 500, 7)).isNaN();
        assertThat(take(11, 508, 7 + 8 * GB)).isEqualTo(1e9);
        assertThat(view.ports().seconds(0, Metric.IN_BYTES)).isEqualTo(8);
    }

    @Test
    void aStampOfLastChangeConfirmsIdlenessAndIsNotSpreadOverTheIdleDays() {
        take(1, -3 * DAY_S, 500);
        assertThat(take(11, -3 * DAY_S, 500)).isZero();
        assertThat(take(21, -3 * DAY_S, 500)).isZero();
        assertThat(take(31, 30, 500 + 10 * GB)).isEqualTo(1e9);
    }

    @Test
    void aCounterThatWakesRightAfterItsFirstSampleIsNotSpreadEither() {
        take(1, -3 * DAY_S, 500);
        assertThat(take(11, 10, 500 + 10 * GB)).isEqualTo(1e9);
    }

    @Test
    void aWindowThatBringsOnlyAnotherCounterIsNoRepeat() {
        for (int window = 0; window < 40; window++) {
            double atS = 10 * window + 1;
            FrameBuilder frame = new FrameBuilder("leaf");
            // Two windows of three have news of the bytes, as where a box's timer and the sampling drift apart.
            if (window % 3 != 2) {
                frame = reading(atS, 10L * window * GB);
            }
            double rate = take(
                    arriving(atS, frame.put(Kind.PORT, "eth", START_NS + (long) (atS * SECOND_NS), Metric.FLAPS, 0)));

            assertThat(window == 0 ? 1e9 : rate).as("window %d", window).isEqualTo(1e9);
        }
    }

    @Test
    void aReadingSomewhatOverLineRateIsKept() {
        take(1, 1, 0);
        assertThat(take(11, 11, 150 * GB)).isEqualTo(15e9);
    }

    @Test
    void aFallingCounterIsAResetWithNoRate() {
        take(1, 1, 900 * GB);
        take(11, 11, 910 * GB);
        assertThat(take(21, 21, 3 * GB)).isNaN();
        assertThat(view.ports().wasReset(0, Metric.IN_BYTES)).isTrue();
        assertThat(take(31, 31, 13 * GB)).isEqualTo(1e9);
    }

    @Test
    void aRebootIsAResetEvenWhereTheCounterHasPassedItsOldValue() {
        take(arriving(1, reading(1, GB).put(Kind.DEVICE, "", START_NS, Metric.UPTIME_S, 9000)));
        assertThat(take(arriving(61, reading(61, 50 * GB).put(Kind.DEVICE, "", START_NS + 1, Metric.UPTIME_S, 20))))
                .isNaN();
        assertThat(view.rebooted()).isTrue();
    }

    @Test
    void aRiseThatThePortCannotCarryIsRefused() {
        take(1, 1, 0);
        assertThat(take(11, 11, 1L << 60)).isNaN();
        assertThat(take(21, 21, (1L << 60) + 10 * GB)).isEqualTo(1e9);
    }

    @Test
    void countersAreSubtractedAsUnsignedIntegers() {
        take(1, 1, Long.MAX_VALUE - 4);
        assertThat(take(11, 11, Long.MIN_VALUE + 5)).isEqualTo(1);
        assertThat(view.ports().delta(0, Metric.IN_BYTES)).isEqualTo(10);
    }

    @Test
    void anOlderSmallerReadingIsNoReset() {
        take(1, 1, 10 * GB);
        take(11, 11, 20 * GB);
        take(21, 6, 15 * GB);
        assertThat(view.ports().wasReset(0, Metric.IN_BYTES)).isFalse();
        assertThat(take(31, 31, 40 * GB)).isEqualTo(1e9);
    }

    @Test
    void aClockThatIsSetEitherWayCostsNoRate() {
        take(1, 1, 0);
        assertThat(take(11, -3600, 10 * GB)).isEqualTo(1e9);
        assertThat(take(21, DAY_S, 20 * GB)).isEqualTo(1e9);
    }

    @Test
    void countersThatRefreshSlowlyShowNoStaircase() {
        for (long refreshS : new long[] {13, 25, 30, 47}) {
            RatesTest port = new RatesTest();
            for (long now = 1; now < 1500; now += 10) {
                double rate = port.take((double) now, (double) now, now / refreshS * refreshS * GB);
                if (now > 15 * refreshS) {
                    assertThat(rate).as("refresh %d s, at %d s", refreshS, now).isCloseTo(1e9, withinPercentage(10));
                }
            }
        }
    }

    @Test
    void aSlowlyRefreshedCounterThatStopsComesToZero() {
        double rate = Double.NaN;
        for (long now = 1; now < 400; now += 10) {
            rate = take((double) now, (double) now, Math.min(now, 300) / 30 * 30 * GB);
        }
        assertThat(rate).isZero();
    }

    @Test
    void aCounterThatIsSampledLessOftenThanItsDeviceKeepsItsRate() {
        for (long now = 1; now < 200; now += 10) {
            FrameBuilder status =
                    new FrameBuilder("leaf").put(Kind.PORT, "eth", START_NS + now * SECOND_NS, Metric.UP, 1);
            double rate = take(arriving((double) now, now % 60 == 1 ? reading((double) now, now * GB) : status));
            assertThat(now < 61 || rate == 1e9).isTrue();
        }
    }

    @Test
    void aPortReadByTwoProtocolsWithTheirOwnClocksAndCachesHasOneRate() {
        for (double[] source : new double[][] {{0, 0}, {0, 5}, {2, 0}, {-2, 1}, {3600, 5}, {-3600, 0}}) {
            RatesTest port = new RatesTest();
            double skewS = source[0];
            double cachedS = source[1];
            for (int now = 1; now < 200; now += 10) {
                Frame streamed = arriving(now, reading(now + skewS, (5000L + now) * GB));
                Frame polled = arriving(
                        now + 3,
                        reading(now + 3, (long) ((5003 + now - cachedS) * GB))
                                .put(Kind.PORT, "eth", START_NS + (now + 3) * SECOND_NS, Metric.CRC_ERRORS, 0));
                double rate = now % 30 == 1 ? port.take(streamed, polled) : port.take(streamed);
                assertThat(port.view.ports().wasReset(0, Metric.IN_BYTES)).isFalse();
                if (now > 1) {
                    assertThat(rate)
                            .as("skew %s, cache %s, at %d", skewS, cachedS, now)
                            .isCloseTo(1e9, withinPercentage(0.1));
                }
            }
        }
    }

    @Test
    void theSecondProtocolTakesOverWhenTheFirstStops() {
        take(1, 3601, 10 * GB);
        take(11, 3611, 20 * GB);
        for (int now = 24; now < 50; now += 10) {
            double rate = take(arriving(
                    now,
                    reading(now, (9 + now) * GB)
                            .put(Kind.PORT, "eth", START_NS + now * SECOND_NS, Metric.CRC_ERRORS, 0)));
            assertThat(rate).isEqualTo(1e9);
        }
        assertThat(view.ports().delta(0, Metric.IN_BYTES)).isEqualTo(10e9);
    }

    @Test
    void aCounterThatSharesOnlySomeOfItsFramesWithAnotherIsReadFromThemAll() {
        take(7, 0, 0);
        for (long refresh = 1; refresh < 8; refresh++) {
            FrameBuilder frame = reading(10.0 * refresh, 10 * refresh * GB);
            if (refresh % 2 == 1) {
                frame.put(Kind.PORT, "eth", START_NS + (10 * refresh + 3) * SECOND_NS, Metric.FLAPS, 0);
            }
            take(arriving(10.0 * refresh + (refresh % 2 == 1 ? 5 : 7), frame));

            assertThat(view.ports().delta(0, Metric.IN_BYTES)).isEqualTo(10e9);
        }
    }

    @Test
    void aVoqThatIsDeletedOrLongUnreportedIsForgotten() {
        take(arriving(
                1,
                reading(1, 0)
                        .put(Kind.VOQ, "a|p|0", START_NS, Metric.OUT_BYTES, 1)
                        .put(Kind.VOQ, "b|p|0", START_NS, Metric.OUT_BYTES, 2)));
        take(arriving(11, reading(11, 0).gone(Kind.VOQ, "a|p|0")));
        assertThat(view.voqs().size()).isEqualTo(1);
        assertThat(view.voqs().level(view.voqs().row("b|p|0"), Metric.OUT_BYTES))
                .isEqualTo(2);
        for (int now = 21; now < 400; now += 10) {
            take(now, now, 0);
        }
        assertThat(view.voqs().size()).isZero();
    }
}
