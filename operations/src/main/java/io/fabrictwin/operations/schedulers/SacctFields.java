package io.fabrictwin.operations.schedulers;

import io.fabrictwin.formats.csv.CsvHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts sacct's rows into fields. sacct escapes nothing, so a job's name, its command line or a list of hosts may hold
 * the separator. The fields whose form is known, such as times, then show where the others begin and end.
 */
final class SacctFields {
    static final int MAX_PIECES = 1024;

    private static final Pattern FREE_TEXT = Pattern.compile(
            "jobname|submitline|workdir|constraints|extra|container|std(in|out|err)|flags|licenses|.*(comment|[tg]res).*");
    private static final Pattern ID = Pattern.compile("\\d[\\w\\[\\]%,+.:-]*");
    private static final Pattern TIME =
            Pattern.compile("(?i)|unknown|none|n/a|\\d{9,10}|.{0,20}\\d{1,4}.\\d\\d?:\\d\\d.{0,24}");
    private static final Pattern HOSTS = Pattern.compile("(?i)none assigned|[\\w\\[\\],.-]*");
    private static final Pattern STATE = Pattern.compile("[A-Za-z_]*(?: by \\d+)?\\+?");
    private static final Pattern RESOURCE = Pattern.compile("|[^=]+=.*");
    private static final Pattern ANY = Pattern.compile("(?s).*");

    /**
     * What one column's field may be.
     *
     * @param spans whether it may be several pieces, each of this form
     * @param needed whether a row is left out when its bounds are in doubt
     */
    private record Column(Pattern form, boolean spans, boolean needed) {}

    private final CsvHeader header;
    private final List<String> keys;
    private final Pattern separator;
    private final List<Column> usual;

    /** For a row that fits in no other way: a column that we do not know may hold the separator too. */
    private final List<Column> lenient;

    SacctFields(CsvHeader header) {
        this.header = header;
        this.keys = header.keys();
        // A comma between a range's brackets parts no fields.
        this.separator = Pattern.compile(
                header.separator().equals(",") ? ",(?![\\d,%-]{1,4096}+])" : Pattern.quote(header.separator()));
        this.usual = keys.stream().map(key -> column(key, false)).toList();
        this.lenient = keys.stream().map(key -> column(key, true)).toList();
    }

    int count() {
        return keys.size();
    }

    /** The text between the separators. */
    List<String> pieces(String row) {
        return List.of(separator.split(row, MAX_PIECES + 1));
    }

    /** Whether a line can be the start of a row, rather than the rest of a field that holds a line break. */
    boolean mayBeginRow(String line) {
        String first = pieces(line).get(0).replace("\"", "").strip();
        return line.contains(header.separator())
                && usual.get(0).form().matcher(first).matches();
    }

    /** Whether a line that begins no row may be the rest of the row above it. */
    boolean endsInFreeText() {
        return usual.get(count() - 1).spans() && usual.get(count() - 1).form().equals(ANY);
    }

    /** A field for each column; null where the row has too few, or can be cut in ways that differ. */
    @Nullable
    List<String> cut(String row) {
        if (row.indexOf('"') >= 0) {
            // A file that went through a spreadsheet has quotes. In sacct's own, a quote is a part of some text.
            List<String> unquoted = header.split(row);
            if (unquoted.size() == count()) {
                return unquoted;
            }
        }
        List<String> pieces = pieces(row);
        if (pieces.size() == count()) {
            return pieces.stream().map(String::strip).toList();
        }
        if (pieces.size() < count() || pieces.size() > MAX_PIECES) {
            return null;
        }
        List<String> fields = align(pieces, usual);
        return fields != null ? fields : align(pieces, lenient);
    }

    private Column column(String key, boolean unknownSpans) {
        return switch (key) {
            case "jobid", "jobidraw" -> new Column(ID, false, true);
            case "start", "end" -> new Column(TIME, false, true);
            case "submit", "eligible" -> new Column(TIME, false, false);
            case "nodelist" -> new Column(HOSTS, header.separator().equals(","), true);
            case "state" -> new Column(STATE, false, false);
            case "user", "" -> new Column(ANY, false, false);
            case "alloctres", "reqtres" -> new Column(RESOURCE, true, false);
            default -> new Column(ANY, unknownSpans || FREE_TEXT.matcher(key).matches(), false);
        };
    }

    /** Cuts with each field as short as it can be, and as long. The needed fields must come out the same. */
    private @Nullable List<String> align(List<String> pieces, List<Column> columns) {
        // fits[c][p]: the columns from c on can take exactly the pieces from p on.
        boolean[][] fits = new boolean[count() + 1][pieces.size() + 1];
        fits[count()][pieces.size()] = true;
        for (int c = count() - 1; c >= 0; c--) {
            Column column = columns.get(c);
            for (int p = pieces.size() - 1; p >= 0; p--) {
                fits[c][p] = (fits[c + 1][p + 1] || (column.spans() && fits[c][p + 1]))
                        && column.form().matcher(pieces.get(p).strip()).matches();
            }
        }
        if (!fits[0][0]) {
            return null;
        }
        List<String> shortest = fields(pieces, columns, fits, false);
        List<String> longest = fields(pieces, columns, fits, true);
        return IntStream.range(0, count())
                        .allMatch(
                                c -> !columns.get(c).needed() || shortest.get(c).equals(longest.get(c)))
                ? shortest
                : null;
    }

    private List<String> fields(List<String> pieces, List<Column> columns, boolean[][] fits, boolean longest) {
        List<String> fields = new ArrayList<>();
        for (int c = 0, from = 0; c < count(); c++) {
            int to = from + 1;
            while (columns.get(c).spans() && fits[c][to] && (longest || !fits[c + 1][to])) {
                to++;
            }
            fields.add(String.join(header.separator(), pieces.subList(from, to)).strip());
            from = to;
        }
        return fields;
    }
}
