package io.fabrictwin.formats.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that are many times what may be held in memory. */
class SamplesInOrderTest {
    private static final int HELD_VALUES = 2_000;
    private static final long START_S = 1_790_000_000L;

    private record Row(long second, int device, int port) {}

    @TempDir
    Path folder;

    @Test
    void aLargeTableIsSortedThroughSeveralMerges() throws IOException {
        List<Row> rows = rows();
        List<Frame> wanted = read(rows);

        for (Comparator<Row> order : List.of(
                Comparator.comparing(Row::device),
                Comparator.comparing(Row::device).thenComparing(Row::port),
                Comparator.comparing(Row::port),
                Comparator.comparing((Row row) -> -row.second()),
                Comparator.comparing((Row row) -> row.device() == 4))) {
            assertThat(read(rows.stream().sorted(order).toList())).isEqualTo(wanted);
        }
    }

    @Test
    void aLargeTableWithAWrongClockKeepsItsOrder() throws IOException {
        List<Row> rows = rows().stream()
                .map(row -> new Row(row.second() + (row.device() == 1 ? 3600 : 0), row.device(), row.port()))
                .toList();

        assertThat(read(rows))
                .extracting(frame -> frame.device() + " " + frame.arrivalNs() / 1_000_000_000)
                .isEqualTo(rows.stream()
                        .map(row -> "d" + row.device() + " " + row.second())
                        .distinct()
                        .toList());
    }

    @Test
    void aTableInOrderOfTimeIsNotReadToItsEndFirst() throws IOException {
        try (StampedFrames frames = SampleTable.frames(
                InputFile.open(write(rows(), START_S + 9999 + ",d0,no-kind,p,up,1\n")), HELD_VALUES)) {
            assertThat(frames.next()).isNotNull();
            assertThat(frames.progress()).isLessThan(0.5);
        }
    }

    private static List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            rows.add(new Row(START_S + i / 50 * 10L, i / 10 % 5, i % 10));
        }
        return rows;
    }

    private Path write(List<Row> rows, String lastRow) throws IOException {
        StringBuilder table = new StringBuilder("time,device,kind,name,metric,value\n");
        rows.forEach(row -> table.append(row.second() + ",d" + row.device() + ",port,p" + row.port() + ",in_bytes,"
                + row.second() * row.port() + "\n"));
        return Files.writeString(folder.resolve("t.csv"), table + lastRow);
    }

    private List<Frame> read(List<Row> rows) throws IOException {
        List<Frame> read = new ArrayList<>();
        try (StampedFrames frames = SampleTable.frames(InputFile.open(write(rows, "")), HELD_VALUES)) {
            for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
                read.add(frame);
            }
        }
        return read;
    }
}
