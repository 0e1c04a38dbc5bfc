package io.fabrictwin.formats.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A cursor over the rows below a header, for every table that the product reads. It passes over comments, repeated
 * headers and rows with no letter or digit. A column is asked for by its place among those that the caller named.
 */
public final class CsvRows {
    public static final int MAX_NAME_CHARS = 1024;

    /** For tables that are held whole, such as a cabling plan. */
    public static final int MAX_SMALL_TABLE_MIB = 64;

    private static final int MAX_ROW_CHARS = 1 << 16;
    private static final int PADDING_SEARCH_BYTES = 1 << 16;

    /** A spreadsheet may save all of its 2^20 rows. */
    private static final int MAX_EMPTY_ROWS = 1 << 21;

    private final List<String> required;
    private final List<String> columns;
    private final Ending text;
    private final Cells cells = new Cells();
    private final Iterator<Cells> records;
    private final long linesAbove;
    private CsvHeader header;
    private int[] positions = {};
    private int lastRequired;
    private List<String> commentStarts = List.of("#");

    /** The columns are numbered from 0, the required ones first. */
    public CsvRows(InputFile input, CsvHeader header, List<String> required, List<String> optional) throws IOException {
        this.required = required;
        this.columns = Stream.concat(required.stream(), optional.stream()).toList();
        this.header = header;
        this.linesAbove = header.line();
        follow(header);
        // The parser that takes a space before a quote is half as fast.
        boolean padsQuotes = input.headText(PADDING_SEARCH_BYTES).contains(" \"");
        BufferedReader lines = new BufferedReader(input.text());
        for (long i = 0; i < linesAbove; i++) {
            lines.readLine();
        }
        this.text = new Ending(lines);
        this.records = CsvReader.builder()
                .fieldSeparator(header.separator())
                .commentStrategy(CommentStrategy.READ)
                .skipEmptyLines(false)
                .trimWhitespacesAroundQuotes(padsQuotes)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(MAX_ROW_CHARS)
                .build(cells, text)
                .iterator();
    }

    /** Finds the header, which must have the required columns. */
    public static CsvRows open(InputFile input, List<String> required, List<String> optional) throws IOException {
        CsvHeader header = CsvHeader.find(input, required);
        if (header == null) {
            throw CsvHeader.notFound(input, "expected the header " + String.join(",", required));
        }
        return new CsvRows(input, header, required, optional);
    }

    /** Also passes over the rows that begin so, as it does comments. */
    public CsvRows skipping(String start) {
        commentStarts = List.of("#", start);
        return this;
    }

    /** Moves to the next row, if there is one. */
    public boolean next() {
        for (int passed = 0; read(); passed++) {
            if (passed == MAX_EMPTY_ROWS) {
                throw error("follows more than the limit of " + MAX_EMPTY_ROWS + " rows without data; remove them");
            }
            if (cells.blank || isComment() || (!cells.hasNumber && takeRepeatedHeader())) {
                continue;
            }
            if (cells.count <= lastRequired
                    || cells.lastFilled >= header.labels().size()) {
                throw error(
                        mayBeCut()
                                ? "the file ends in the middle of a row; copy it again"
                                : "the row has " + cells.count + " cells, and the header "
                                        + header.labels().size()
                                        + (cells.count <= lastRequired
                                                ? ""
                                                : "; quote a cell that holds " + Text.quote(header.separator())));
            }
            return true;
        }
        return false;
    }

    /**
     * A cell without the space around it; empty for an optional column that is not there. It is the same object as in
     * the row above where the text is the same.
     */
    public String cell(int column) {
        return cellAt(positions[column]);
    }

    /** A cell by its place in the file's header. */
    public String cellAt(int position) {
        return position < 0 || position >= cells.count ? "" : cells.texts[position];
    }

    /** A cell that must hold a name, without the apostrophe that {@link CsvOutput} put before it. */
    public String name(int column) {
        String name = cell(column);
        if (name.isEmpty()) {
            throw error("the " + columns.get(column) + " is empty; fill it in, or remove the row");
        }
        if (name.length() > MAX_NAME_CHARS) {
            throw error(
                    "the " + columns.get(column) + " is longer than the limit of " + MAX_NAME_CHARS + " characters");
        }
        if (name.indexOf(InputFile.UNDECODED) >= 0) {
            throw error(
                    "the " + columns.get(column) + " " + Text.quote(name) + " is not UTF-8; save the file as UTF-8");
        }
        return CsvOutput.unguard(name);
    }

    /** The header that this row is under. */
    public CsvHeader header() {
        return header;
    }

    public long line() {
        return cells.line + linesAbove;
    }

    /** Whether this row ran into the end of the file, with no line end. */
    public boolean mayBeCut() {
        return text.ended && text.last != '\n' && text.last != '\r';
    }

    /** Whether the row's last cell is known to be whole, or is of no use. */
    public boolean endsSafely() {
        return (text.last == '"' && cells.endsQuoted) || cells.count - 1 > lastRequired;
    }

