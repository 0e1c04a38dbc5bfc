package io.fabrictwin.emulator.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.GetRequest;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.gNMIGrpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A plain gNMI client for one device. */
final class Client implements AutoCloseable {
    private static final long PATIENCE_S = 60;

    private final ManagedChannel channel;

    Client(ServedDevice device) {
        channel = ManagedChannelBuilder.forTarget(device.gnmi())
                .proxyDetector(address -> null)
                .usePlaintext()
                .build();
    }

    /** Such as {@code links/link[name=fab-0]/state}, with at most one key an element. */
    static Path path(String origin, String text) {
        Path.Builder path = Path.newBuilder().setOrigin(origin);
        for (String step : text.split("/", -1)) {
            String[] words = step.split("[\\[=\\]]", -1);
            PathElem.Builder elem = path.addElemBuilder().setName(words[0]);
            if (words.length > 1) {
                elem.putKey(words[1], words[2]);
            }
        }
        return path.build();
    }

    gNMIGrpc.gNMIBlockingStub stub() {
        return gNMIGrpc.newBlockingStub(channel).withDeadlineAfter(PATIENCE_S, TimeUnit.SECONDS);
    }

    List<Notification> get(String target, Path path, Encoding encoding) {
        return stub().get(GetRequest.newBuilder()
                        .setPrefix(Path.newBuilder().setTarget(target))
                        .addPath(path)
                        .setEncoding(encoding)
                        .build())
                .getNotificationList();
    }

    Stream subscribe(SubscriptionList.Builder request) {
        Stream stream = new Stream();
        stream.requests.onNext(
                SubscribeRequest.newBuilder().setSubscribe(request).build());
        return stream;
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }

    final class Stream implements StreamObserver<SubscribeResponse> {
        private final BlockingQueue<SubscribeResponse> responses = new LinkedBlockingQueue<>();
        private final CompletableFuture<Status> end = new CompletableFuture<>();
        final StreamObserver<SubscribeRequest> requests =
                gNMIGrpc.newStub(channel).subscribe(this);

        List<Notification> untilSync() throws InterruptedException {
            List<Notification> state = new ArrayList<>();
            for (SubscribeResponse response = take(); !response.getSyncResponse(); response = take()) {
                state.add(response.getUpdate());
            }
            return state;
        }

        Notification next() throws InterruptedException {
            SubscribeResponse response = take();
            assertThat(response.hasUpdate()).isTrue();
            return response.getUpdate();
        }

        Status.Code end() {
            return end.orTimeout(PATIENCE_S, TimeUnit.SECONDS).join().getCode();
        }

        private SubscribeResponse take() throws InterruptedException {
            return Objects.requireNonNull(responses.poll(PATIENCE_S, TimeUnit.SECONDS), () -> "nothing came: " + end);
        }

        @Override
        public void onNext(SubscribeResponse response) {
            responses.add(response);
        }

        @Override
        public void onError(Throwable cause) {
            end.complete(Status.fromThrowable(cause));
        }

        @Override
        public void onCompleted() {
            end.complete(Status.OK);
        }
    }
}
