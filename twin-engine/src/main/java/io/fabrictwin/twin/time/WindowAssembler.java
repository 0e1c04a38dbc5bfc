package io.fabrictwin.twin.time;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Holds telemetry until every running collector has ticked past its window.
 *
 * <p>A window exists where a tick ends it or a record falls in it, so a long gap costs nothing. A record that comes
 * after its collector's tick for its window is late, and joins the first window that is still open. Windows are as long
 * as the slowest running collector's, since none could close sooner.
 */
public final class WindowAssembler {
    /** Past this many waiting values, a collector that is {@link #LEAD_WINDOWS} behind another is not waited for. */
    private static final long FULL_VALUES = 8_000_000;

    /** Past this many, frames are dropped and counted. Only a collector that never ticks gets there. */
    private static final long MAX_VALUES = 32_000_000;

    /** What a record costs in memory besides its values, counted in values. */
    private static final int RECORD_WEIGHT = 64;

    private static final int LEAD_WINDOWS = 3;

    /** A window that has closed, with its frames and statuses in no set order, and the count of those that were dropped. */
    public record Closed(Window window, List<Telemetry> records, int dropped) {}

    private record Waiting(long dueNs, Telemetry record, int weight) implements Comparable<Waiting> {
        @Override
        public int compareTo(Waiting other) {
            return Long.compare(dueNs, other.dueNs);
        }
    }

    private final Map<String, Tick> running = new TreeMap<>();
    private final PriorityQueue<Waiting> waiting = new PriorityQueue<>();
    /** For each window that a tick has ended, an instant inside it. */
    private final TreeSet<Long> ticked = new TreeSet<>();

    private long windowNs;
    private long closedNs = Long.MIN_VALUE;
    private long latestTickNs = Long.MIN_VALUE;
    private long waitingValues;
    private int dropped;

    public void add(Telemetry record) {
        if (record instanceof Tick tick) {
            tick(tick);
        } else if (waitingValues > MAX_VALUES) {
            dropped++;
        } else {
            Tick last = running.get(record.collector());
            long dueNs = Math.max(record.arrivalNs(), last == null ? closedNs : last.arrivalNs());
            int weight = RECORD_WEIGHT + (record instanceof Frame frame ? frame.valueCount() : 0);
            waiting.add(new Waiting(dueNs, record, weight));
            waitingValues += weight;
        }
    }

    /** How far a tick sets back the time that windows are cut by; 0 where it does not, or another collector keeps it. */
    public long stepBackNs(Tick tick) {
        boolean kept = running.values().stream()
                .anyMatch(other -> !other.collector().equals(tick.collector()) && other.arrivalNs() >= closedNs);
        double backNs = (double) Math.min(latestTickNs, closedNs) - (double) tick.arrivalNs();
        return tick.type() == Tick.Type.REGULAR && !kept && backNs > LEAD_WINDOWS * windowNs ? (long) backNs : 0;
    }

    private void tick(Tick tick) {
        Tick last = running.get(tick.collector());
        if (tick.type() != Tick.Type.REGULAR) {
            running.remove(tick.collector());
        } else {
            running.put(tick.collector(), tick);
            latestTickNs = Math.max(latestTickNs, tick.arrivalNs());
        }
        boolean ended = tick.type() == Tick.Type.END;
        windowNs = running.values().stream().mapToLong(Tick::windowNs).max().orElse(tick.windowNs());
        long throughNs = ended ? tick.arrivalNs() : Math.floorDiv(tick.arrivalNs(), windowNs) * windowNs;
        boolean advances = last == null ? tick.type() == Tick.Type.TIMEOUT : throughNs > last.arrivalNs();
        if (advances && throughNs > closedNs) {
            ticked.add(throughNs - 1);
        }
    }

    /** Closes the next window, or returns null where none is ready. To be called after a tick. */
    public @Nullable Closed close() {
        Waiting first = waiting.peek();
        if (first == null && ticked.isEmpty()) {
            return null;
        }
        long firstNs = Math.min(
                first == null ? Long.MAX_VALUE : first.dueNs(), ticked.isEmpty() ? Long.MAX_VALUE : ticked.first());
        long endNs = (Math.floorDiv(Math.max(firstNs, closedNs), windowNs) + 1) * windowNs;
        if (!mayClose(endNs)) {
            return null;
        }
        List<Telemetry> records = new ArrayList<>();
        while (!waiting.isEmpty() && waiting.element().dueNs() < endNs) {
            waitingValues -= waiting.element().weight();
            records.add(waiting.remove().record());
        }
        ticked.headSet(endNs).clear();
        Window window = new Window(endNs, endNs - Math.max(endNs - windowNs, closedNs));
        closedNs = endNs;
        Closed closed = new Closed(window, records, dropped);
        dropped = 0;
        return closed;
    }

    /** A collector that is behind the windows already closed holds up no other: its frames count as late. */
    private boolean mayClose(long endNs) {
        long firstNs = Long.MAX_VALUE;
        long lastNs = Long.MIN_VALUE;
        for (Tick tick : running.values()) {
            firstNs = tick.arrivalNs() < closedNs ? firstNs : Math.min(firstNs, tick.arrivalNs());
            lastNs = Math.max(lastNs, tick.arrivalNs());
        }
        boolean full = waitingValues > FULL_VALUES && lastNs >= endNs + LEAD_WINDOWS * windowNs;
        return running.isEmpty() || full || (lastNs >= endNs && firstNs >= endNs);
    }

    /** Whether a frame came after the window that it belongs to had closed. */
    public static boolean isLate(Frame frame, Window window) {
        return frame.arrivalNs() < window.startNs();
    }
}
