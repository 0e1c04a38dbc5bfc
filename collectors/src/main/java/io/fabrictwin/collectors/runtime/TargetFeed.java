package io.fabrictwin.collectors.runtime;

import io.fabrictwin.collectors.session.Feed;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.TargetStatus.State;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One session's feed, which keeps what its status tells. */
final class TargetFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(TargetFeed.class);
    private static final int MAX_ERROR_CHARS = 500;

    private final String device;
    private final String protocol;
    private final Lent lent;
    private final Tally tally = new Tally();
    private final AtomicReference<State> state = new AtomicReference<>(State.DISCONNECTED);
    private final AtomicLong droppedFrames = new AtomicLong();
    private volatile @Nullable Long lastDataNs;
    private volatile @Nullable Long clockSkewNs;
    private volatile String lastError = "";

    /** What a collector lends to all its sessions. */
    record Lent(
            Duration interval,
            LongSupplier clockNs,
            Outlet outlet,
            ScheduledExecutorService timer,
            Map<Class<?>, Object> shared) {}

    TargetFeed(String device, String protocol, Lent lent) {
        this.device = device;
        this.protocol = protocol;
        this.lent = lent;
    }

    TargetStatus status(String collector, long arrivalNs) {
        TargetStatus.Counts counts = tally.counts(droppedFrames.get());
        String error = lastError.isEmpty() && counts.badValues() > 0
                ? "skipped " + tally.badExamples().get(0)
                : lastError;
        return new TargetStatus(
                collector, arrivalNs, device, protocol, state(), lastDataNs, clockSkewNs, counts, error);
    }

    void remove() {
        state.set(State.REMOVED);
    }

    @Override
    public String device() {
        return device;
    }

    @Override
    public Duration interval() {
        return lent.interval();
    }

    @Override
    public long nowNs() {
        return lent.clockNs().getAsLong();
    }

    @Override
    public void send(Frame frame) {
        if (state() != State.REMOVED) {
            if (!lent.outlet().send(frame)) {
                droppedFrames.incrementAndGet();
            }
            lastDataNs = nowNs();
        }
    }

    @Override
    public void connected() {
        enter(State.CONNECTED);
    }

    @Override
    public void synced() {
        enter(State.SYNCED);
    }

    @Override
    public void disconnected(String reason) {
        enter(State.DISCONNECTED);
        problem(reason);
    }

    @Override
    public void problem(String reason) {
        String line = Text.printable(reason.substring(0, Math.min(reason.length(), MAX_ERROR_CHARS)));
        if (!line.equals(lastError) && state() != State.REMOVED) {
            lastError = line;
            LOG.info("{} ({}): {}", device, protocol, line);
        }
    }

    @Override
    public void clockSkew(long skewNs) {
        clockSkewNs = skewNs;
    }

    @Override
    public Tally tally() {
        return tally;
    }

    @Override
    public ScheduledExecutorService timer() {
        return lent.timer();
    }

    @Override
    public <T> T shared(Class<T> type, Supplier<T> factory) {
        return type.cast(lent.shared().computeIfAbsent(type, unused -> factory.get()));
    }

    private State state() {
        return Objects.requireNonNull(state.get());
    }

    private void enter(State next) {
        state.updateAndGet(current -> current == State.REMOVED ? current : next);
    }
}
