package io.fabrictwin.collectors.runtime;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.Collection;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Sends all of a collector's records. Stamping and sending happen under one lock, and due ticks go first,
 * so no frame ever follows a tick that promised it. Arrival times run backwards only where the clock goes back by more than a few windows.
 */
final class TelemetryEmitter {
    /** After a longer stall, or a leap of the clock, the windows in between get no ticks of their own. */
    private static final int MAX_TICKS_BEHIND = 600;

    private static final int MAX_WINDOWS_WAITED = 3;

    private final String collector;
    private final long windowNs;
    private final LongSupplier clockNs;
    private final Predicate<Telemetry> sink;
    private final Collection<TargetSink> targetSinks;
    private long lastNs;
    private long nextTickNs;
    private boolean open;

    /** The sinks are a live view of those whose status is sent. */
    TelemetryEmitter(
            String collector,
            long windowNs,
            LongSupplier clockNs,
            Predicate<Telemetry> sink,
            Collection<TargetSink> targetSinks) {
        this.collector = collector;
        this.windowNs = windowNs;
        this.clockNs = clockNs;
        this.sink = sink;
        this.targetSinks = targetSinks;
    }

    synchronized void open() {
        lastNs = clockNs.getAsLong();
        nextTickNs = lastNs - lastNs % windowNs + windowNs;
        open = true;
        offer(Tick.regular(collector, lastNs, windowNs));
    }

    /** Returns false where the sink dropped the frame. */
    synchronized boolean send(Frame frame) {
        tick();
        return open && sink.test(frame.arrivedAt(collector, lastNs));
    }

    synchronized void sendStatus(TargetSink targetSink) {
        if (open) {
            tick();
            offer(targetSink.status(collector, lastNs));
        }
    }

    /** Ends the windows that are due, each with every target's status. Returns the time until the next is due. */
    synchronized long tick() {
        long clock = clockNs.getAsLong();
        boolean setBack = lastNs - clock > MAX_WINDOWS_WAITED * windowNs;
        long nowNs = setBack ? clock : Math.max(lastNs, clock);
        if (setBack || nowNs - nextTickNs > MAX_TICKS_BEHIND * windowNs) {
            nextTickNs = nowNs - nowNs % windowNs;
        }
        for (; open && nextTickNs <= nowNs; nextTickNs += windowNs) {
            for (TargetSink targetSink : targetSinks) {
                offer(targetSink.status(collector, nextTickNs - 1));
            }
            offer(Tick.regular(collector, nextTickNs, windowNs));
        }
        lastNs = nowNs;
        return nextTickNs - nowNs;
    }

    synchronized void close() {
        if (open) {
            tick();
            open = false;
            offer(new Tick(collector, lastNs + 1, windowNs, Tick.Type.END));
        }
    }

    /** A lost tick or status is made good by the next. */
    private void offer(Telemetry record) {
        var unused = sink.test(record);
    }
}
