package io.fabrictwin.collectors.gnmi;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.collectors.mapping.Request;
import io.fabrictwin.schemas.wire.gnmi.SubscribeResponse;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One Subscribe call, and what has come of it. Its state is written by a network thread and read by the session's. */
final class Subscriber implements Connection.Receiver {
    final List<Request> requests;

    private final Intake intake;
    private final Runnable changed;
    private final GnmiOptions options;
    private final AtomicLong responses = new AtomicLong();
    private volatile boolean hasData;
    private volatile boolean synced;
    private volatile @Nullable Failure failure;
    private long responsesSeen;
    private long heardNs = System.nanoTime();

    /** The callback runs at the first data, at the sync and at the end. */
    Subscriber(List<Request> requests, Intake intake, GnmiOptions options, Runnable changed) {
        this.requests = requests;
        this.intake = intake;
        this.options = options;
        this.changed = changed;
    }

    @Override
    public void receive(byte[] bytes, int length) {
        responses.lazySet(responses.get() + 1);
        switch (intake.receive(bytes, length)) {
            case NOTIFICATION -> {
                if (!hasData) {
                    hasData = true;
                    changed.run();
                }
            }
            case SYNC -> {
                synced = true;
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

    private Failure errorIn(byte[] bytes, int length) {
        try {
            var error = SubscribeResponse.parser().parseFrom(bytes, 0, length).getError();
            return Failure.of(Status.fromCodeValue(error.getCode()).withDescription(error.getMessage()), options);
        } catch (InvalidProtocolBufferException e) {
            return new Failure(Failure.Type.LOST, "the box sent an error that is not valid gNMI");
        }
    }
}
