package io.fabrictwin.twin.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.queues.LeafSummary;
import io.fabrictwin.twin.time.Window;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class ForecasterTest {
    private static final long WINDOW_NS = 10_000_000_000L;
    private static final FabricSettings LIMITED =
            new FabricSettings(Transport.SCHEDULED, null, null, List.of(), Map.of(Setting.P99_LIMIT_NS, 500_000.0));

    @Test
    void aFallingHeadroomIsAWarningBeforeItIsGone() {
        assertThat(after(20, minute -> 0.3 - 0.01 * minute, minute -> 100_000))
                .containsExactly("the headroom of ncp-1 is falling, and at this pace is gone in about 11 min");
    }

    @Test
    void aRisingP99IsAWarningBeforeItPassesItsLimit() {
        assertThat(after(20, minute -> 0.3, minute -> 100_000 + 15_000 * minute))
                .containsExactly(
                        "the p99 toward ncp-1 is rising, and at this pace passes detection.p99-limit-ns in about 8 min");
    }

    @Test
    void aStepASpikeOrASlowDriftIsNoWarning() {
        for (int minutes = 1; minutes < 40; minutes++) {
            assertThat(after(
                            minutes,
                            minute -> minute < 17.5 ? 0.3 : 0.02,
                            minute -> minute > 16 && minute < 19 ? 490_000 : 100_000))
                    .isEmpty();
            assertThat(after(minutes, minute -> 0.3 - 0.001 * minute, minute -> 400_000 - 5000 * minute))
                    .isEmpty();
        }
    }

    private static List<String> after(int minutes, DoubleUnaryOperator headroom, DoubleUnaryOperator p99Ns) {
        Forecaster forecaster = new Forecaster(LIMITED);
        List<String> warnings = List.of();
        for (int window = 0; window <= 6 * minutes; window++) {
            Results.Builder results = Results.newBuilder()
                    .addDevices(DeviceWindow.newBuilder()
                            .setDevice("ncp-1")
                            .setHeadroom(Estimates.measured(headroom.applyAsDouble(window / 6.0))));
            LatencyWindow latency = LatencyWindow.newBuilder()
                    .setP99Ns(Estimates.measured(p99Ns.applyAsDouble(window / 6.0)))
                    .build();
            warnings = forecaster.close(
                    new Window((600 + window) * WINDOW_NS, WINDOW_NS),
                    Map.of("ncp-1", new LeafSummary(latency, null, Map.of(), 0, 0, List.of(), 0)),
                    results);
        }
        return warnings;
    }
}
