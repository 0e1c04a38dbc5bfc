package io.fabrictwin.operations.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A webhook's far end, on loopback. It keeps the alerts that it accepts. */
final class Inbox implements AutoCloseable {
    static final String REJECTED = "not-to-its-taste";

    final List<JsonNode> alerts = new CopyOnWriteArrayList<>();
    final List<String> authorizations = new CopyOnWriteArrayList<>();
    final AtomicInteger refusals = new AtomicInteger();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    Inbox() throws IOException {
        server.createContext("/", exchange -> {
            JsonNode body = new ObjectMapper().readTree(exchange.getRequestBody());
            boolean rejects = body.toString().contains(REJECTED);
            boolean refuses = rejects || refusals.getAndDecrement() > 0;
            if (!refuses) {
                authorizations.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
                body.get("alerts").forEach(alerts::add);
            }
            exchange.sendResponseHeaders(rejects ? 400 : refuses ? 503 : 200, -1);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
    }

    /** Each incident's alert as its status, kind, subject and severity. */
    List<String> lines() {
        return alerts.stream()
                .filter(alert -> alert.at("/labels/kind").isTextual())
                .map(alert -> String.join(
                        " ",
                        alert.get("status").asText(),
                        alert.at("/labels/kind").asText(),
                        alert.at("/labels/subject").asText(),
                        alert.at("/labels/severity").asText()))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
