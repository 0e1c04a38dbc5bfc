package io.fabrictwin.collectors.gnmi;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.gnmi.wire.Poll;
import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One Subscribe call, and what has come of it. Its state is written by a network thread and read by the session's. */
final class Subscriber implements Connection.Receiver {
    final List<PathRequest> requests;

    private final FrameAssembler assembler;
    private final Runnable changed;
    private final @Nullable Polling polling;
    private final GnmiSource source;
    private final AtomicLong responses = new AtomicLong();
    private volatile boolean hasData;
    private volatile boolean synced;
    private volatile @Nullable Failure failure;
    private volatile Connection.@Nullable Call call;
    private volatile long askedNs = System.nanoTime();
    private long responsesSeen;
    private long heardNs = System.nanoTime();

    /** For a subscription in POLL mode: what its paths are the keys of, and how often to ask for them. */
    record Polling(PathRequest whole, Duration interval, ScheduledExecutorService timer) {}

    /** The callback runs at the first data, at the sync and at the end. */
    Subscriber(
            List<PathRequest> requests,
            FrameAssembler assembler,
            GnmiSource source,
            @Nullable Polling polling,
            Runnable changed) {
        this.polling = polling;
        this.requests = requests;
        this.assembler = assembler;
        this.source = source;
        this.changed = changed;
    }

    @Override
    public void started(Connection.Call newCall) {
        call = newCall;
    }

    @Override
    public void receive(byte[] bytes, int length) {
        responses.lazySet(responses.get() + 1);
        switch (assembler.receive(bytes, length)) {
            case NOTIFICATION -> {
                if (!hasData) {
                    hasData = true;
                    changed.run();
                }
            }
            case SYNC -> {
                synced = true;
                pollLater();
                changed.run();
            }
            case ERROR -> ended(errorIn(bytes, length));
            case NOTHING -> {}
        }
    }

    @Override
    public void ended(Failure why) {
        if (failure == null) {
            failure = why;
        }
        changed.run();
    }

    @Nullable
    Polling polling() {
        return polling;
    }

    void cancel() {
        Objects.requireNonNull(call).cancel();
    }

    boolean hasData() {
        return hasData;
    }

    boolean isSynced() {
        return synced;
    }

    @Nullable
    Failure failure() {
        return failure;
    }

    /** How long nothing at all has come, to the precision with which this is asked. */
    Duration silence() {
        long nowNs = System.nanoTime();
        if (responses.get() != responsesSeen) {
            responsesSeen = responses.get();
            heardNs = nowNs;
        }
        return Duration.ofNanos(nowNs - heardNs);
    }

    /** A poll waits for the answer to the last, so a slow box is never asked twice at once. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task has no result, and a call that has ended ignores it.
    private void pollLater() {
        if (polling != null) {
            polling.timer()
                    .schedule(
                            this::poll,
                            askedNs + polling.interval().toNanos() - System.nanoTime(),
                            TimeUnit.NANOSECONDS);
        }
    }

    private void poll() {
        askedNs = System.nanoTime();
        Objects.requireNonNull(call)
                .send(SubscribeRequest.newBuilder()
                        .setPoll(Poll.getDefaultInstance())
                        .build());
    }

    private Failure errorIn(byte[] bytes, int length) {
        try {
            var error = SubscribeResponse.parser().parseFrom(bytes, 0, length).getError();
            return Failure.of(Status.fromCodeValue(error.getCode()).withDescription(error.getMessage()), source);
        } catch (InvalidProtocolBufferException e) {
            return new Failure(Failure.Type.LOST, "the box sent an error that is not valid gNMI");
        }
    }
}
