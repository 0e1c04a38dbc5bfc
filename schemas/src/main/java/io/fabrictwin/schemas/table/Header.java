package io.fabrictwin.schemas.table;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's header row.
 *
 * @param line counted from 1; lines above it are a title
 * @param labels every column's label in lower case, in the file's order
 */
record Header(int line, char separator, List<String> labels) {
    static final List<String> COLUMNS = List.of("time", "device", "kind", "name", "metric", "value");

    private static final int MAX_LINE = 50;

    /** The first line that names most of the columns, or null. */
    static @Nullable Header find(String head) {
        List<String> lines = head.lines().limit(MAX_LINE).toList();
        for (int i = 0; i < lines.size(); i++) {
            for (char separator : new char[] {',', ';', '\t', '|'}) {
                List<String> labels = Arrays.stream(lines.get(i).split(Pattern.quote("" + separator), -1))
                        .map(Header::label)
                        .toList();
                if (COLUMNS.stream().filter(labels::contains).count() >= 4) {
                    return new Header(i + 1, separator, labels);
                }
            }
        }
        return null;
    }

    static String label(String cell) {
        return cell.replaceAll("[\"\uFEFF\u00a0\u200b]", "").strip().toLowerCase(Locale.ROOT);
    }

    /** Where each of {@link #COLUMNS} stands. */
    int[] positions(String file) {
        for (String column : COLUMNS) {
            if (!labels.contains(column)) {
                List<String> others = labels.stream()
                        .filter(label -> !label.isEmpty() && !COLUMNS.contains(label))
                        .toList();
                throw BadInputException.at(
                        file, line, "the header has no column '" + column + "'" + Nearest.hint(column, others, 1));
            }
            if (labels.indexOf(column) != labels.lastIndexOf(column)) {
                throw BadInputException.at(file, line, "the header has two columns '" + column + "'; remove one");
            }
        }
        return COLUMNS.stream().mapToInt(labels::indexOf).toArray();
    }
}
