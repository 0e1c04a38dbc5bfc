package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.gnmi.decode.Seen;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.GetRequest;
import io.fabrictwin.gnmi.wire.GetResponse;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.gNMIGrpc;
import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A real gNMI server on loopback, which answers as a test tells it to. */
final class ScriptedBox implements AutoCloseable {
    final List<SubscriptionList> subscriptions = new CopyOnWriteArrayList<>();
    final List<Metadata> headers = new CopyOnWriteArrayList<>();
    final AtomicInteger openStreams = new AtomicInteger();
    volatile CapabilityResponse capabilities = CapabilityResponse.getDefaultInstance();
    volatile Function<GetRequest, GetResponse> get = request -> {
        throw Status.UNIMPLEMENTED.asRuntimeException();
    };
    volatile @Nullable String password;
    volatile UnaryOperator<String> refusal = given -> "wrong password " + given;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Server server;

    /** One Subscribe call. */
    final class Stream {
        final SubscriptionList request;
        private final ServerCall<SubscribeRequest, byte[]> call;

        private Stream(SubscriptionList request, ServerCall<SubscribeRequest, byte[]> call) {
            this.request = request;
            this.call = call;
        }

        synchronized Stream raw(byte[] bytes) {
            call.sendMessage(bytes);
            return this;
        }

        Stream send(Notification note) {
            return raw(SubscribeResponse.newBuilder().setUpdate(note).build().toByteArray());
        }

        Stream sync() {
            return raw(
                    SubscribeResponse.newBuilder().setSyncResponse(true).build().toByteArray());
        }

        /** Until the client hangs up. */
        @SuppressWarnings("FutureReturnValueIgnored")
        void repeat(Runnable action) {
            timer.schedule(
                    () -> {
                        if (!call.isCancelled()) {
                            action.run();
                            repeat(action);
                        }
                    },
                    100,
                    TimeUnit.MILLISECONDS);
        }

        synchronized void end(Status status) {
            call.close(status, new Metadata());
        }
    }

    ScriptedBox(Consumer<Stream> script) throws IOException {
        this(InsecureServerCredentials.create(), script);
    }

    ScriptedBox(ServerCredentials credentials, Consumer<Stream> script) throws IOException {
        MethodDescriptor<SubscribeRequest, byte[]> subscribe = gNMIGrpc.getSubscribeMethod().toBuilder(
                        gNMIGrpc.getSubscribeMethod().getRequestMarshaller(), new RawBytes())
                .build();
        ServerServiceDefinition service = ServerServiceDefinition.builder(gNMIGrpc.SERVICE_NAME)
                .addMethod(gNMIGrpc.getCapabilitiesMethod(), unary(request -> capabilities))
                .addMethod(gNMIGrpc.getGetMethod(), unary(request -> get.apply(request)))
                .addMethod(subscribe, (call, metadata) -> listen(call, script))
                .build();
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), credentials)
                .addService(ServerInterceptors.intercept(service, new Login()))
                .build()
                .start();
    }

    String address() {
        return "127.0.0.1:" + server.getPort();
    }

    /** With these keys of a target, which are written as in a YAML flow mapping. */
    GnmiSource source(String keys) {
        return new GnmiSource(
                Address.parse(address(), 1),
                GnmiOptions.read(YamlFile.parse("keys", "{" + keys + "}"), GnmiOptions.DEFAULT));
    }

    /** Starts a collector of this box alone, named {@code box}, with a sample period of 100 ms. */
    Collector collect(String keys, Seen seen) {
        String config =
                "{sample-interval: 100ms, insecure: true, retry-timer: 100ms, targets: {box: {address: '%s', %s}}}";
        Collector collector = new Collector(
                CollectorSettings.read(YamlFile.parse("config", config.formatted(address(), keys))), seen::offer);
        collector.start();
        return collector;
    }

    @Override
    public void close() {
        server.shutdownNow();
        timer.shutdownNow();
    }

    private ServerCall.Listener<SubscribeRequest> listen(
            ServerCall<SubscribeRequest, byte[]> call, Consumer<Stream> script) {
        openStreams.incrementAndGet();
        call.request(1);
        call.sendHeaders(new Metadata());
        return new ServerCall.Listener<>() {
            @Override
            public void onMessage(SubscribeRequest request) {
                subscriptions.add(request.getSubscribe());
                script.accept(new Stream(request.getSubscribe(), call));
            }

            @Override
            public void onCancel() {
                openStreams.decrementAndGet();
            }

            @Override
            public void onComplete() {
                openStreams.decrementAndGet();
            }
        };
    }

    private static <Q, A> ServerCallHandler<Q, A> unary(Function<Q, A> answer) {
        return ServerCalls.asyncUnaryCall((request, observer) -> {
            try {
                observer.onNext(answer.apply(request));
                observer.onCompleted();
            } catch (StatusRuntimeException e) {
                observer.onError(e);
            }
        });
    }

    private final class Login implements ServerInterceptor {
        @Override
        public <Q, A> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, A> call, Metadata metadata, ServerCallHandler<Q, A> next) {
            headers.add(metadata);
            String given = metadata.get(Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER));
            if (password == null || Objects.equals(password, given)) {
                return next.startCall(call, metadata);
            }
            call.close(Status.UNAUTHENTICATED.withDescription(refusal.apply(String.valueOf(given))), new Metadata());
            return new ServerCall.Listener<>() {};
        }
    }

    private static final class RawBytes implements MethodDescriptor.Marshaller<byte[]> {
        @Override
        public InputStream stream(byte[] bytes) {
            return new ByteArrayInputStream(bytes);
        }

        @Override
        public byte[] parse(InputStream in) {
            throw new UnsupportedOperationException("the server only sends");
        }
    }
}
