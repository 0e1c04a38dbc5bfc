package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.fabrictwin.emulator.live.Reachability;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One Subscribe call. A client that reads too slowly misses samples: nothing piles up for it. */
final class SubscribeCall implements StreamObserver<SubscribeRequest> {
    private final RunningBox box;
    private final GnmiModel model;
    private final ScheduledExecutorService sampler;
    private final OpenSubscriptions subscriptions;
    private final SocketAddress peer;
    private final ServerCallStreamObserver<SubscribeResponse> responses;
    private final Map<Long, SampleGroup> groupsByInterval = new LinkedHashMap<>();
    private final List<Future<?>> timers = new ArrayList<>();
    private SubscriptionList.@Nullable Mode mode;
    private long bootsAtStart;
    private boolean ended;

    SubscribeCall(
            RunningBox box,
            GnmiModel model,
            ScheduledExecutorService sampler,
            OpenSubscriptions subscriptions,
            SocketAddress peer,
            ServerCallStreamObserver<SubscribeResponse> responses) {
        this.box = box;
        this.model = model;
        this.sampler = sampler;
        this.subscriptions = subscriptions;
        this.peer = peer;
        this.responses = responses;
        responses.setOnCancelHandler(this::release);
    }

    @Override
    public void onNext(SubscribeRequest request) {
        guarded(() -> {
            if (box.reachability() != Reachability.ANSWERING) {
                throw GnmiService.unavailable();
            } else if (mode == null && request.getSubscribe().getSubscriptionCount() > 0) {
                begin(model.accept(request.getSubscribe()));
            } else if (mode == SubscriptionList.Mode.POLL && request.hasPoll()) {
                if (box.boots() != bootsAtStart) {
                    throw GnmiService.unavailable();
                }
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
        Query.Rpc rpc = request.getMode() == SubscriptionList.Mode.STREAM ? Query.Rpc.STREAM : Query.Rpc.POLL;
        model.rules().checkPaths(request.getSubscriptionCount(), rpc);
        subscriptions.add(this, peer);
        mode = request.getMode();
        bootsAtStart = box.boots();
        for (Subscription subscription : request.getSubscriptionList()) {
            groupsByInterval
                    .computeIfAbsent(SampleGroup.intervalNs(subscription), ns -> new SampleGroup(box, ns))
                    .add(
                            subscription,
                            model.select(new Query(
                                    request.getPrefix(), subscription.getPath(), request.getEncoding(), rpc)));
        }
        sendState(request.getUpdatesOnly());
        if (mode == SubscriptionList.Mode.ONCE) {
            complete();
        } else if (mode == SubscriptionList.Mode.STREAM) {

            for (SampleGroup group : groupsByInterval.values()) {
                Runnable sample = () -> guarded(() -> sample(group));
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

    private void sample(SampleGroup group) {
        if (box.reachability() == Reachability.DOWN || box.boots() != bootsAtStart) {
            throw GnmiService.unavailable();
        }
        // Groups that fall due together find the socket busy with each other's samples, so not every busy turn is
        // skipped.
        if (group.mayWrite(responses.isReady())) {
            group.sendDue(this::send);
        }
    }

    private void send(Notification notification) {
        SubscribeResponse response =
                SubscribeResponse.newBuilder().setUpdate(notification).build();
        model.rules().checkSize(response);
        responses.onNext(response);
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
            fail(
                    e instanceof StatusRuntimeException refusal
                            ? refusal
                            : Status.INTERNAL.withDescription(e.toString()).asRuntimeException());
        }
    }

    void fail(StatusRuntimeException why) {
        release();
        Status status = why.getStatus();
        if (model.rules().has(ServerRules.Habit.ERRORS_IN_RESPONSE)
                && status.getCode() == Status.Code.INVALID_ARGUMENT) {
            SubscribeResponse.Builder response = SubscribeResponse.newBuilder();
            response.getErrorBuilder()
                    .setCode(status.getCode().value())
                    .setMessage(String.valueOf(status.getDescription()));
            responses.onNext(response.build());
            responses.onCompleted();
        } else {
            responses.onError(why);
        }
    }

    private void release() {
        subscriptions.remove(this);
        ended = true;
        timers.forEach(timer -> timer.cancel(false));
        groupsByInterval.values().forEach(SampleGroup::close);
    }
}
