package io.fabrictwin.formats.table;

import io.fabrictwin.formats.csv.CsvHeader;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.Timestamps;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Looks at a few rows all through a table, to see cheaply whether it can be read as it stands. It looks more closely
 * towards the end, where a short table may have been appended.
 */
final class TimeColumnProbe {
    private static final int WINDOW_BYTES = 1 << 12;
    private static final int MAX_WINDOWS_APART = 64;

    /** The next window lies at most this part of the way to the end. */
    private static final int PARTS = 16;

    /** Rows that are no further out of order than this, nor than a tenth of the table's span, are in rough order. */
    private static final long ROUGH_NS = 60_000_000_000L;

    private TimeColumnProbe() {}

    /** False also where that cannot be seen, as in a pipe. */
    static boolean ascends(InputFile table, CsvHeader header) throws IOException {
        try (InputFile input = table.openAgain()) {
            return input != null && sampledRowsAscend(input, header);
        } catch (BadInputException e) {
            // If this is a fault, reading the table row by row will come to it and name its line.
            return false;
        }
    }

    private static boolean sampledRowsAscend(InputFile input, CsvHeader header) throws IOException {
        int position = header.position(TableRows.COLUMNS.get(0));
        Timestamps timestamps = new Timestamps(ZoneOffset.UTC);
        byte[] block = new byte[MAX_WINDOWS_APART * WINDOW_BYTES];
        long oldestNs = Long.MAX_VALUE;
        long newestNs = 0;
        long backNs = 0;
        for (boolean more = true; more && backNs <= ROUGH_NS; ) {
            int wanted = WINDOW_BYTES * (int) Math.min(MAX_WINDOWS_APART, 2 + input.bytesLeft() / PARTS / WINDOW_BYTES);
            int read = input.bytes().readNBytes(block, 0, wanted);
            more = read == wanted;
            int window = Math.min(read, WINDOW_BYTES);
            // The first and the last line of a window may be parts of rows.
            List<String> lines =
                    input.decode(block, read - window, window).lines().toList();
            if (lines.size() < 3 && more) {
                return false;
            }
            for (int line = 1; line < lines.size() - 1; line += Math.max(1, lines.size() - 3)) {
                List<String> cells = header.split(lines.get(line));
                long timeNs = timestamps.parse(position < cells.size() ? cells.get(position) : "");
                backNs = Math.max(backNs, newestNs - timeNs);
                oldestNs = Math.min(oldestNs, timeNs);
                newestNs = Math.max(newestNs, timeNs);
            }
        }
        return backNs <= Math.min(ROUGH_NS, (newestNs - oldestNs) / 10);
    }
}
