package io.fabrictwin.twin.time;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.ArrayList;
import java.util.Comparator;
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
public final class Arrivals {
    /** Records beyond this many, waiting for a tick, are dropped. */
    private static final int MAX_WAITING = 1_000_000;

    /** A window that has closed, with its frames and statuses in no set order. */
    public record Closed(Window window, List<Telemetry> records) {}

    private record Waiting(long dueNs, Telemetry record) {}

    private final Map<String, Tick> running = new TreeMap<>();
    private final PriorityQueue<Waiting> waiting = new PriorityQueue<>(Comparator.comparingLong(Waiting::dueNs));
    /** For each window that a tick has ended, an instant inside it. */
    private final TreeSet<Long> ticked = new TreeSet<>();

    private long windowNs;
    private long closedNs = Long.MIN_VALUE;
    private boolean ended;

    public void add(Telemetry record) {
        if (record instanceof Tick tick) {
            tick(tick);
        } else if (waiting.size() < MAX_WAITING) {
            Tick last = running.get(record.collector());
            long dueNs = Math.max(record.arrivalNs(), last == null ? closedNs : last.arrivalNs());
            waiting.add(new Waiting(dueNs, record));
        }
    }

    private void tick(Tick tick) {
        Tick last = running.get(tick.collector());
        if (tick.type() != Tick.Type.REGULAR) {
            running.remove(tick.collector());
        } else if (last == null || last.arrivalNs() < tick.arrivalNs()) {
            running.put(tick.collector(), tick);
        }
        ended = tick.type() == Tick.Type.END;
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
        if (running.values().stream().anyMatch(tick -> tick.arrivalNs() < endNs)) {
            return null;
        }
        List<Telemetry> records = new ArrayList<>();
        while (!waiting.isEmpty() && waiting.element().dueNs() < endNs) {
            records.add(waiting.remove().record());
        }
        ticked.headSet(endNs).clear();
        Window window = new Window(endNs, endNs - Math.max(endNs - windowNs, closedNs));
        closedNs = endNs;
        return new Closed(window, records);
    }

    /** Whether the last collector has said that it stops. */
    public boolean hasEnded() {
        return ended && running.isEmpty();
    }

    /** Whether a frame came after the window that it belongs to had closed. */
    public static boolean isLate(Frame frame, Window window) {
        return frame.arrivalNs() < window.startNs();
    }

    public void save(Encoder out) {
        out.number(windowNs).number(closedNs).flag(ended);
        out.map(running, Arrivals::write).list(ticked, (timeNs, to) -> to.number(timeNs));
        out.list(waiting, (entry, to) -> write(entry.record(), to.number(entry.dueNs())));
    }

    public void restore(Decoder in) {
        windowNs = in.number();
        closedNs = in.number();
        ended = in.flag();
        in.map(running, (collector, from) -> (Tick) read(from));
        ticked.addAll(in.list(Decoder::number));
        waiting.addAll(in.list(from -> new Waiting(from.number(), read(from))));
    }

    private static void write(Telemetry record, Encoder out) {
        out.bytes(TelemetryCodec.encode(new Scope("", ""), record));
    }

    private static Telemetry read(Decoder in) {
        return TelemetryCodec.decode(in.bytes()).telemetry();
    }
}
