package io.fabrictwin.schemas.table;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.InputFile;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.timeline.ImpliedTime;
import io.fabrictwin.schemas.timeline.StampedFrames;
import java.io.IOException;
import java.nio.file.Path;

/** Opens sample tables, plain or gzipped. */
public final class SampleTable {
    private static final int HEAD_BYTES = 1 << 15;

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
        return Header.find(input.headText(HEAD_BYTES)) != null;
    }

    /** The table's frames, in its own order. Closing them closes the file. */
    public static StampedFrames frames(InputFile input) throws IOException {
        Header header = Header.find(input.headText(HEAD_BYTES));
        if (header == null) {
            throw BadInputException.at(input.name(), 1, "expected the header " + String.join(",", Header.COLUMNS));
        }
        return new TableFrames(input, header);
    }
}
