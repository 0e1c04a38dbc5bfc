package io.fabrictwin.collectors.runtime;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.Collection;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * The one door that a collector's records leave by. Stamping and sending happen under one lock, and due ticks go first,
 * so no frame ever follows a tick that promised it. Arrival times never run backwards, even if the clock does.
 */
final class Outlet {
    /** After a longer stall, or a leap of the clock, the windows in between get no ticks of their own. */
    private static final int MAX_TICKS_BEHIND = 600;

    private final String collector;
    private final long windowNs;
    private final LongSupplier clockNs;
    private final Predicate<Telemetry> sink;
    private final Collection<TargetFeed> feeds;
    private long lastNs;
    private long nextTickNs;
    private boolean open;

    /** The feeds are a live view of those whose status is sent. */
    Outlet(
            String collector,
            long windowNs,
            LongSupplier clockNs,
            Predicate<Telemetry> sink,
            Collection<TargetFeed> feeds) {
        this.collector = collector;
        this.windowNs = windowNs;
        this.clockNs = clockNs;
        this.sink = sink;
        this.feeds = feeds;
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

    synchronized void sendStatus(TargetFeed feed) {
        if (open) {
            tick();
            offer(feed.status(collector, lastNs));
        }
    }

    /** Ends the windows that are due, each with every target's status. Returns the time until the next is due. */
    synchronized long tick() {
        long nowNs = Math.max(lastNs, clockNs.getAsLong());
        if (nowNs - nextTickNs > MAX_TICKS_BEHIND * windowNs) {
            nextTickNs = nowNs - nowNs % windowNs;
        }
        for (; open && nextTickNs <= nowNs; nextTickNs += windowNs) {
            for (TargetFeed feed : feeds) {
                offer(feed.status(collector, nextTickNs - 1));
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
