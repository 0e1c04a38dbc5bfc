package io.fabrictwin.schemas.table;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.io.Flushable;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;

/**
 * Writes frames as a sample table, with the devices' own times. Text that a spreadsheet would run as a formula gets a
 * leading apostrophe, which the reader takes off; control characters are escaped. Flush it at the end.
 */
public final class SampleTableWriter implements Flushable {
    private static final String GUARDED = "=+-@";
    /** Whole seconds keep their milliseconds, so that most tables sort as text. */
    private static final DateTimeFormatter MILLISECONDS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private final CsvWriter csv;
    private long timeNs = Long.MIN_VALUE;
    private String time = "";

    /** Writes the header. The caller closes {@code out}. */
    public SampleTableWriter(Writer out) {
        csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
        csv.writeRecord(Header.COLUMNS);
    }

    public void write(Frame frame) {
        String device = guard(frame.device());
        for (Readings table : frame.tables()) {
            List<Metric> metrics = Metric.ALL.stream().filter(table::has).toList();
            for (int row = 0; row < table.rows(); row++) {
                String name = guard(table.name(row));
                for (Metric metric : metrics) {
                    if (table.has(row, metric)) {
                        String value = table.format(row, metric);
                        csv.writeRecord(
                                time(table.timeNs(row)),
                                device,
                                table.kind().label(),
                                name,
                                metric.label(),
                                metric.type() == Metric.Type.TEXT ? guard(value) : value);
                    }
                }
            }
        }
    }

    @Override
    public void flush() throws IOException {
        csv.flush();
    }

    private String time(long ns) {
        if (ns != timeNs) {
            Instant instant = Instant.EPOCH.plusNanos(ns);
            time = ns % 1_000_000 == 0 ? MILLISECONDS.format(instant) : instant.toString();
            timeNs = ns;
        }
        return time;
    }

    private static String guard(String text) {
        String printable = Text.printable(text);
        return looksLikeFormula(printable) ? "'" + printable : printable;
    }

    static String unguard(String text) {
        return text.charAt(0) == '\'' && looksLikeFormula(text) ? text.substring(1) : text;
    }

    private static boolean looksLikeFormula(String text) {
        int at = 0;
        while (at < text.length() && text.charAt(at) == '\'') {
            at++;
        }
        return at < text.length() && GUARDED.indexOf(text.charAt(at)) >= 0;
    }
}
