package io.fabrictwin.formats.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import java.io.IOException;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's header row. Columns are found by their letters and digits alone, so {@code Peer Device} is
 * {@code peer_device}.
 *
 * @param line counted from 1; the lines above it are a title
 * @param labels as the file spells them, in its order
 */
public record CsvHeader(String file, long line, String separator, List<String> labels) {
    private static final int HEAD_BYTES = 1 << 15;
    private static final int MAX_LINE = 50;
    private static final List<String> USUAL_SEPARATORS = List.of(",", ";", "\t", "|");

    /** What follows the first word, which finds a separator of the user's own choice. */
    private static final Pattern OTHER_SEPARATOR = Pattern.compile("\\w([\\p{Punct}&&[^\"#_]]{1,8})");

    private static final Pattern NOT_IN_KEY = Pattern.compile("[^\\p{L}\\p{N}]");

    /** The line near the file's start that names most of the columns, if that is over half of them. Reads nothing. */
    public static @Nullable CsvHeader find(InputFile input, List<String> columns) throws IOException {
        List<String> lines = input.headText(HEAD_BYTES).lines().limit(MAX_LINE).toList();
        CsvHeader best = null;
        long bestCount = columns.size() / 2;
        for (int i = 0; i < lines.size() && bestCount < columns.size(); i++) {
            Stream<String> other =
                    OTHER_SEPARATOR.matcher(lines.get(i)).results().limit(1).map(run -> run.group(1));
            for (String separator :
                    Stream.concat(other, USUAL_SEPARATORS.stream()).toList()) {
                CsvHeader header = new CsvHeader(input.name(), i + 1, separator, split(lines.get(i), separator));
                long count = header.count(columns);
                if (count > bestCount) {
                    best = header;
                    bestCount = count;
                }
            }
        }
        return best;
    }

    /** Why a file has no header: that it is no text at all, or else the given problem. */
    public static BadInputException notFound(InputFile input, String problem) throws IOException {
        String head = input.headText(HEAD_BYTES);
        if (head.isBlank()) {
            return new BadInputException(input.name() + ": is empty");
        }
        return BadInputException.at(
                input.name(),
                1,
                head.indexOf(0) < 0 ? problem : "is not UTF-8 text; if it is a spreadsheet, save it as CSV in UTF-8");
    }

    /** What is left of a label to compare. */
    public static String key(String label) {
        return NOT_IN_KEY
                .matcher(Normalizer.normalize(label, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    /** The cells of one line, or none where its quotes are broken. */
    public List<String> split(String text) {
        return split(text, separator);
    }

    /** The header that a later row is, as where two files were joined; null where it lacks a column. */
    public @Nullable CsvHeader repeatedBy(List<String> cells, long laterLine, List<String> columns) {
        CsvHeader later = new CsvHeader(file, laterLine, separator, cells);
        return later.count(columns) == columns.size() ? later : null;
    }

    /** Where a column stands, or -1. */
    public int position(String column) {
        List<String> keys = keys();
        if (keys.indexOf(key(column)) != keys.lastIndexOf(key(column))) {
            throw error("the header has two columns '" + column + "'; remove one");
        }
        return keys.indexOf(key(column));
    }

    /** Refuses a header that lacks one of the columns. */
    public void require(List<String> columns) {
        for (String column : columns) {
            if (position(column) < 0) {
                List<String> others = labels.stream()
                        .filter(label ->
                                Nearest.distance(column, label) <= Math.max(column.length(), label.length()) / 2 + 1)
                        .filter(label -> !label.isEmpty()
                                && columns.stream().map(CsvHeader::key).noneMatch(key(label)::equals))
                        .toList();
                throw error("the header has no column '" + column + "'" + Nearest.hint(column, others, 1));
            }
        }
    }

    public BadInputException error(String problem) {
        return BadInputException.at(file, line, problem);
    }

    public List<String> keys() {
        return labels.stream().map(CsvHeader::key).toList();
    }

    private long count(List<String> columns) {
        return columns.stream().map(CsvHeader::key).filter(keys()::contains).count();
    }

    private static List<String> split(String text, String separator) {
        try {
            return CsvReader.builder()
                    .fieldSeparator(separator)
                    .trimWhitespacesAroundQuotes(true)
                    .ofSingleCsvRecord(text)
                    .getFields()
                    .stream()
                    .map(String::strip)
                    .toList();
        } catch (CsvParseException e) {
            return List.of();
        }
    }
}
