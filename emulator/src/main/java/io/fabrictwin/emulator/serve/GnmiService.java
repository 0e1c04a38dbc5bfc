package io.fabrictwin.emulator.serve;

import com.google.protobuf.MessageLite;
import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.emulator.live.Reachability;
import io.fabrictwin.gnmi.wire.CapabilityRequest;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.GetRequest;
import io.fabrictwin.gnmi.wire.GetResponse;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.gnmi.wire.gNMIGrpc;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** One box's gNMI service. Its calls and their timers all run on the one sampler thread. */
final class GnmiService extends gNMIGrpc.gNMIImplBase implements ServerInterceptor {
    private static final Context.Key<SocketAddress> PEER = Context.key("peer");
    private static final long MINUTE_NS = Duration.ofMinutes(1).toNanos();

    private final RunningBox box;
    private final GnmiModel model;
    private final ScheduledExecutorService sampler;
    private final OpenSubscriptions subscriptions;
    private final Deque<Long> callsNs = new ArrayDeque<>();

    GnmiService(RunningBox box, GnmiModel model, ScheduledExecutorService sampler) {
        this.box = box;
        this.model = model;
        this.sampler = sampler;
        subscriptions = new OpenSubscriptions(box, model, sampler);
    }

    int openSubscriptions() {
        return subscriptions.count();
    }

    /** Keeps to the rate of calls, and notes whose each call is. */
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        int limit = model.rules().callsPerMinute();
        long nowNs = System.nanoTime();
        callsNs.removeIf(callNs -> nowNs - callNs > MINUTE_NS);
        if (callsNs.size() >= limit) {
            call.close(
                    Status.RESOURCE_EXHAUSTED.withDescription(
                            "the rate-limit of " + limit + " calls a minute is reached"),
                    new Metadata());
            return new ServerCall.Listener<>() {};
        }
        if (limit != ServerRules.UNLIMITED) {
            callsNs.add(nowNs);
        }
        Context withPeer =
                Context.current().withValue(PEER, call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
        return Contexts.interceptCall(withPeer, call, headers, next);
    }

    @Override
    public void capabilities(CapabilityRequest request, StreamObserver<CapabilityResponse> response) {
        answer(response, model::capabilities);
    }

    @Override
    public void get(GetRequest request, StreamObserver<GetResponse> response) {
        subscriptions.pollIfIdle();
        answer(response, () -> box.readOnce(now -> get(request, now)));
    }

    @Override
    public StreamObserver<SubscribeRequest> subscribe(StreamObserver<SubscribeResponse> responses) {
        return new SubscribeCall(
                box, model, sampler, subscriptions, PEER.get(), (ServerCallStreamObserver<SubscribeResponse>)
                        responses);
    }

    static StatusRuntimeException unavailable() {
        return Status.UNAVAILABLE
                .withDescription("the device is not answering (a scripted fault)")
                .asRuntimeException();
    }

    private GetResponse get(GetRequest request, Snapshot now) {
        model.rules().checkPaths(request.getPathCount(), Query.Rpc.GET);
        GetResponse.Builder response = GetResponse.newBuilder();
        for (Path path : request.getPathCount() == 0 ? List.of(Path.getDefaultInstance()) : request.getPathList()) {
            int before = response.getNotificationCount();
            model.select(new Query(request.getPrefix(), path, request.getEncoding(), Query.Rpc.GET))
                    .send(now, false, response::addNotification);
            if (response.getNotificationCount() == before) {
                throw box.box().devices().stream().allMatch(device -> now.frame(device) == null)
                        ? unavailable()
                        : Status.NOT_FOUND
                                .withDescription("this device has no such path; check the origin too")
                                .asRuntimeException();
            }
        }
        // Every leaf is state.
        return request.getType() == GetRequest.DataType.CONFIG ? GetResponse.getDefaultInstance() : response.build();
    }

    private <T extends MessageLite> void answer(StreamObserver<T> response, Supplier<T> answer) {
        try {
            if (box.reachability() != Reachability.ANSWERING) {
                throw unavailable();
            }
            T message = answer.get();
            model.rules().checkSize(message);
            response.onNext(message);
            response.onCompleted();
        } catch (StatusRuntimeException e) {
            response.onError(e);
        }
    }
}
