package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.gnmi.wire.gNMIGrpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A gNMI server for each busy device. Whatever a client asks for, it gets a whole sample once a period, unless it has
 * yet to take the last: a slow collector is slowed, and loses nothing.
 */
final class BusyServers implements AutoCloseable {
    /** gRPC logs a stack trace for each collector that is killed in mid-sample. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    final List<BusyDevice> devices = IntStream.range(0, BusyDevice.LEAVES + BusyDevice.ELEMENTS)
            .mapToObj(BusyDevice::new)
            .toList();

    private final List<Server> servers = new ArrayList<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Duration period;

    BusyServers(Duration period) throws IOException {
        this.period = period;
        GRPC_LOG.setLevel(Level.SEVERE);
        MethodDescriptor<SubscribeRequest, byte[]> subscribe = gNMIGrpc.getSubscribeMethod().toBuilder(
                        gNMIGrpc.getSubscribeMethod().getRequestMarshaller(), new Encoded())
                .build();
        for (BusyDevice device : devices) {
            servers.add(NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .addService(ServerServiceDefinition.builder(gNMIGrpc.SERVICE_NAME)
                            .addMethod(subscribe, (call, headers) -> stream(device, call))
                            .build())
                    .build()
                    .start());
        }
    }

    /** The lines of a config's targets, which both collectors read. */
    String targets() {
        return IntStream.range(0, devices.size())
                .mapToObj(i -> "  %s: {address: '127.0.0.1:%d'}\n"
                        .formatted(devices.get(i).name, servers.get(i).getPort()))
                .collect(Collectors.joining("", "targets:\n", ""));
    }

    double valuesPerNotification() {
        return (double) devices.stream().mapToInt(BusyDevice::values).sum()
                / devices.stream().mapToInt(BusyDevice::notifications).sum();
    }

    @Override
    public void close() {
        timer.shutdownNow();
        servers.forEach(Server::shutdownNow);
    }

    private ServerCall.Listener<SubscribeRequest> stream(BusyDevice device, ServerCall<SubscribeRequest, byte[]> call) {
        call.sendHeaders(new Metadata());
        call.request(1);
        AtomicBoolean synced = new AtomicBoolean();
        Future<?> sampling = timer.scheduleAtFixedRate(
                () -> {
                    if (call.isReady()) {
                        device.sample(System.currentTimeMillis() * 1_000_000).forEach(call::sendMessage);
                        if (!synced.getAndSet(true)) {
                            call.sendMessage(SubscribeResponse.newBuilder()
                                    .setSyncResponse(true)
                                    .build()
                                    .toByteArray());
                        }
                    }
                },
                period.toNanos() * devices.indexOf(device) / devices.size(),
                period.toNanos(),
                TimeUnit.NANOSECONDS);
        return new ServerCall.Listener<>() {
            @Override
            public void onCancel() {
                sampling.cancel(false);
            }
        };
    }

    private static final class Encoded implements MethodDescriptor.Marshaller<byte[]> {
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
