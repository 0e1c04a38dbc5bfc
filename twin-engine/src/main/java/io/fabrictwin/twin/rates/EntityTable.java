package io.fabrictwin.twin.rates;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A device's ports, links or VOQs as of one window, a row for each. What is not known is NaN, never zero. A row keeps
 * its number until {@link #revision} changes.
 */
public final class EntityTable {
    /** Rows beyond this many are left out, and counted. */
    private static final int MAX_ROWS = 262_144;

    private static final int MAX_PORTS_OR_LINKS = 4096;

    /** A row is stale once it has been left out for this many periods, and for longer than any device takes to refresh. */
    private static final int STALE_PERIODS = 30;

    private static final long STALE_NS = 150_000_000_000L;
    /** Counters and their stamps are not read at one instant, so a rate may pass the line's by this factor. */
    private static final double OVER_LINE_RATE = 2;

    private final Kind kind;
    private final List<Metric> numeric;
    private final @Nullable MetricColumn[] tracks = new MetricColumn[Metric.ALL.size()];
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> rows = new HashMap<>();
    private final Refresh refresh = new Refresh();
    private @Nullable Endpoint[] peers = {};
    private long[] arrivalsNs = {};
    private int revision;
    private boolean repeating;

    private long openedAfterNs;
    private long nowNs;
    private long periodNs;
    private long countedNs;
    private boolean moved;
    private int refusedRows;

    /** By metric: whether some row's level differed from its last reading in this window. */
    private final BitSet changed = new BitSet();

    private final BitSet given = new BitSet();

    /** Whether a counter that has been moving was read. Without one, a still sample is other news, and no repeat. */
    private boolean reread;

    EntityTable(Kind kind) {
        this.kind = kind;
        this.numeric = Metric.of(kind).stream()
                .filter(metric -> metric.type() != Metric.Type.TEXT)
                .toList();
    }

    public int size() {
        return names.size();
    }

    public String name(int row) {
        return names.get(row);
    }

    /** Returns -1 for an unknown name. */
    public int row(String name) {
        return rows.getOrDefault(name, -1);
    }

    /** Changes whenever a row comes or goes, or its peer or speed changes. */
    public int revision() {
        return revision;
    }

    /** The far end that a link last named. */
    public @Nullable Endpoint peer(int row) {
        return peers[row];
    }

    /** Whether the device has ever given this metric for any row. */
    public boolean has(Metric metric) {
        return tracks[metric.id()] != null;
    }

    /** Whether this window brought the metric for any row. */
    public boolean wasGiven(Metric metric) {
        return given.get(metric.id());
    }

    /** Whether this window brought any row a level that differs from the one before. */
    public boolean hasChanged(Metric level) {
        return changed.get(level.id());
    }

    /** Whether any of the row's metrics was read in this window. */
    public boolean isFresh(int row) {
        return arrivalsNs[row] > openedAfterNs;
    }

    public boolean isFresh(int row, Metric metric) {
        MetricColumn track = tracks[metric.id()];
        return track != null && track.isFresh(row);
    }

    /** Whether the device goes on reporting, and has long left this row out. A stale VOQ is forgotten. */
    public boolean isStale(int row) {
        return nowNs - arrivalsNs[row] > Math.max(STALE_NS, STALE_PERIODS * periodNs);
    }

    /** When any of the row's metrics was last read, by the collector's clock. */
    public long arrivalNs(int row) {
        return arrivalsNs[row];
    }

    /** When the metric was last read, by the collector's clock; 0 where it never was. */
    public long arrivalNs(int row, Metric metric) {
        MetricColumn track = tracks[metric.id()];
        return track == null ? 0 : track.arrivalNs(row);
    }

    /** Whether a port or link is not reported as down or isolated. */
    public boolean isLive(int row) {
        return level(row, Metric.UP) != 0 && level(row, Metric.ISOLATED) != 1;
    }

    /** The last reading of a level, flag or fact, however old. */
    public double level(int row, Metric metric) {
        MetricColumn track = tracks[metric.id()];
        return track == null ? Double.NaN : track.value(row);
    }

    /** The highest reading of a level in this window. */
    public double highest(int row, Metric metric) {
        MetricColumn track = tracks[metric.id()];
        return track != null && track.isFresh(row) ? track.amount(row) : Double.NaN;
    }

    /** How often a port or link was seen to go from up to down in this window. */
    public int timesSeenFalling(int row) {
        MetricColumn track = tracks[Metric.UP.id()];
        return track == null ? 0 : (int) track.amount(row);
    }

    /** How far a counter rose. NaN where this window brought no news of it: no sample, no refresh, or a reset. */
    public double delta(int row, Metric metric) {
        MetricColumn track = tracks[metric.id()];
        return track != null && !repeating && track.hasDelta(row) ? track.amount(row) : Double.NaN;
    }

    /** The time that the {@link #delta} took, by the device's clock. */
    public double seconds(int row, Metric metric) {
        MetricColumn track = tracks[metric.id()];
        return track != null && !repeating && track.hasDelta(row) ? track.elapsedNs(row) / 1e9 : Double.NaN;
    }

    /** A counter's latest rise per second, which holds through a few windows that bring no news of it. */
    public double rate(int row, Metric metric) {
        MetricColumn track = tracks[metric.id()];
        return track == null ? Double.NaN : track.rate(row, nowNs, periodNs);
    }

    /** Whether a counter began anew in this window. */
    public boolean wasReset(int row, Metric metric) {
        MetricColumn track = tracks[metric.id()];
        return track != null && track.wasReset(row);
    }

    /** The time between the device's refreshes of these counters, or 0 where every sample is new. */
    public long refreshNs() {
        return refresh.intervalNs();
    }

    /** Where this window passed the limit, gives it in words, with the number of rows that were left out. */
    void overflow(ObjIntConsumer<String> out) {
        if (refusedRows > 0) {
            out.accept("more than " + mostRows() + " " + kind.label() + "s", refusedRows);
        }
    }

    private int mostRows() {
        return kind == Kind.VOQ || kind == Kind.BIN ? MAX_ROWS : MAX_PORTS_OR_LINKS;
    }

    void open(long lastArrivalNs) {
        openedAfterNs = lastArrivalNs;
        moved = false;
        refusedRows = 0;
        changed.clear();
        given.clear();
        reread = false;
        countedNs = 0;
        for (MetricColumn track : tracks) {
            if (track != null) {
                track.open(repeating);
            }
        }
    }

    void add(Readings readings, Sampling at) {
        if (!readings.gone().isEmpty()) {
            Set<String> gone = new HashSet<>(readings.gone());
            remove(row -> gone.contains(names.get(row)));
        }
        int[] own = new int[readings.rows()];
        for (int i = 0, next = 0; i < own.length; i++) {
            own[i] = locate(readings.name(i), next);
            next = own[i] + 1;
            refusedRows += own[i] < 0 ? 1 : 0;
            if (own[i] >= 0) {
                arrivalsNs[own[i]] = Math.max(arrivalsNs[own[i]], at.arrivalNs());
                if (readings.has(i, Metric.PEER)) {
                    learnPeer(own[i], readings.text(i, Metric.PEER));
                }
            }
        }
        for (Metric metric : numeric) {
            if (readings.has(metric)) {
                add(readings, metric, own, at);
            }
        }
    }

    private void add(Readings readings, Metric metric, int[] own, Sampling at) {
        MetricColumn track = track(metric);
        boolean counter = metric.type() == Metric.Type.COUNTER;
        short source = counter ? CounterSource.of(readings, metric, numeric) : 0;
        boolean differs = false;
        countedNs = counter ? Math.max(countedNs, at.arrivalNs()) : countedNs;
        for (int i = 0; i < own.length; i++) {
            if (own[i] < 0 || !readings.has(i, metric)) {
                continue;
            }
            long value = readings.number(i, metric);
            if (counter) {
                reread |= track.roseLast(own[i]);
                moved |= track.count(own[i], value, readings.timeNs(i), source, at);
            } else if (metric.type() == Metric.Type.FLAG) {
                track.flag(own[i], value, readings.timeNs(i), at);
            } else if (metric != Metric.SPEED_BPS) {
                differs |= track.level(own[i], value, readings.timeNs(i), at);
            } else if (value != 0 && track.level(own[i], value, readings.timeNs(i), at)) {
                revision++;
            }
        }
        given.set(metric.id());
        if (differs) {
            changed.set(metric.id());
        }
    }

    /** A link that is down often names no peer, and is still cabled to the one it had. */
    private void learnPeer(int row, String text) {
        Endpoint peer = Endpoint.parse(text);
        if (peer != null && !peer.equals(peers[row])) {
            peers[row] = peer;
            revision++;
        }
    }

    /** After a reboot every counter starts anew, even one that has already passed its old value. */
    void restartCounters() {
        for (Metric metric : numeric) {
            MetricColumn track = tracks[metric.id()];
            for (int row = 0; track != null && metric.type() == Metric.Type.COUNTER && row < size(); row++) {
                track.restart(row);
            }
        }
    }

    void close(long arrivalNs, long devicePeriodNs) {
        long stillNs = refresh.movedNs() == 0 ? 0 : countedNs - refresh.movedNs();
        if (moved || reread) {
            repeating = refresh.sample(moved, countedNs);
        }
        nowNs = arrivalNs;
        periodNs = devicePeriodNs;
        for (Metric metric : numeric) {
            MetricColumn track = tracks[metric.id()];
            if (track != null && metric.type() == Metric.Type.COUNTER && !repeating) {
                settle(track, metric == Metric.IN_BYTES || metric == Metric.OUT_BYTES, stillNs);
            }
        }
        if (kind == Kind.VOQ) {
            remove(this::isStale);
        }
    }

    private void settle(MetricColumn track, boolean bytes, long stillNs) {
        long refreshNs = moved ? refresh.intervalNs() : 0;
        for (int row = 0; row < size(); row++) {
            if (moved) {
                track.noteRise(row);
            }
            track.settle(row, refreshNs);
            double mostBytesPerS = bytes ? OVER_LINE_RATE * level(row, Metric.SPEED_BPS) / 8 : Double.NaN;
            if (track.hasDelta(row) && track.rate(row, nowNs, periodNs) > mostBytesPerS) {
                // Too much for one sample: it built up while the counters stood still, or it never crossed the line.
                track.stretch(row, stillNs);
                track.settle(row, 0);
                if (track.rate(row, nowNs, periodNs) > mostBytesPerS) {
                    track.refuse(row);
                }
            }
        }
    }

    private int locate(String name, int likely) {
        if (likely < size() && names.get(likely).equals(name)) {
            return likely;
        }
        int row = row(name);
        if (row >= 0 || size() >= mostRows()) {
            return row;
        }
        if (size() == peers.length) {
            resize(size() + size() / 4 + 4);
        }
        rows.put(name, size());
        names.add(name);
        revision++;
        return size() - 1;
    }

    private void remove(IntPredicate unwanted) {
        int kept = 0;
        for (int row = 0; row < size(); row++) {
            if (unwanted.test(row)) {
                rows.remove(names.get(row));
            } else if (kept++ != row) {
                move(row, kept - 1);
            }
        }
        if (kept < size()) {
            names.subList(kept, size()).clear();
            resize(kept);
            revision++;
        }
    }

    private void move(int from, int to) {
        names.set(to, names.get(from));
        rows.put(names.get(to), to);
        peers[to] = peers[from];
        arrivalsNs[to] = arrivalsNs[from];
        for (MetricColumn track : tracks) {
            if (track != null) {
                track.move(from, to);
            }
        }
    }

    private void resize(int capacity) {
        peers = Arrays.copyOf(peers, capacity);
        arrivalsNs = Arrays.copyOf(arrivalsNs, capacity);
        for (MetricColumn track : tracks) {
            if (track != null) {
                track.resize(capacity);
            }
        }
    }

    private MetricColumn track(Metric metric) {
        MetricColumn track = tracks[metric.id()];
        if (track == null) {
            track = new MetricColumn();
            track.resize(peers.length);
            tracks[metric.id()] = track;
        }
        return track;
    }
}
