package io.fabrictwin.analytics.store.write;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.ColumnBlock;
import io.fabrictwin.analytics.store.client.PendingRows;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.analytics.store.schema.SettingsRows;
import io.fabrictwin.analytics.store.schema.StatusRows;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.Arrays;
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
    /** Each insert has a fixed cost, and its part must later be merged, so a backlog goes in batches as large as the heap allows. */
    private static final long FULL_BYTES =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final ClickHouse server;

    private final List<ReadingRows> readings;
    private final FactRows facts = new FactRows();
    private final PendingRows ticks = PendingRows.of("ticks", Stream.of("collector", "arrival", "window_ns", "type"));
    private final PendingRows statuses = PendingRows.of("target_statuses", StatusRows.COLUMNS.stream());
    private final PendingRows settings = SettingsRows.pending();
    private final ResultRows results;

    private final Set<Rollups.Period> touched = new HashSet<>();

    public BatchWriter(ClickHouse server, Schema schema, EarlierRows earlier) {
        this.server = server;
        readings = Arrays.stream(Kind.values())
                .map(kind -> new ReadingRows(kind, schema))
                .toList();
        results = new ResultRows(schema, earlier);
    }

    public void add(Scope scope, Telemetry telemetry) {
        if (telemetry instanceof Frame frame) {
            for (Readings table : frame.tables()) {
                readings.get(table.kind().id()).add(scope, frame, table);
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
     * Takes encoded {@link Results}, and returns them without their links, ports and VOQs.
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
        return Stream.concat(readings.stream().map(ReadingRows::block), results.blocks().stream())
                                .mapToLong(ColumnBlock::size)
                                .sum()
                        + facts.pending().rows().size()
                        + statuses.rows().size()
                >= FULL_BYTES;
    }

    /**
     * Returns once the server holds all that was added.
     *
     * @throws UnavailableException where it does not; what is left is kept for the next call
     */
    public void flush() {
        // Ticks and the fabric's windows tell readers how far the data goes, so each follows the rows that it closes.
        settings.insertInto(server);
        facts.pending().insertInto(server);
        readings.forEach(kind -> kind.block().insertInto(server));
        statuses.insertInto(server);
        ticks.insertInto(server);
        results.blocks().forEach(block -> block.insertInto(server));
        Rollups.mark(server, touched);
        touched.clear();
    }
}
