package io.fabrictwin.schemas.table;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.InputFile;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;

/** A cursor over the rows below a table's header. Blank rows, comments and repeated headers are passed over. */
final class Rows {
    static final int TIME = 0;
    static final int DEVICE = 1;
    static final int KIND = 2;
    static final int NAME = 3;
    static final int METRIC = 4;
    static final int VALUE = 5;

    static final int MAX_CELL_CHARS = 1024;
    private static final int MAX_ROW_CHARS = 1 << 16;

    private final String file;
    private final Header header;
    private final int[] positions;
    private final int lastPosition;
    private final Ending text;
    private final Cells cells = new Cells();
    private final Iterator<Cells> records;

    Rows(InputFile input, Header header) throws IOException {
        this.file = input.name();
        this.header = header;
        this.positions = header.positions(file);
        this.lastPosition = Arrays.stream(positions).max().orElseThrow();
        BufferedReader lines = new BufferedReader(input.text());
        for (int i = 1; i < header.line(); i++) {
            lines.readLine();
        }
        this.text = new Ending(lines);
        cells.texts = new String[header.labels().size()];
        Arrays.fill(cells.texts, "");
        this.records = CsvReader.builder()
                .fieldSeparator(header.separator())
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(MAX_ROW_CHARS)
                .build(cells, text)
                .iterator();
    }

    /** Moves to the next row, if there is one. */
    boolean next() throws IOException {
        while (read()) {
            if (cells.blank || cells.texts[0].startsWith("#") || isHeader()) {
                continue;
            }
            if (cells.count <= lastPosition || cells.overflows) {
                throw error(
                        mayBeCut()
                                ? "the file ends in the middle of a row; copy it again"
                                : "the row has " + cells.count + " cells, and the header " + cells.texts.length);
            }
            return true;
        }
        return false;
    }

    private boolean read() throws IOException {
        try {
            if (!records.hasNext()) {
                return false;
            }
            records.next();
            return true;
        } catch (UncheckedIOException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        } catch (CsvParseException e) {
            if (e.getCause() instanceof BadInputException known) {
                throw known;
            }
            throw error("the row has a stray quote, or is longer than " + MAX_ROW_CHARS + " characters");
        }
    }

    private boolean isHeader() {
        return cells.count > lastPosition
                && cell(METRIC).length() >= 6
                && cell(VALUE).length() >= 5
                && cell(VALUE).charAt(0) > '9'
                && Header.label(cell(VALUE)).equals("value")
                && Header.label(cell(METRIC)).equals("metric");
    }

    /** A cell without the space around it. It is the same object as in the row above where the text is the same. */
    String cell(int column) {
        return cells.texts[positions[column]];
    }

    long line() {
        return cells.line + header.line() - 1;
    }

    /** Whether this row ran into the end of the file, with no line end. */
    boolean mayBeCut() {
        return text.ended && text.last != '\n' && text.last != '\r';
    }

    /** Whether the row's last cell is known to be whole, or is of no use. */
    boolean endsSafely() {
        return (text.last == '"' && cells.lastQuotedText) || cells.count - 1 > lastPosition;
    }

    boolean endsWith(int column) {
        return positions[column] == cells.count - 1;
    }

    BadInputException error(String problem) {
        return BadInputException.at(file, line(), problem);
    }

    private static final class Cells extends AbstractBaseCsvCallbackHandler<Cells> {
        String[] texts = {};
        long line;
        int count;
        boolean blank;
        boolean overflows;
        boolean lastQuotedText;

        @Override
        protected void handleBegin(long startingLine) {
            line = startingLine;
            count = 0;
            blank = true;
            overflows = false;
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
            int from = offset;
            int to = offset + length;
            while (from < to && isSpace(buffer[from])) {
                from++;
            }
            while (from < to && isSpace(buffer[to - 1])) {
                to--;
            }
            count = index + 1;
            blank &= from == to;
            lastQuotedText = quoted && from < to;
            if (index >= texts.length) {
                overflows |= from < to;
            } else if (!holds(texts[index], buffer, from, to)) {
                texts[index] = new String(buffer, from, to - from);
            }
        }

        @Override
        protected Cells buildRecord() {
            return this;
        }
    }

    private static boolean isSpace(char c) {
        return c == ' ' || c == '\t' || c == '\u00a0' || c == '\u200b' || c == '\uFEFF' || c == 0x1a;
    }

    private static boolean holds(String text, char[] buffer, int from, int to) {
        if (text.length() != to - from) {
            return false;
        }
        for (int i = to - 1; i >= from; i--) {
            if (text.charAt(i - from) != buffer[i]) {
                return false;
            }
        }
        return true;
    }

    /** Notes how the text ends. The parser asks for more only once it has given out every whole row. */
    private static final class Ending extends FilterReader {
        char last = '\n';
        boolean ended;

        Ending(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] into, int offset, int length) throws IOException {
            int read = in.read(into, offset, length);
            if (read > 0) {
                last = into[offset + read - 1];
            }
            ended = read < 0;
            return read;
        }
    }
}
