package io.fabrictwin.formats.timeline;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Gives a file the arrival times and ticks that a collector would have given it.
 *
 * <p>A frame arrives at its stamp, unless its device's clock is wrong. Frames are put in order within ten sample
 * periods or a minute, whichever is longer, and arrivals never go back. The window is the sample period, inferred from
 * the file's start. A gap gets {@value #MAX_EMPTY_WINDOWS} ticks, and the next tick opens the window in which it ends.
 * So a file that is cut at some time gives the same records up to that time.
 */
public final class ImpliedTime implements TelemetrySource {
    /** The collector of every file, so that a file's name changes nothing. */
    public static final String COLLECTOR = "file";

    /** How many values are read ahead at most, and how many more are held back to be put in order. */
    public static final int MAX_HELD_VALUES = 4_000_000;

    static final int MAX_EMPTY_WINDOWS = 100;
    private static final int BOUND_PERIODS = 10;
    private static final long MIN_BOUND_NS = 60_000_000_000L;

    private record Held(Frame frame, long arrivalNs, long sequence, int weight) {}

    private final StampedFrames source;
    private final LookAhead ahead;
    private final long maxHeld;
    private final PriorityQueue<Held> held =
            new PriorityQueue<>(Comparator.comparingLong(Held::arrivalNs).thenComparingLong(Held::sequence));

    private @Nullable DeviceClocks clocks;
    private long windowNs;
    private long boundNs;
    private long heldWeight;
    private long sequence;
    private long tickNs = -1;
    private long arrivedNs;
    private int emptyWindows;
    private boolean ended;
    private boolean guessedWindow;
    private long lateFrames;
    private @Nullable String firstGap;

    public ImpliedTime(StampedFrames source) {
        this(source, MAX_HELD_VALUES);
    }

    /** For one of many files that are open at once, and share the memory. */
    public ImpliedTime(StampedFrames source, int maxHeldValues) {
        this.source = source;
        this.ahead = new LookAhead(source, maxHeldValues);
        this.maxHeld = maxHeldValues;
    }

    @Override
    public @Nullable Telemetry next() throws IOException {
        Held first = fill();
        if (first == null) {
            if (ended || tickNs < 0) {
                return null;
            }
            ended = true;
            return new Tick(COLLECTOR, tickNs + windowNs, windowNs, Tick.Type.END);
        }
        long arrivalNs = Math.max(first.arrivalNs(), Math.max(arrivedNs, tickNs));
        if (tickNs < 0 || arrivalNs >= tickNs + windowNs) {
            return tickTowards(arrivalNs);
        }
        held.remove();
        heldWeight -= first.weight();
        lateFrames += arrivalNs > first.arrivalNs() ? 1 : 0;
        arrivedNs = arrivalNs;
        emptyWindows = 0;
        return first.frame().arrivedAt(COLLECTOR, arrivalNs);
    }

    private Tick tickTowards(long arrivalNs) {
        boolean skip = emptyWindows++ >= MAX_EMPTY_WINDOWS;
        if (skip && firstGap == null) {
            firstGap = source.name() + ": holds nothing for " + DeviceClocks.span(arrivalNs - arrivedNs) + " after "
                    + Instant.EPOCH.plusNanos(arrivedNs);
        }
        tickNs = tickNs < 0 || skip ? arrivalNs - arrivalNs % windowNs : tickNs + windowNs;
        return Tick.regular(COLLECTOR, tickNs, windowNs);
    }

    /** Reads on until nothing can come before the first frame that is held. */
    private @Nullable Held fill() throws IOException {
        DeviceClocks known = clocks == null ? start() : clocks;
        while (held.isEmpty() || (held.element().arrivalNs() >= known.highestNs() - boundNs && heldWeight < maxHeld)) {
            LookAhead.Entry entry = ahead.take();
            if (entry == null) {
                break;
            }
            held.add(new Held(entry.frame(), known.arrivalNs(entry), sequence++, entry.weight()));
            heldWeight += entry.weight();
        }
        return held.peek();
    }

    private DeviceClocks start() throws IOException {
        SamplePeriod period = new SamplePeriod();
        LookAhead.Entry entry;
        for (int i = 0; !period.isSettled() && (entry = ahead.peek(i)) != null; i++) {
            period.add(entry.frame());
        }
        windowNs = period.periodNs();
        guessedWindow = ahead.isFull() && !period.isKnown();
        boundNs = Math.max(MIN_BOUND_NS, BOUND_PERIODS * windowNs);
        clocks = new DeviceClocks(source.name(), ahead, windowNs, boundNs);
        return clocks;
    }

    @Override
    public double progress() {
        return source.progress();
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(source.warnings());
        if (clocks != null) {
            warnings.addAll(clocks.warnings());
        }
        if (guessedWindow) {
            warnings.add(source.name() + ": its first sample is too large to see past, so the sample period was taken"
                    + " to be " + DeviceClocks.span(windowNs) + "; give each device's sample one stamp");
        }
        if (firstGap != null) {
            warnings.add(firstGap);
        }
        if (lateFrames > 0) {
            warnings.add(
                    source.name() + ": " + lateFrames
                            + " samples were too far out of order to be put in place, and count as late; sort the file by time");
        }
        return warnings;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
