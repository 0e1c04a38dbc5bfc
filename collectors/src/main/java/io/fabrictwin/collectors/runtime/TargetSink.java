package io.fabrictwin.collectors.runtime;

import io.fabrictwin.collectors.names.ProtocolJoin;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.TargetStatus.State;
import java.time.Duration;
import java.util.List;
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

/** One session's sink, which keeps what its status tells. */
final class TargetSink implements SampleSink {
    private static final Logger LOG = LoggerFactory.getLogger(TargetSink.class);
    private static final int MAX_ERROR_CHARS = 500;

    private final String device;
    private final String protocol;
    private final Shared shared;
    private final Tally tally = new Tally();
    private final AtomicReference<State> state = new AtomicReference<>(State.DISCONNECTED);
    private final AtomicLong droppedFrames = new AtomicLong();
    private volatile @Nullable Long lastDataNs;
    private volatile @Nullable Long clockSkewNs;
    private volatile String lastError = "";

    /** What all sessions of a collector share. */
    record Shared(
            Duration interval,
            LongSupplier clockNs,
            TelemetryEmitter emitter,
            ScheduledExecutorService timer,
            Map<String, ProtocolJoin> joins,
            Map<Class<?>, Object> instances) {}

    TargetSink(String device, String protocol, Shared shared) {
        this.device = device;
        this.protocol = protocol;
        this.shared = shared;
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
        return shared.interval();
    }

    @Override
    public long nowNs() {
        return shared.clockNs().getAsLong();
    }

    @Override
    public void send(Frame frame) {
        if (state() != State.REMOVED) {
            ProtocolJoin join = shared.joins().get(device);
            for (Frame each : join == null ? List.of(frame) : join.join(protocol, frame, nowNs())) {
                if (!shared.emitter().send(each)) {
                    droppedFrames.incrementAndGet();
                }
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
        ProtocolJoin join = shared.joins().get(device);
        if (join != null) {
            join.lost(protocol);
        }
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
        return shared.timer();
    }

    @Override
    public <T> T shared(Class<T> type, Supplier<T> factory) {
        return type.cast(shared.instances().computeIfAbsent(type, unused -> factory.get()));
    }

    private State state() {
        return Objects.requireNonNull(state.get());
    }

    private void enter(State next) {
        state.updateAndGet(current -> current == State.REMOVED ? current : next);
    }
}
