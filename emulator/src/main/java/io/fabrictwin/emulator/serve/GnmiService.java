package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.GnmiModel;
import io.fabrictwin.emulator.live.Reachability;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.wire.gnmi.CapabilityRequest;
import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.GetRequest;
import io.fabrictwin.schemas.wire.gnmi.GetResponse;
import io.fabrictwin.schemas.wire.gnmi.Path;
import io.fabrictwin.schemas.wire.gnmi.SubscribeRequest;
import io.fabrictwin.schemas.wire.gnmi.SubscribeResponse;
import io.fabrictwin.schemas.wire.gnmi.gNMIGrpc;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** One device's gNMI service. Its calls and their timers all run on the one sampler thread. */
final class GnmiService extends gNMIGrpc.gNMIImplBase {
    static final int MAX_STREAMS = 32;
    private static final int MAX_PATHS = 128;

    private final RunningDevice device;
    private final GnmiModel model;
    private final ScheduledExecutorService sampler;
    private final Semaphore streams = new Semaphore(MAX_STREAMS);

    GnmiService(RunningDevice device, GnmiModel model, ScheduledExecutorService sampler) {
        this.device = device;
        this.model = model;
        this.sampler = sampler;
    }

    @Override
    public void capabilities(CapabilityRequest request, StreamObserver<CapabilityResponse> response) {
        answer(response, model::capabilities);
    }

    @Override
    public void get(GetRequest request, StreamObserver<GetResponse> response) {
        answer(response, () -> get(request));
    }

    @Override
    public StreamObserver<SubscribeRequest> subscribe(StreamObserver<SubscribeResponse> responses) {
        return new SubscribeCall(
                device, model, sampler, streams, (ServerCallStreamObserver<SubscribeResponse>) responses);
    }

    static void checkPathCount(int paths) {
        if (paths > MAX_PATHS) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription("a request may name at most " + MAX_PATHS + " paths")
                    .asRuntimeException();
        }
    }

    static StatusRuntimeException unavailable() {
        return Status.UNAVAILABLE
                .withDescription("the device is not answering (a scripted fault)")
                .asRuntimeException();
    }

    private GetResponse get(GetRequest request) {
        checkPathCount(request.getPathCount());
        Frame frame = device.readOnce();
        if (frame == null) {
            throw unavailable();
        }
        GetResponse.Builder response = GetResponse.newBuilder();
        for (Path path : request.getPathCount() == 0 ? List.of(Path.getDefaultInstance()) : request.getPathList()) {
            int before = response.getNotificationCount();
            model.select(request.getPrefix(), path, request.getEncoding())
                    .send(frame, false, response::addNotification);
            if (response.getNotificationCount() == before) {
                throw Status.NOT_FOUND
                        .withDescription("this device has no such path; check the origin too")
                        .asRuntimeException();
            }
        }
        // Every leaf is state.
        return request.getType() == GetRequest.DataType.CONFIG ? GetResponse.getDefaultInstance() : response.build();
    }

    private <T> void answer(StreamObserver<T> response, Supplier<T> answer) {
        try {
            if (device.reachability() != Reachability.ANSWERING) {
                throw unavailable();
            }
            response.onNext(answer.get());
            response.onCompleted();
        } catch (StatusRuntimeException e) {
            response.onError(e);
        }
    }
}
