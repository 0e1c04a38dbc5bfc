package io.fabrictwin.emulator.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabrictwin.emulator.dialect.fboss.FbossBox;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Serves over HTTP, at {@code /N}, what {@code fboss2} would print on box N. No real box does: it lets {@code curl} stand in for that command. */
final class FbossServer implements AutoCloseable {
    private static final int BACKLOG = ServedFabric.MAX_DEVICES;

    private final List<FbossBox> boxes;
    private final BoxReader reader;
    private final HttpServer server;
    private final ExecutorService writers = Executors.newCachedThreadPool();

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the sampler is shut down.
    FbossServer(
            RunningFabric running, List<FbossBox> boxes, InetSocketAddress address, ScheduledExecutorService sampler)
            throws IOException {
        this.boxes = boxes;
        reader = new BoxReader(running);
        server = HttpServer.create(address, BACKLOG);
        server.setExecutor(writers);
        server.createContext("/", this::answer);
        pollAll();
        sampler.scheduleAtFixedRate(this::pollAll, 1, 1, TimeUnit.SECONDS);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        writers.shutdownNow();
    }

    private void pollAll() {
        IntStream.range(0, boxes.size()).forEach(this::poll);
    }

    /** Returns whether the box answers. */
    private synchronized boolean poll(int device) {
        Frame frame = reader.snapshot().frame(device);
        if (frame != null) {
            boxes.get(device).poll(frame);
        }
        return frame != null;
    }

    private synchronized String print(int device) {
        return poll(device) ? boxes.get(device).print() : "";
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            int device = path.matches("/\\d{1,4}") ? Integer.parseInt(path.substring(1)) : boxes.size();
            byte[] body = device < boxes.size() ? print(device).getBytes(UTF_8) : new byte[0];
            if (body.length == 0) {
                exchange.sendResponseHeaders(
                        device < boxes.size() ? HttpURLConnection.HTTP_UNAVAILABLE : HttpURLConnection.HTTP_NOT_FOUND,
                        -1);
            } else {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
