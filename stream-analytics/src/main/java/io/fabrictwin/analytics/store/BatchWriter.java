package io.fabrictwin.analytics.store;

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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    private final ResultRows results;
    private final Map<String, NativeBlock> blocks = new HashMap<>();
    private final Set<Rollups.Period> touched = new HashSet<>();
    private final RowBuffer shared = new RowBuffer();

    BatchWriter(ClickHouse server, Schema schema) {
        this.server = server;
        results = new ResultRows(schema);
        // Ticks and the fabric's windows tell readers how far the data goes, so each follows the rows that it closes.
        all.add(settings);
        all.add(facts.pending());
        readings.forEach(kind -> all.add(kind.pending()));
        all.add(statuses);
        all.add(ticks);
        all.addAll(results.pending());
        Stream.concat(readings.stream().map(ReadingRows::pending), results.pending().stream())
                .forEach(bulk ->
                        blocks.put(bulk.table(), new NativeBlock(bulk.columns(), schema.columns(bulk.table()))));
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
        addResults(window.toByteArray());
    }

    /**
     * Takes encoded {@link Results}, and returns them with no rows but the fabric's overview.
     *
     * @throws io.fabrictwin.schemas.input.BadInputException where they are damaged or of another version; nothing is added then
     */
    public Results addResults(byte[] encoded) {
        Results head = results.add(encoded);
        touched.add(Rollups.Period.minuteOf(new Scope(head.getFabric(), head.getRun()), head.getWindowEndNs()));
        return head;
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
        for (PendingRows pending : all) {
            NativeBlock block = blocks.get(pending.table());
            if (block == null) {
                pending.insertInto(server);
            } else {
                pending.insertInto(server, block);
            }
        }
        Rollups.mark(server, touched);
        touched.clear();
    }
}
