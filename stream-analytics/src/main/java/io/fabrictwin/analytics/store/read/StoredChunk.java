package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.RowStream;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.schema.StatusRows;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The ticks, frames and statuses that arrived in {@code [fromNs, toNs)}, merged from their tables in order of arrival. */
final class StoredChunk implements Closeable {
    static final String TICK_COLUMNS = "collector, arrival, window_ns, type";

    private static final Comparator<Telemetry> ORDER =
            Comparator.comparingLong(Telemetry::arrivalNs).thenComparingInt(StoredChunk::rank);

    /** Gives null at its end. */
    private interface Cursor {
        @Nullable
        Telemetry next() throws IOException;
    }

    private record Head(Telemetry record, Cursor cursor) {}

    private final List<RowStream> streams = new ArrayList<>();
    private final PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::record, ORDER));

    StoredChunk(ClickHouse server, Scope scope, long fromNs, long toNs) throws IOException {
        String where = " WHERE ? AND arrival >= ? AND arrival < ? ORDER BY arrival, ";
        Object[] range = {scope, new Sql.Time(fromNs), new Sql.Time(toNs)};
        try {
            RowStream ticks = open(
                    server,
                    range,
                    "SELECT " + TICK_COLUMNS + " FROM ticks" + where
                            + "indexOf(['timeout', 'regular', 'end'], type), collector");
            pull(() -> ticks.hasRow() ? readTick(ticks) : null);
            RowStream statuses = open(
                    server,
                    range,
                    "SELECT " + String.join(", ", StatusRows.COLUMNS) + " FROM target_statuses" + where
                            + "collector, device, protocol, state = 'removed'");
            pull(() -> statuses.hasRow() ? StatusRows.read(statuses) : null);
            Map<Kind, RowStream> readings = new EnumMap<>(Kind.class);
            for (Kind kind : Kind.values()) {
                readings.put(kind, open(server, range, StoredFrames.select(kind) + where + StoredFrames.ORDER));
            }
            pull(new StoredFrames(readings)::next);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    static Tick readTick(RowStream in) throws IOException {
        return new Tick(
                in.text(), in.int64(), in.int64(), Tick.Type.valueOf(in.text().toUpperCase(Locale.ROOT)));
    }

    /** Within one instant: a tick opens the window that the instant's records belong to, and an end follows them. */
    private static int rank(Telemetry record) {
        if (record instanceof Tick tick) {
            return tick.type() == Tick.Type.END ? 3 : 0;
        }
        return record instanceof Frame ? 1 : 2;
    }

    @Nullable
    Telemetry next() throws IOException {
        Head head = heads.poll();
        if (head == null) {
            return null;
        }
        pull(head.cursor());
        return head.record();
    }

    private RowStream open(ClickHouse server, Object[] range, String sql) {
        RowStream stream = server.rows(sql, range);
        streams.add(stream);
        return stream;
    }

    private void pull(Cursor cursor) throws IOException {
        Telemetry record = cursor.next();
        if (record != null) {
            heads.add(new Head(record, cursor));
        }
    }

    @Override
    public void close() throws IOException {
        for (RowStream stream : streams) {
            stream.close();
        }
    }
}