    public boolean endsWith(int column) {
        return positions[column] == cells.count - 1;
    }

    public BadInputException error(String problem) {
        return BadInputException.at(header.file(), line(), problem);
    }

    private boolean isComment() {
        for (int i = 0; i < commentStarts.size(); i++) {
            if (cells.texts[0].startsWith(commentStarts.get(i))) {
                return true;
            }
        }
        return false;
    }

    private void follow(CsvHeader next) {
        next.require(required);
        header = next;
        positions = columns.stream().mapToInt(next::position).toArray();
        lastRequired = Arrays.stream(positions, 0, required.size()).max().orElseThrow();
    }

    private boolean read() {
        try {
            if (!records.hasNext()) {
                return false;
            }
            records.next();
            return true;
        } catch (CsvParseException e) {
            if (e.getCause() instanceof BadInputException known) {
                throw known;
            }
            throw strayQuote();
        }
    }

    private BadInputException strayQuote() {
        return error("the row has a stray quote, or is longer than " + MAX_ROW_CHARS + " characters");
    }

    private boolean takeRepeatedHeader() {
        String first = required.get(0);
        for (int i = 0; i < cells.count; i++) {
            if (first.equalsIgnoreCase(cells.texts[i])) {
                CsvHeader later = header.repeatedBy(List.of(Arrays.copyOf(cells.texts, cells.count)), line(), required);
                if (later != null) {
                    follow(later);
                }
                return later != null;
            }
        }
        return false;
    }

    /** Takes a row from the parser, and makes no new string for a cell that repeats the one above it. */
    private final class Cells extends AbstractBaseCsvCallbackHandler<Cells> {
        final String[] words = Collections.nCopies(1024, "").toArray(String[]::new);
        String[] texts = {""};
        long line;
        int count;
        int lastFilled;
        int chars;
        boolean blank;
        boolean hasNumber;
        boolean endsQuoted;

        @Override
        protected void handleBegin(long startingLine) {
            line = startingLine;
            count = 0;
            lastFilled = -1;
            chars = 0;
            blank = true;
            hasNumber = false;
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
            chars += length + 1;
            if (chars > MAX_ROW_CHARS || (quoted && holdsAnotherRow(buffer, offset, length))) {
                throw strayQuote();
            }
            int from = offset;
            int to = offset + length;
            while (from < to && isSpace(buffer[from])) {
                from++;
            }
            while (from < to && isSpace(buffer[to - 1])) {
                to--;
            }
            for (int i = from; blank && i < to; i++) {
                blank = !Character.isLetterOrDigit(buffer[i]);
            }
            hasNumber |= from < to && buffer[from] >= '0' && buffer[from] <= '9';
            count = index + 1;
            lastFilled = from < to ? index : lastFilled;
            endsQuoted = quoted && from < to;
            if (index == texts.length) {
                texts = Arrays.copyOf(texts, 2 * index);
                Arrays.fill(texts, index, texts.length, "");
            }
            if (!holds(texts[index], buffer, from, to)) {
                texts[index] = text(buffer, from, to);
            }
        }

        @Override
        protected Cells buildRecord() {
            return this;
        }

        /** Names of ports and metrics come round again and again. To reuse their strings saves hashing them anew. */
        private String text(char[] buffer, int from, int to) {
            if (to - from < 2 || buffer[from] <= '9') {
                return composed(buffer, from, to);
            }
            int slot = (((to - from) * 31 + buffer[from]) * 961 + buffer[to - 2] * 31 + buffer[to - 1])
                    & (words.length - 1);
            if (!holds(words[slot], buffer, from, to)) {
                words[slot] = composed(buffer, from, to);
            }
            return words[slot];
        }

        /** A note may run over several lines. A quote that was never closed takes in the rows below it. */
        private boolean holdsAnotherRow(char[] buffer, int offset, int length) {
            int separators = -1;
            for (int i = offset; i < offset + length && separators < lastRequired; i++) {
                if (buffer[i] == '\n' || buffer[i] == '\r') {
                    separators = 0;
                } else if (separators >= 0 && buffer[i] == header.separator().charAt(0)) {
                    separators++;
                }
            }
            return separators >= lastRequired;
        }
    }

    private static boolean isSpace(char c) {
        return c <= ' '
                ? Character.isWhitespace(c) || c == 0 || c == 0x1a
                : c >= '\u00a0' && (Character.isSpaceChar(c) || c == '\u200b' || c == '\uFEFF');
    }

    /** An accent that macOS stores apart from its letter is joined to it. */
    private static String composed(char[] buffer, int from, int to) {
        int bits = 0;
        for (int i = from; i < to; i++) {
            bits |= buffer[i];
        }
        String text = new String(buffer, from, to - from);
        return bits < 0x100 ? text : Normalizer.normalize(text, Normalizer.Form.NFC);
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
