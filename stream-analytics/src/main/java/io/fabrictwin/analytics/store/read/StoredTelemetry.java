package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.RowStream;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.SettingsRows;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A range of the store as a stream that the twin can replay. It is widened to whole windows, and ends at the last tick.
 * It is read ten minutes at a time, which the server sorts, so memory holds the facts and one frame.
 */
final class StoredTelemetry implements TelemetrySource {
    private final ClickHouse server;
    private final Scope scope;
    private final Tick lastTick;
    private final long startNs;
    private final long endNs;
    private final Deque<Long> cutsNs;
    private final EarlierFacts facts;
    /** The last tick of each collector that has not ended. */
    private final Map<String, Tick> running = new TreeMap<>();

    private final Deque<Telemetry> ready = new ArrayDeque<>();
    private @Nullable StoredChunk chunk;
    private long reachedNs;

    private StoredTelemetry(ClickHouse server, Scope scope, long startNs, Tick lastTick) {
        this.server = server;
        this.scope = scope;
        this.startNs = startNs;
        this.lastTick = lastTick;
        endNs = lastTick.arrivalNs();
        reachedNs = startNs;
        cutsNs = new ArrayDeque<>(server.list(
                row -> row.getLong(1) * 1_000_000_000L,
                "SELECT DISTINCT toUnixTimestamp(toStartOfTenMinutes(arrival)) AS slot FROM ticks_data"
                        + " WHERE ? AND toStartOfTenMinutes(arrival) > ? AND arrival <= ? ORDER BY slot",
                scope,
                new Sql.Time(startNs),
                new Sql.Time(endNs)));
        cutsNs.add(endNs + 1);
        facts = EarlierFacts.before(server, scope, startNs);
    }

    static TelemetrySource open(ClickHouse server, Scope scope, TimeRange range) {
        Tick first = edge(server, scope, range, "ASC");
        Tick last = edge(server, scope, range, "DESC");
        if (first == null || last == null) {
            throw new BadInputException("the store holds no readings of run " + Text.quote(scope.run()) + " of fabric "
                    + Text.quote(scope.fabric())
                    + " in that range: they may have expired; 'fabric-twin status' shows the data's age");
        }
        long startNs = Math.max(range.fromNs(), first.arrivalNs() - first.windowNs());
        return new StoredTelemetry(server, scope, startNs / first.windowNs() * first.windowNs(), last);
    }

    static TelemetrySource openToTheEnd(ClickHouse server, Scope scope, long fromNs) {
        Tick last = Objects.requireNonNull(edge(server, scope, TimeRange.ALL, "DESC"));
        long firstNs = Objects.requireNonNull(edge(server, scope, TimeRange.ALL, "ASC"))
                .arrivalNs();
        return new StoredTelemetry(
                server,
                scope,
                Math.max(fromNs, firstNs),
                last.type() == Tick.Type.END
                        ? last
                        : new Tick(
                                last.collector(),
                                last.arrivalNs() + last.windowNs() - 1,
                                last.windowNs(),
                                Tick.Type.END));
    }

    private static @Nullable Tick edge(ClickHouse server, Scope scope, TimeRange range, String order) {
        try (RowStream rows = server.rows(
                "SELECT " + StoredChunk.TICK_COLUMNS + " FROM ticks_data WHERE ? AND arrival >= ? AND arrival <= ?"
                        + " ORDER BY arrival " + order + ", type = 'end' DESC LIMIT 1",
                scope,
                new Sql.Time(range.fromNs()),
                new Sql.Time(range.toNs()))) {
            return rows.hasRow() ? StoredChunk.readTick(rows) : null;
        } catch (IOException e) {
            throw server.failure(e);
        }
    }

    @Override
    public @Nullable Telemetry next() {
        try {
            while (ready.isEmpty() && (chunk != null || !cutsNs.isEmpty())) {
                advance();
            }
            return ready.poll();
        } catch (IOException e) {
            throw server.failure(e);
        }
    }

    private void advance() throws IOException {
        if (chunk == null) {
            long toNs = cutsNs.remove();
            chunk = new StoredChunk(server, scope, reachedNs, toNs);
            reachedNs = toNs;
        }
        Telemetry record = chunk.next();
        if (record != null) {
            accept(record);
            return;
        }
        chunk.close();
        chunk = null;
        if (cutsNs.isEmpty()) {
            running.values()
                    .forEach(tick -> ready.add(new Tick(tick.collector(), endNs, tick.windowNs(), Tick.Type.END)));
        }
    }

    private void accept(Telemetry record) {
        if (record instanceof Tick tick) {
            if (tick.type() == Tick.Type.END) {
                running.remove(tick.collector());
            } else {
                running.put(tick.collector(), tick);
            }
            ready.add(tick);
        } else if (record.arrivalNs() < endNs || lastTick.type() == Tick.Type.END) {
            // A host's files may be added to a run afterwards, and end no window.
            boolean ofHost = record instanceof Frame frame && frame.isOfHost();
            if (!ofHost && !running.containsKey(record.collector())) {
                // Its own first tick lies before the range.
                accept(Tick.regular(record.collector(), record.arrivalNs(), lastTick.windowNs()));
            }
            if (record instanceof Frame frame) {
                facts.precede(frame, ready::add);
            }
            ready.add(record);
        }
    }

    @Override
    public @Nullable FabricSettings settings() {
        return SettingsRows.read(server, scope);
    }

    @Override
    public double progress() {
        long atNs = running.values().stream().mapToLong(Tick::arrivalNs).max().orElse(reachedNs);
        return Math.min(1, (double) (atNs - startNs) / Math.max(1, endNs - startNs));
    }

    @Override
    public void close() throws IOException {
        cutsNs.clear();
        if (chunk != null) {
            chunk.close();
            chunk = null;
        }
    }
}
