package io.fabrictwin.emulator.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplerTest {
    private static final long PERIOD_NS = 1_000_000_000L;
    private static final int SPIKE = 41;

    @ParameterizedTest
    @CsvSource({"LINK_STATE, 1", "COUNTERS, 2", "VOQ_BYTES, 3", "WATERMARKS, 4", "FULL, 5"})
    void eachTierAddsToTheLast(Tier tier, int values) {
        assertThat(degrade(TelemetryQuality.CLEAN.withTier(tier), 1).get(0).valueCount())
                .isEqualTo(values);
    }

    @Test
    void unsynchronisedDevicesEachKeepWithinTheirPeriod() {
        TelemetryQuality quality = new TelemetryQuality(PERIOD_NS, Tier.FULL, false, PERIOD_NS / 2, 0, 0, 0);

        assertThat(LongStream.range(0, 50).map(device -> new Sampler(quality, 1, (int) device).timeNs(7)))
                .doesNotHaveDuplicates()
                .allMatch(timeNs -> timeNs / PERIOD_NS == 7);
    }

    @Test
    void skewMovesTheDevicesTimeAndNotTheArrival() {
        Frame frame = degrade(new TelemetryQuality(PERIOD_NS, Tier.FULL, true, 0, PERIOD_NS, 0, 0), 1)
                .get(0);

        assertThat(frame.arrivalNs()).isZero();
        assertThat(frame.readings(Kind.PORT).timeNs(0)).isNotZero().isBetween(-PERIOD_NS, PERIOD_NS);
    }

    @Test
    void slowCountersRepeatButMissNoPeak() {
        List<Frame> frames = degrade(new TelemetryQuality(PERIOD_NS, Tier.FULL, true, 0, 0, 10 * PERIOD_NS, 0), 100);

        assertThat(frames.stream()
                        .map(frame -> frame.readings(Kind.PORT).number(0, Metric.IN_BYTES))
                        .distinct())
                .hasSizeBetween(10, 11);
        assertThat(frames.stream().map(frame -> frame.readings(Kind.VOQ).number(0, Metric.PEAK_BYTES)))
                .contains(9000L);
        assertThat(frames.get(SPIKE).readings(Kind.PORT).number(0, Metric.UP)).isZero();
    }

    @Test
    void samplesAreLostAtTheGivenRate() {
        assertThat(degrade(new TelemetryQuality(PERIOD_NS, Tier.FULL, true, 0, 0, 0, 0.2), 2000))
                .hasSizeBetween(1530, 1670);
    }

    private static List<Frame> degrade(TelemetryQuality quality, int samples) {
        Sampler sampler = new Sampler(quality, 1, 0);
        return IntStream.range(0, samples)
                .mapToObj(sample -> sampler.degrade(clean(sample)))
                .filter(Objects::nonNull)
                .toList();
    }

    private static Frame clean(int sample) {
        long timeNs = sample * PERIOD_NS;
        return new FrameBuilder("leaf")
                .put(Kind.PORT, "p", timeNs, Metric.UP, sample == SPIKE ? 0 : 1)
                .put(Kind.PORT, "p", timeNs, Metric.IN_BYTES, sample)
                .put(Kind.VOQ, "a|p|0", timeNs, Metric.OUT_BYTES, sample)
                .put(Kind.VOQ, "a|p|0", timeNs, Metric.PEAK_BYTES, sample == SPIKE ? 9000 : 1)
                .put(Kind.VOQ, "a|p|0", timeNs, Metric.CREDIT_BYTES, sample)
                .build("test", timeNs);
    }
}
