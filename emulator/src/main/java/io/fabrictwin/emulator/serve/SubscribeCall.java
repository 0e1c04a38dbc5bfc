package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.GnmiModel;
import io.fabrictwin.emulator.live.Reachability;
import io.fabrictwin.schemas.wire.gnmi.Notification;
import io.fabrictwin.schemas.wire.gnmi.SubscribeRequest;
import io.fabrictwin.schemas.wire.gnmi.SubscribeResponse;
import io.fabrictwin.schemas.wire.gnmi.Subscription;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionList;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One Subscribe call. A client that reads too slowly misses samples: nothing piles up for it. */
final class SubscribeCall implements StreamObserver<SubscribeRequest> {
    private final RunningDevice device;
    private final GnmiModel model;
    private final ScheduledExecutorService sampler;
    private final Semaphore streams;
    private final ServerCallStreamObserver<SubscribeResponse> responses;
    private final Map<Long, SampleGroup> groupsByInterval = new LinkedHashMap<>();
    private final List<Future<?>> timers = new ArrayList<>();
    private SubscriptionList.@Nullable Mode mode;
    private boolean ended;

    SubscribeCall(
            RunningDevice device,
            GnmiModel model,
            ScheduledExecutorService sampler,
            Semaphore streams,
            ServerCallStreamObserver<SubscribeResponse> responses) {
        this.device = device;
        this.model = model;
        this.sampler = sampler;
        this.streams = streams;
        this.responses = responses;
        responses.setOnCancelHandler(this::release);
    }

    @Override
    public void onNext(SubscribeRequest request) {
        guarded(() -> {
            if (device.reachability() != Reachability.ANSWERING) {
                throw GnmiService.unavailable();
            } else if (mode == null && request.getSubscribe().getSubscriptionCount() > 0) {
                begin(model.accept(request.getSubscribe()));
            } else if (mode == SubscriptionList.Mode.POLL && request.hasPoll()) {
                sendState(false);
            } else {
                throw Status.INVALID_ARGUMENT
                        .withDescription("send one list of one or more subscriptions, then only polls, in POLL mode")
                        .asRuntimeException();
            }
        });
    }

    @Override
    public void onError(Throwable cause) {
        release();
    }

    @Override
    public void onCompleted() {
        // A streaming client may close its side and go on listening.
        if (mode != SubscriptionList.Mode.STREAM) {
            guarded(this::complete);
        }
    }

    private void begin(SubscriptionList request) {
        GnmiService.checkPathCount(request.getSubscriptionCount());
        if (!streams.tryAcquire()) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription("a device serves at most " + GnmiService.MAX_STREAMS + " subscriptions at once")
                    .asRuntimeException();
        }
        mode = request.getMode();
        for (Subscription subscription : request.getSubscriptionList()) {
            groupsByInterval
                    .computeIfAbsent(SampleGroup.intervalNs(subscription), ns -> new SampleGroup(device, ns))
                    .add(
                            subscription,
                            model.select(request.getPrefix(), subscription.getPath(), request.getEncoding()));
        }
        sendState(request.getUpdatesOnly());
        if (mode == SubscriptionList.Mode.ONCE) {
            complete();
        } else if (mode == SubscriptionList.Mode.STREAM) {
            long boots = device.boots();
            for (SampleGroup group : groupsByInterval.values()) {
                Runnable sample = () -> guarded(() -> sample(group, boots));
                timers.add(sampler.scheduleAtFixedRate(sample, group.turnNs(), group.turnNs(), TimeUnit.NANOSECONDS));
            }
        }
    }

    private void sendState(boolean updatesOnly) {
        for (SampleGroup group : groupsByInterval.values()) {
            group.sendAll(updatesOnly ? notification -> {} : this::send);
        }
        responses.onNext(SubscribeResponse.newBuilder().setSyncResponse(true).build());
    }

    private void sample(SampleGroup group, long bootsAtStart) {
        if (device.reachability() == Reachability.DOWN || device.boots() != bootsAtStart) {
            throw GnmiService.unavailable();
        }
        // Groups that fall due together find the socket busy with each other's samples, so not every busy turn is
        // skipped.
        if (group.mayWrite(responses.isReady())) {
            group.sendDue(this::send);
        }
    }

    private void send(Notification notification) {
        responses.onNext(SubscribeResponse.newBuilder().setUpdate(notification).build());
    }

    private void complete() {
        release();
        responses.onCompleted();
    }

    private void guarded(Runnable step) {
        if (ended) {
            return;
        }
        try {
            step.run();
        } catch (RuntimeException e) {
            release();
            responses.onError(
                    e instanceof StatusRuntimeException
                            ? e
                            : Status.INTERNAL.withDescription(e.toString()).asRuntimeException());
        }
    }

    private void release() {
        if (!ended && mode != null) {
            streams.release();
        }
        ended = true;
        timers.forEach(timer -> timer.cancel(false));
        groupsByInterval.values().forEach(SampleGroup::close);
    }
}
