package io.fabrictwin.formats.table;

import io.fabrictwin.formats.csv.CsvHeader;
import io.fabrictwin.formats.csv.CsvRows;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.ImpliedTime;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Opens sample tables, plain or gzipped, with their rows in any order. */
public final class SampleTable {
    private SampleTable() {}

    public static TelemetrySource open(Path file) throws IOException {
        InputFile input = InputFile.open(file);
        try {
            return new ImpliedTime(frames(input));
        } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
        }
    }

    /** Whether a header stands near the file's start. Nothing is used up. */
    public static boolean recognises(InputFile input) throws IOException {
        return CsvHeader.find(input, TableRows.COLUMNS) != null;
    }

    /** The table's frames, in order of arrival. Closing them closes the file. */
    public static StampedFrames frames(InputFile input) throws IOException {
        return frames(input, ImpliedTime.MAX_HELD_VALUES);
    }

    /** For one of many files that are open at once, and share the memory. */
    public static StampedFrames frames(InputFile input, int maxHeldValues) throws IOException {
        return new TableFrames(input, CsvRows.open(input, TableRows.COLUMNS, List.of()), maxHeldValues);
    }
}
