package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.gnmi.wire.CapabilityRequest;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.GetRequest;
import io.fabrictwin.gnmi.wire.GetResponse;
import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.gNMIGrpc;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * The way to one box. Each Subscribe has a TCP connection to itself, since SONiC ends a subscription when another comes over
 * the same one. Requests are spaced out, so that a box's control plane is never hurried.
 */
final class Connection implements AutoCloseable {
    /** At most 20 requests a second. */
    static final Duration REQUEST_GAP = Duration.ofMillis(50);

    /** gRPC logs each packet of a stream that it has given up, and a failure reaches the user by its status anyway. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    static {
        GRPC_LOG.setLevel(Level.SEVERE);
    }

    private final GnmiSource source;
    private final NettyChannelBuilder builder;

    /** For Capabilities, Gets and the first Subscribe. */
    private final ManagedChannel main;

    private final Set<ManagedChannel> others = ConcurrentHashMap.newKeySet();
    private boolean hasSubscribed;
    private long nextRequestNs = System.nanoTime();

    /** Takes a subscription's responses, on a network thread. */
    interface Receiver {
        /** Comes before any response. */
        void started(Call call);

        /** The bytes are those of a SubscribeResponse, and are reused after the call. */
        void receive(byte[] bytes, int length);

        void ended(Failure why);
    }

    /** An open Subscribe. Thread-safe. */
    static final class Call {
        private final ClientCall<SubscribeRequest, ResponseBuffer> call;
        private boolean isCancelled;

        private Call(ClientCall<SubscribeRequest, ResponseBuffer> call) {
            this.call = call;
        }

        synchronized void send(SubscribeRequest request) {
            if (!isCancelled) {
                call.sendMessage(request);
            }
        }

        synchronized void cancel() {
            isCancelled = true;
            call.cancel("no longer wanted", null);
        }
    }

    private Connection(GnmiSource source, NettyChannelBuilder builder) {
        this.source = source;
        this.builder = builder;
        main = builder.build();
    }

    /** Looks the host up anew. The first request connects. */
    static Connection to(GnmiSource source, Duration keepalive) throws Failure {
        InetSocketAddress address =
                new InetSocketAddress(source.address().host(), source.address().port());
        if (address.isUnresolved()) {
            throw new Failure(
                    Failure.Type.LOST, "the host name " + source.address().host() + " is not known");
        }
        Credentials credentials = source.options().credentials();
        try {
            NettyChannelBuilder builder = NettyChannelBuilder.forAddress(address, credentials.forChannel())
                    .directExecutor()
                    .disableRetry()
                    .userAgent("fabric-twin")
                    .intercept(MetadataUtils.newAttachHeadersInterceptor(credentials.headers()))
                    .keepAliveTime(keepalive.toNanos(), TimeUnit.NANOSECONDS)
                    .maxInboundMessageSize(source.options().maxMessageBytes());
            if (!credentials.serverName().isEmpty()) {
                builder.overrideAuthority(new Address(credentials.serverName(), address.getPort()).toString());
            }
            return new Connection(source, builder);
        } catch (IOException | IllegalArgumentException e) {
            throw new Failure(
                    Failure.Type.LOST,
                    "tls-ca, tls-cert and tls-key must be PEM files, the key as unencrypted PKCS #8 (" + e.getMessage()
                            + ")");
        }
    }

    GnmiSource source() {
        return source;
    }

    /** Empty where the box will not tell. */
    CapabilityResponse capabilities() throws Failure, InterruptedException {
        try {
            return stub().capabilities(CapabilityRequest.getDefaultInstance());
        } catch (StatusRuntimeException e) {
            Failure failure = failure(e);
            if (failure.type == Failure.Type.REFUSED) {
                return CapabilityResponse.getDefaultInstance();
            }
            throw failure.atFirstRequest(source.options().credentials());
        }
    }

    GetResponse get(GetRequest request) throws Failure, InterruptedException {
        try {
            return stub().get(request);
        } catch (StatusRuntimeException e) {
            throw failure(e);
        }
    }

    void subscribe(SubscriptionList list, Receiver receiver) throws InterruptedException {
        awaitTurn();
        ManagedChannel channel = hasSubscribed ? builder.build() : main;
        if (hasSubscribed) {
            others.add(channel);
        }
        hasSubscribed = true;
        ClientCall<SubscribeRequest, ResponseBuffer> grpc = channel.newCall(
                gNMIGrpc.getSubscribeMethod().toBuilder(
                                ProtoUtils.marshaller(SubscribeRequest.getDefaultInstance()), new ResponseBuffer())
                        .build(),
                CallOptions.DEFAULT);
        Call call = new Call(grpc);
        receiver.started(call);
        grpc.start(
                new ClientCall.Listener<>() {
                    private int unacknowledged;

                    @Override
                    public void onMessage(ResponseBuffer response) {
                        receiver.receive(response.bytes(), response.length());
                        if (++unacknowledged == ResponseBuffer.BATCH) {
                            unacknowledged = 0;
                            grpc.request(ResponseBuffer.BATCH);
                        }
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        if (others.remove(channel)) {
                            channel.shutdown();
                        }
                        receiver.ended(Failure.of(status, source));
                    }
                },
                new Metadata());
        grpc.request(2 * ResponseBuffer.BATCH);
        call.send(SubscribeRequest.newBuilder().setSubscribe(list).build());
    }

    @Override
    public void close() {
        main.shutdownNow();
        others.forEach(ManagedChannel::shutdownNow);
    }

    private gNMIGrpc.gNMIBlockingStub stub() throws InterruptedException {
        awaitTurn();
        return gNMIGrpc.newBlockingStub(main)
                .withDeadlineAfter(source.options().timeout().toNanos(), TimeUnit.NANOSECONDS);
    }

    private Failure failure(StatusRuntimeException e) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return Failure.of(e.getStatus(), source);
    }

    private void awaitTurn() throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(nextRequestNs - System.nanoTime());
        nextRequestNs = System.nanoTime() + REQUEST_GAP.toNanos();
    }
}
