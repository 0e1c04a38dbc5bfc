package io.fabrictwin.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.collectors.importers.ForeignMessages;
import io.fabrictwin.formats.yaml.FabricSettingsKeys;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rates that the twin makes of awkward input from other tools. */
class ForeignRatesTest {
    private static final long START_S = 1_790_000_000L;
    private static final long SECOND_NS = 1_000_000_000L;

    @TempDir
    Path folder;

    private final List<Double> ratesBps = new ArrayList<>();
    private final Twin twin = new Twin(
            new Scope("test", "test"),
            FabricSettingsKeys.read(YamlFile.parse("test", "")),
            results -> results.getPortsList().stream()
                    .filter(PortWindow::hasInBps)
                    .forEach(port -> ratesBps.add(port.getInBps())));

    @Test
    void stampsInWholeSecondsAreWarnedOfAndNeverDivideByZero() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int half = 0; half < 40; half++) {
            text.append(telegraf(START_S + half / 2, 500L * half));
        }

        assertThat(replay(text)).singleElement().asString().contains("whole seconds", "json_timestamp_units");
        assertThat(ratesBps).hasSizeGreaterThan(15).containsOnly(8000.0);
    }

    @ParameterizedTest
    @ValueSource(longs = {1L << 53, Long.MAX_VALUE - 10, -1000})
    void smallStepsOfHugeCountersStayExact(long first) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int second = 0; second < 20; second++) {
            text.append(telegraf(START_S + second, first + second));
        }
        replay(text);

        assertThat(ratesBps).hasSizeGreaterThan(15).containsOnly(8.0);
    }

    @Test
    void aCounterThatAnExporterWrappedAtFiftyThreeBitsDrawsNoSpike() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int second = 0; second < 20; second++) {
            text.append(telegraf(START_S + second, Math.floorMod(1000L * second - 9500, 1L << 53)));
        }
        replay(text);

        assertThat(ratesBps).hasSizeGreaterThan(14).containsOnly(8000.0);
    }

    @Test
    void anOlderSmallerCounterThatMissedTheWindowIsNoReset() {
        ForeignMessages topic =
                new ForeignMessages(null, Duration.ZERO, frame -> twin.accept(frame.arrivedAt("c", frame.arrivalNs())));
        for (int second = 0; second < 20; second++) {
            long nowNs = (START_S + second) * SECOND_NS;
            twin.accept(Tick.regular("c", nowNs, SECOND_NS));
            for (int sample : second == 6 ? List.<Integer>of() : second == 10 ? List.of(10, 6) : List.of(second)) {
                topic.accept(
                        null,
                        telegraf(START_S + sample, 1_000_000 + 1000L * sample).getBytes(UTF_8),
                        nowNs);
                topic.release(nowNs);
            }
        }

        assertThat(ratesBps).hasSizeGreaterThan(15).containsOnly(8000.0);
    }

    private static String telegraf(long stampS, long octets) {
        return """
                {"name":"ports","tags":{"source":"leaf","name":"p","path":"/interfaces/interface/state/counters"},\
                "fields":{"in_octets":%s},"timestamp":%d}
                """.formatted(Long.toUnsignedString(octets), stampS);
    }

    private List<String> replay(CharSequence text) throws IOException {
        try (TelemetrySource source = Recordings.open(List.of(Files.writeString(folder.resolve("telegraf"), text)))) {
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                twin.accept(record);
            }
            return source.warnings();
        }
    }
}
