package io.fabrictwin.analytics.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class StoredTelemetryTest {
    private static final long WINDOW = 60_000_000_000L;
    private static final long START = 26_333_340 * WINDOW;

    private final Scope scope = SharedStore.newScope();
    private final StoredRun run = SharedStore.store().run(scope);

    @Test
    void anyReadingsComeBackExactlyHoweverOftenAndInWhateverBatchesTheyWereStored() throws IOException {
        SplittableRandom random = new SplittableRandom(7);
        List<Telemetry> sent = new ArrayList<>();
        for (int window = 0; window < 25; window++) {
            long startNs = START + window * WINDOW;
            sent.add(Tick.regular("c", startNs, WINDOW));
            sent.add(randomFrame("ncp-0", startNs, random));
            sent.add(randomFrame("'\\?\u00e9\n", startNs + 1 + random.nextLong(WINDOW - 2), random));
            sent.add(new TargetStatus(
                    "c",
                    startNs + WINDOW - 1,
                    "ncp-0",
                    "gnmi",
                    TargetStatus.State.SYNCED,
                    startNs,
                    null,
                    TargetStatus.Counts.NONE,
                    ""));
        }
        sent.add(new Tick("c", START + 25 * WINDOW, WINDOW, Tick.Type.END));
        write(sent.subList(0, 70));
        write(sent.subList(31, sent.size()));

        assertThat(spelled(read(TimeRange.ALL))).isEqualTo(spelled(sent));
    }

    @Test
    void aReaderThatIsSlowerThanTheServersPatienceStillGetsEveryTenMinutes() throws Exception {
        List<Telemetry> sent = new ArrayList<>();
        for (int window = 0; window < 12; window++) {
            long nowNs = START + window * WINDOW;
            FrameBuilder frame = new FrameBuilder("ncp-0").put(Kind.DEVICE, "", nowNs, Metric.UPTIME_S, window);
            List.of(Kind.PORT, Kind.LINK, Kind.VOQ).forEach(kind -> frame.put(kind, "a", nowNs, Metric.OUT_BYTES, 1));
            sent.addAll(List.of(Tick.regular("c", nowNs, WINDOW), frame.build("c", nowNs)));
        }
        sent.add(new Tick("c", START + 12 * WINDOW, WINDOW, Tick.Type.END));
        write(sent);

        int records = 0;
        try (TelemetrySource source = run.telemetry(TimeRange.ALL)) {
            while (source.next() != null) {
                Thread.sleep(records++ == 0 ? 2500 : 0);
            }
        }

        assertThat(records).isEqualTo(sent.size());
    }

    @Test
    void aRangeBeginsWithTheFactsThatHeldThenAndEndsOnAWholeWindow() throws IOException {
        List<Telemetry> sent = new ArrayList<>();
        for (int window = 0; window < 8; window++) {
            long nowNs = START + window * WINDOW;
            FrameBuilder frame = new FrameBuilder("ncp-0").put(Kind.LINK, "fab-0", nowNs, Metric.IN_BYTES, window);
            switch (window) {
                case 0 ->
                    frame.put(Kind.LINK, "fab-0", nowNs, Metric.PEER, "ncf-0|fab-0")
                            .put(Kind.LINK, "fab-0", nowNs, Metric.UP, 1)
                            .put(Kind.LINK, "fab-1", nowNs, Metric.UP, 1);
                case 1 -> frame.put(Kind.LINK, "fab-0", nowNs, Metric.UP, 0).gone(Kind.LINK, "fab-1");
                case 6 -> frame.put(Kind.LINK, "fab-0", nowNs, Metric.PEER, "ncf-9|fab-9");
                default -> {}
            }
            sent.add(Tick.regular("c", nowNs, WINDOW));
            sent.add(frame.build("c", nowNs));
        }
        sent.add(
                1,
                new FrameBuilder("retired")
                        .put(Kind.DEVICE, "", START, Metric.ROLE, "leaf")
                        .build("c", START));
        write(sent);

        List<Telemetry> read = read(new TimeRange(START + 3 * WINDOW + 5, START + 4 * WINDOW + 5));

        long thenNs = START + 3 * WINDOW;
        Frame facts = new FrameBuilder("ncp-0")
                .put(Kind.LINK, "fab-0", thenNs, Metric.PEER, "ncf-0|fab-0")
                .put(Kind.LINK, "fab-0", thenNs, Metric.UP, 0)
                .build("c", thenNs);
        assertThat(read)
                .containsExactly(
                        sent.get(7),
                        facts,
                        sent.get(8),
                        sent.get(9),
                        new Tick("c", thenNs + WINDOW, WINDOW, Tick.Type.END));
    }

    @Test
    void aRangeCarriesTheSettingsThatTheTwinWasLastGiven() throws IOException {
        FabricSettings last = new FabricSettings(Transport.ECMP, 3000L, null, List.of(), Map.of(Setting.SLOWDOWN, 0.1));
        for (FabricSettings told : List.of(FabricSettings.DEFAULT, last)) {
            BatchWriter writer = SharedStore.store().writer();
            writer.add(scope, told);
            writer.add(scope, Tick.regular("c", START, WINDOW));
            writer.flush();
        }

        try (TelemetrySource source = run.telemetry(TimeRange.ALL)) {
            assertThat(source.settings()).isEqualTo(last);
        }
    }

    @Test
    void aRangeWithNothingInItIsRefused() {
        assertThatThrownBy(() -> run.telemetry(TimeRange.ALL))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no readings");
    }

    private static Frame randomFrame(String device, long arrivalNs, SplittableRandom random) {
        FrameBuilder frame = new FrameBuilder(device).gone(Kind.VOQ, "old");
        for (Kind kind : Kind.values()) {
            for (Metric metric : Metric.of(kind)) {
                for (int i = random.nextInt(3); i > 0; i--) {
                    long timeNs = random.nextBoolean() ? arrivalNs : random.nextLong();
                    if (metric.type() == Metric.Type.TEXT) {
                        frame.put(
                                kind,
                                "n" + i,
                                timeNs,
                                metric,
                                random.nextBoolean() ? "" : "x".repeat(random.nextInt(300)));
                    } else {
                        frame.put(kind, "n" + i, timeNs, metric, random.nextBoolean() ? 0 : random.nextLong());
                    }
                }
            }
        }
        return frame.build("c", arrivalNs);
    }

    /** The records in order, each frame as the set of its values. */
    private static List<Object> spelled(List<Telemetry> records) {
        return records.stream()
                .map(record -> record instanceof Frame frame ? values(frame) : (Object) record)
                .toList();
    }

    private static Set<String> values(Frame frame) {
        Set<String> values = new TreeSet<>(List.of(frame.collector() + frame.device() + frame.arrivalNs()));
        for (Readings table : frame.tables()) {
            table.gone().forEach(name -> values.add(table.kind() + name + " gone"));
            for (int row = 0; row < table.rows(); row++) {
                for (Metric metric : Metric.ALL) {
                    if (table.has(row, metric)) {
                        values.add(table.kind() + table.name(row) + " " + table.timeNs(row) + metric
                                + table.format(row, metric));
                    }
                }
            }
        }
        return values;
    }

    private void write(List<Telemetry> records) {
        BatchWriter writer = SharedStore.store().writer();
        records.forEach(record -> writer.add(scope, record));
        writer.flush();
    }

    private List<Telemetry> read(TimeRange range) throws IOException {
        List<Telemetry> records = new ArrayList<>();
        try (TelemetrySource source = run.telemetry(range)) {
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                records.add(record);
            }
        }
        return records;
    }
}
