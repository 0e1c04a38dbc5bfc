package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.schemas.wire.gnmi.CapabilityRequest;
import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.GetRequest;
import io.fabrictwin.schemas.wire.gnmi.GetResponse;
import io.fabrictwin.schemas.wire.gnmi.SubscribeRequest;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionList;
import io.fabrictwin.schemas.wire.gnmi.gNMIGrpc;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptors;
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
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One channel to a box. Its requests are spaced out, so that a box's control plane is never hurried. */
final class Connection implements AutoCloseable {
    /** At most 20 requests a second. */
    static final Duration REQUEST_GAP = Duration.ofMillis(50);

    /** gRPC logs each packet of a stream that it has given up, and a failure reaches the user by its status anyway. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    static {
        GRPC_LOG.setLevel(Level.SEVERE);
    }

    private final GnmiOptions options;
    private final ManagedChannel managed;
    private final Channel channel;
    private long nextRequestNs = System.nanoTime();

    /** Takes a subscription's responses, on a network thread. */
    interface Receiver {
        /** The bytes are those of a SubscribeResponse, and are reused after the call. */
        void receive(byte[] bytes, int length);

        void ended(Failure why);
    }

    private Connection(GnmiOptions options, ManagedChannel managed) {
        this.options = options;
        this.managed = managed;
        channel = ClientInterceptors.intercept(
                managed,
                MetadataUtils.newAttachHeadersInterceptor(options.credentials().headers()));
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
                    .keepAliveTime(keepalive.toNanos(), TimeUnit.NANOSECONDS)
                    .maxInboundMessageSize(source.options().maxMessageBytes());
            if (!credentials.serverName().isEmpty()) {
                builder.overrideAuthority(new Address(credentials.serverName(), address.getPort()).toString());
            }
            return new Connection(source.options(), builder.build());
        } catch (IOException | IllegalArgumentException e) {
            throw new Failure(
                    Failure.Type.LOST,
                    "tls-ca, tls-cert and tls-key must be PEM files, the key as unencrypted PKCS #8 (" + e.getMessage()
                            + ")");
        }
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
            throw failure.atFirstRequest(options.credentials());
        }
    }

    GetResponse get(GetRequest request) throws Failure, InterruptedException {
        try {
            return stub().get(request);
        } catch (StatusRuntimeException e) {
            throw failure(e);
        }
    }

    /** Returns what cancels the subscription. */
    Runnable subscribe(SubscriptionList list, Receiver receiver) throws InterruptedException {
        awaitTurn();
        ClientCall<SubscribeRequest, ResponseBuffer> call = channel.newCall(
                gNMIGrpc.getSubscribeMethod().toBuilder(
                                ProtoUtils.marshaller(SubscribeRequest.getDefaultInstance()), new ResponseBuffer())
                        .build(),
                CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    private int unacknowledged;

                    @Override
                    public void onMessage(ResponseBuffer response) {
                        receiver.receive(response.bytes(), response.length());
                        if (++unacknowledged == ResponseBuffer.BATCH) {
                            unacknowledged = 0;
                            call.request(ResponseBuffer.BATCH);
                        }
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        receiver.ended(Failure.of(status, options));
                    }
                },
                new Metadata());
        call.request(2 * ResponseBuffer.BATCH);
        call.sendMessage(SubscribeRequest.newBuilder().setSubscribe(list).build());
        return () -> call.cancel("no longer wanted", null);
    }

    @Override
    public void close() {
        managed.shutdownNow();
    }

    private gNMIGrpc.gNMIBlockingStub stub() throws InterruptedException {
        awaitTurn();
        return gNMIGrpc.newBlockingStub(channel)
                .withDeadlineAfter(options.timeout().toNanos(), TimeUnit.NANOSECONDS);
    }

    private Failure failure(StatusRuntimeException e) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return Failure.of(e.getStatus(), options);
    }

    private void awaitTurn() throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(nextRequestNs - System.nanoTime());
        nextRequestNs = System.nanoTime() + REQUEST_GAP.toNanos();
    }
}
