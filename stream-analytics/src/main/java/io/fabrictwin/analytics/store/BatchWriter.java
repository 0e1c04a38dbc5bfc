package io.fabrictwin.analytics.store;

import com.google.protobuf.Message;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gathers telemetry and results, and inserts them in bulk.
 *
 * <p>Storing a record again changes nothing, in whatever batch it comes. So a consumer that commits its offsets only
 * after {@link #flush} has returned stores each record exactly once. Not thread-safe.
 *
 * <p>A writer remembers the facts that it has stored. Take a new one whenever another writer may have had its devices.
 */
public final class BatchWriter {
    private static final int FULL_BYTES = 32 << 20;

    private final ClickHouse server;
    private final List<PendingRows> all = new ArrayList<>();
    private final List<ReadingRows> readings =
            Arrays.stream(Kind.values()).map(ReadingRows::new).toList();
    private final FactRows facts = new FactRows();
    private final PendingRows ticks = PendingRows.of("ticks", Stream.of("collector", "arrival", "window_ns", "type"));
    private final PendingRows statuses = PendingRows.of("target_statuses", StatusRows.COLUMNS.stream());
    private final PendingRows settings = SettingsRows.pending();
    private final List<ResultRows> results = new ArrayList<>();
    private final Set<Rollups.Period> touched = new HashSet<>();
    private final RowBuffer shared = new RowBuffer();

    private record ResultRows(ResultTable table, MessageColumns columns, PendingRows pending) {}

    BatchWriter(ClickHouse server, Schema schema) {
        this.server = server;
        for (ResultTable table : ResultTable.values()) {
            MessageColumns columns = schema.columns(table);
            Stream<String> window = table.isWindowed() ? Stream.of("time", "window_ns") : Stream.empty();
            results.add(new ResultRows(
                    table, columns, PendingRows.of(table.view(), Stream.concat(window, columns.names().stream()))));
        }
        // Ticks and the fabric's windows tell readers how far the data goes, so each follows the rows that it closes.
        all.add(settings);
        all.add(facts.pending());
        readings.forEach(kind -> all.add(kind.pending()));
        all.add(statuses);
        all.add(ticks);
        results.stream()
                .sorted(Comparator.comparing(rows -> rows.table() == ResultTable.FABRIC))
                .forEach(rows -> all.add(rows.pending()));
    }

    public void add(Scope scope, Telemetry telemetry) {
        if (telemetry instanceof Frame frame) {
            shared.clear()
                    .scope(scope)
                    .text(frame.collector())
                    .text(frame.device())
                    .int64(frame.arrivalNs());
            for (Readings table : frame.tables()) {
                readings.get(table.kind().id()).add(shared, frame.arrivalNs(), table);
            }
            facts.add(scope, frame);
        } else if (telemetry instanceof Tick tick) {
            ticks.rows()
                    .scope(scope)
                    .text(tick.collector())
                    .int64(tick.arrivalNs())
                    .int64(tick.windowNs())
                    .text(tick.type().name().toLowerCase(Locale.ROOT));
        } else {
            StatusRows.write((TargetStatus) telemetry, statuses.rows().scope(scope));
        }
    }

    /** Keeps what the twin is told of the run's fabric, but for its cabling plan. */
    public void add(Scope scope, FabricSettings told) {
        SettingsRows.write(told, settings.rows().scope(scope));
    }

    public void add(Results window) {
        Scope scope = new Scope(window.getFabric(), window.getRun());
        shared.clear().scope(scope).int64(window.getWindowEndNs()).int64(window.getWindowNs());
        for (ResultRows table : results) {
            RowBuffer out = table.pending().rows();
            for (Message row : table.table().rows(window)) {
                table.columns().write(row, table.table().isWindowed() ? out.append(shared) : out.scope(scope));
            }
        }
        touched.add(Rollups.Period.minuteOf(scope, window.getWindowEndNs()));
    }

    /** Whether it is time to flush, for the sake of memory. */
    public boolean isFull() {
        int bytes = 0;
        for (PendingRows pending : all) {
            bytes += pending.rows().size();
        }
        return bytes >= FULL_BYTES;
    }

    /**
     * Returns once the server holds all that was added.
     *
     * @throws UnavailableException where it does not; what is left is kept for the next call
     */
    public void flush() {
        all.forEach(pending -> pending.insertInto(server));
        Rollups.mark(server, touched);
        touched.clear();
    }
}
