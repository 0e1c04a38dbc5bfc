package io.fabrictwin.formats.table;

import de.siegmar.fastcsv.writer.CsvWriter;
import io.fabrictwin.formats.csv.CsvOutput;
import io.fabrictwin.schemas.catalogue.Metric;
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

/** Writes frames as a sample table, with the devices' own times. Flush it at the end. */
public final class SampleTableWriter implements Flushable {

    /** Whole seconds keep their milliseconds, so that most tables sort as text. */
    private static final DateTimeFormatter MILLISECONDS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private final CsvWriter csv;
    private long timeNs = Long.MIN_VALUE;
    private String time = "";

    /** Writes the header. The caller closes {@code out}. */
    public SampleTableWriter(Writer out) {
        csv = CsvOutput.writer(out);
        csv.writeRecord(TableRows.COLUMNS);
    }

    public void write(Frame frame) {
        String device = CsvOutput.guard(frame.device());
        for (Readings table : frame.tables()) {
            List<Metric> metrics = Metric.ALL.stream().filter(table::has).toList();
            for (int row = 0; row < table.rows(); row++) {
                String name = CsvOutput.guard(table.name(row));
                for (Metric metric : metrics) {
                    if (table.has(row, metric)) {
                        String value = table.format(row, metric);
                        csv.writeRecord(
                                time(table.timeNs(row)),
                                device,
                                table.kind().label(),
                                name,
                                metric.label(),
                                metric.type() == Metric.Type.TEXT ? CsvOutput.guard(value) : value);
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
}
