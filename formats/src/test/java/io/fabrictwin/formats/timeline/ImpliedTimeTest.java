package io.fabrictwin.formats.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.table.SampleTable;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImpliedTimeTest {
    private static final long MS = 1_000_000;
    private static final long START_MS = 1_790_000_000_000L;
    private static final long YEAR_MS = 365 * 86_400_000L;

    private record Row(long ms, String device, String metric) {
        Row shifted(long byMs) {
            return new Row(ms + byMs, device, metric);
        }
    }

    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"20,100", "100,100", "1000,1000", "7000,7000", "10000,10000", "16000,16000", "300000,300000"})
    void theWindowIsTheSamplePeriodThoughSamplesAreSpreadAndJittered(long periodMs, long windowMs) throws IOException {
        assertThat(ticks(read(samples(6, periodMs, 40)))).allMatch(tick -> tick.windowNs() == windowMs * MS);
    }

    @Test
    void oneFastDeviceDoesNotSetTheWindow() throws IOException {
        List<Row> rows = samples(4, 10_000, 10);
        for (long ms = 0; ms < 100_000; ms += 100) {
            rows.add(new Row(START_MS + ms, "fast", "in_bytes"));
        }
        rows.sort(Comparator.comparingLong(Row::ms));

        assertThat(ticks(read(rows)).get(0).windowNs()).isEqualTo(10_000 * MS);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {100, 10_000})
    void aFileCutAtAnyTimeGivesTheSameRecordsUpToTheCut(long periodMs) throws IOException {
        List<Row> rows = samples(5, periodMs, 30);
        List<Telemetry> whole = read(rows);
        for (long cut = START_MS + 3 * periodMs; cut < START_MS + 30 * periodMs; cut += periodMs * 7 / 10) {
            long cutMs = cut;
            List<Telemetry> part =
                    read(rows.stream().filter(row -> row.ms() <= cutMs).toList());

            assertThat(whole).startsWith(part.subList(0, part.size() - 1).toArray(Telemetry[]::new));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void roughOrderIsPutRight(int seed) throws IOException {
        List<Row> rows = samples(6, 10_000, 60);
        List<Row> rough = new ArrayList<>(rows);
        for (int from = 0; from < rough.size(); from += 12 * seed) {
            Collections.shuffle(rough.subList(from, from + 12 * seed), new Random(from + seed));
        }

        assertThat(frames(read(rough)))
                .hasSameSizeAs(frames(read(rows)))
                .allMatch(frame -> frame.arrivalNs() == stampNs(frame));
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"6,45000", "6,-45000", "6,3600000", "6,-1790000000000", "6,900000000000", "3,-3600000"})
    void oneWrongClockMovesNothingElseWhicheverDeviceHasIt(int devices, long skewMs) throws IOException {
        for (int i = 0; i < devices; i++) {
            String skewed = "d" + i;
            warnings.clear();
            List<Telemetry> records = read(change(
                    samples(devices, 10_000, 30), row -> row.device().equals(skewed) ? row.shifted(skewMs) : row));

            assertThat(ticks(records)).as(skewed).hasSizeBetween(31, 33);
            assertThat(frames(records)).allSatisfy(frame -> {
                long trueNs = stampNs(frame) - (frame.device().equals(skewed) ? skewMs * MS : 0);
                assertThat(Math.abs(frame.arrivalNs() - trueNs))
                        .isLessThanOrEqualTo(frame.device().equals(skewed) ? 10_000 * MS : 0);
            });
            assertThat(warnings).singleElement().asString().contains("the clock of '" + skewed + "'");
        }
    }

    @ParameterizedTest
    @CsvSource({"d0,3600000", "d0,-3600000", "d1,3600000", "d1,-3600000"})
    void twoDevicesWhoseClocksDisagreeStayTogether(String skewed, long skewMs) throws IOException {
        assertThat(ticks(read(change(
                        samples(2, 10_000, 30), row -> row.device().equals(skewed) ? row.shifted(skewMs) : row))))
                .hasSizeBetween(31, 33);
    }

    @Test
    void aClockThatIsWrongForAWhileIsFollowed() throws IOException {
        List<Telemetry> records = read(change(
                samples(4, 10_000, 30),
                row -> row.device().equals("d2") && row.ms() > START_MS + 100_000 && row.ms() < START_MS + 150_000
                        ? row.shifted(-20 * YEAR_MS)
                        : row));

        assertThat(ticks(records)).hasSizeBetween(31, 33);
        assertThat(frames(records))
                .filteredOn(frame -> stampNs(frame) >= START_MS * MS)
                .allMatch(frame -> frame.arrivalNs() == stampNs(frame));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 9})
    void aGapOfYearsCostsFewTicks(int devices) throws IOException {
        List<Row> rows = samples(devices, 1000, 20);
        rows.addAll(change(rows, row -> row.shifted(3 * YEAR_MS)));
        List<Telemetry> records = read(rows);

        assertThat(ticks(records)).hasSizeBetween(ImpliedTime.MAX_EMPTY_WINDOWS, ImpliedTime.MAX_EMPTY_WINDOWS + 45);
        assertThat(frames(records)).allMatch(frame -> frame.arrivalNs() == stampNs(frame));
        assertThat(warnings).singleElement().asString().contains("nothing for 1094 days");
    }

    @ParameterizedTest
    @CsvSource({"1,60,10000", "2,60,10000", "5,60,10000", "5,3,300000", "40,2,300000", "3,200,100"})
    void aTableInAnyOrderGivesTheRecordsOfOneInOrderOfTime(int devices, int count, long periodMs) throws IOException {
        List<Row> rows = samples(devices, periodMs, count);
        rows.sort(Comparator.comparingLong(Row::ms));
        List<Telemetry> wanted = read(rows);
        Comparator<Row> newestFirst = Comparator.comparingLong(Row::ms).reversed();
        List<Comparator<Row>> orders = List.of(
                Comparator.comparing(Row::device),
                Comparator.comparing(Row::device).thenComparing(Row::metric),
                Comparator.comparing(Row::metric).thenComparing(Row::device),
                Comparator.comparing(Row::metric),
                newestFirst,
                Comparator.comparing(Row::device).thenComparing(newestFirst),
                Comparator.comparing(row -> row.device().hashCode() % 2),
                Comparator.comparing(row -> row.ms() < START_MS + count * periodMs / 2),
                Comparator.comparing(row -> new Random(row.ms()).nextLong()));

        for (int i = 0; i < orders.size(); i++) {
            assertThat(read(rows.stream().sorted(orders.get(i)).toList()))
                    .as("order " + i)
                    .containsExactlyInAnyOrderElementsOf(wanted);
            assertThat(warnings).as("order " + i).isEmpty();
        }
    }

    @Test
    void oneDevicesBacklogCostsOnlyItself() throws IOException {
        List<Row> rows = samples(4, 10_000, 60);
        long resumeMs = START_MS + 400_000;
        rows.sort(Comparator.comparingLong(row ->
                row.device().equals("d1") && row.ms() > START_MS + 100_000 ? Math.max(row.ms(), resumeMs) : row.ms()));

        assertThat(frames(read(rows)))
                .hasSameSizeAs(rows)
                .allMatch(frame -> frame.device().equals("d1") || frame.arrivalNs() == stampNs(frame));
        assertThat(warnings).singleElement().asString().contains("count as late");
    }

    @Test
    void whatDoesNotFitInMemoryArrivesLateAndIsCounted() throws IOException {
        List<Row> rows = samples(4, 1000, 50);
        Collections.rotate(rows.subList(100, 200), -1);

        assertThat(frames(read(rows, 2000))).hasSameSizeAs(rows);
        assertThat(warnings).singleElement().asString().contains("count as late");
    }

    @Test
    void aPeriodThatCouldNotBeSeenIsOwnedUpTo() throws IOException {
        read(samples(40, 1000, 3), 2000);

        assertThat(warnings).singleElement().asString().contains("taken to be 10 s");
    }

    @Test
    void aTableWithNoRowsHasNoRecords() throws IOException {
        assertThat(read(List.of())).isEmpty();
    }

    /** Each device has its own phase, and stamps its two counters apart. */
    private static List<Row> samples(int devices, long periodMs, int count) {
        Random random = new Random(periodMs);
        List<Row> rows = new ArrayList<>();
        for (int sample = 0; sample < count; sample++) {
            for (int device = 0; device < devices; device++) {
                long ms =
                        START_MS + sample * periodMs + device * periodMs / devices + random.nextLong(periodMs / 40 + 1);
                rows.add(new Row(ms, "d" + device, "in_bytes"));
                rows.add(new Row(ms + periodMs / 20, "d" + device, "out_bytes"));
            }
        }
        return rows;
    }

    private static List<Row> change(List<Row> rows, UnaryOperator<Row> change) {
        return rows.stream().map(change).toList();
    }

    private List<Telemetry> read(List<Row> rows) throws IOException {
        return read(rows, ImpliedTime.MAX_HELD_VALUES);
    }

    /** Reads the rows as a table, and holds the result to the promises of a tick. */
    private List<Telemetry> read(List<Row> rows, int maxHeld) throws IOException {
        StringBuilder table = new StringBuilder("time,device,kind,name,metric,value\n");
        rows.forEach(row ->
                table.append(Instant.ofEpochMilli(row.ms()) + "," + row.device() + ",port,p," + row.metric() + ",1\n"));
        List<Telemetry> records = new ArrayList<>();
        try (TelemetrySource source = new ImpliedTime(
                SampleTable.frames(InputFile.of("t.csv", table.toString().getBytes(UTF_8))), maxHeld)) {
            Tick last = null;
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                last = record instanceof Tick tick ? tick : last;
                if (last == null
                        || record.arrivalNs() >= last.arrivalNs() + last.windowNs()
                        || last.arrivalNs() % last.windowNs() != 0) {
                    throw new AssertionError(record + " is not in the window of " + last);
                }
                records.add(record);
            }
            assertThat(last == null || last.type() == Tick.Type.END).isTrue();
            warnings.addAll(source.warnings());
        }
        assertThat(records).isSortedAccordingTo(Comparator.comparingLong(Telemetry::arrivalNs));
        return records;
    }

    private static long stampNs(Frame frame) {
        return frame.readings(Kind.PORT).timeNs(0);
    }

    private static List<Tick> ticks(List<Telemetry> records) {
        return records.stream()
                .filter(Tick.class::isInstance)
                .map(Tick.class::cast)
                .toList();
    }

    private static List<Frame> frames(List<Telemetry> records) {
        return records.stream()
                .filter(Frame.class::isInstance)
                .map(Frame.class::cast)
                .toList();
    }
}
