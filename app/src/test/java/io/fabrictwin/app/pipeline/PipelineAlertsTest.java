package io.fabrictwin.app.pipeline;

import com.sun.net.httpserver.HttpServer;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineAlertsTest {
    @Test
    void theAnalyticsRoleSendsItsFabricsIncidents(@TempDir Path folder) throws IOException {
        List<String> posts = new CopyOnWriteArrayList<>();
        HttpServer hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", request -> {
            posts.add(new String(request.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            request.sendResponseHeaders(204, -1);
        });
        hook.start();
        Config config = TestSite.in(
                        folder,
                        1,
                        "alerts: {webhook: {url: 'http://127.0.0.1:%d/'}}"
                                .formatted(hook.getAddress().getPort()))
                .config();
        try (Pipeline pipeline =
                Pipeline.open(config, config.store().directory(folder), Set.of(PipelineRole.ANALYTICS))) {
            pipeline.serve(Scope.live(config.fabric()));
            long nowNs = System.currentTimeMillis() * 1_000_000;
            BatchWriter writer = pipeline.store().writer();
            writer.add(Results.newBuilder()
                    .setVersion(1)
                    .setFabric(config.fabric())
                    .setRun(Scope.LIVE)
                    .setWindowEndNs(nowNs)
                    .addIncidents(Incident.newBuilder()
                            .setId("a")
                            .setKind(IncidentKind.DEVICE_DOWN)
                            .setSubject("ncf-9")
                            .setStartNs(nowNs)
                            .setDetectedNs(nowNs)
                            .setUpdatedNs(nowNs))
                    .build());
            writer.flush();

            Waiting.await("the alert", () -> posts.toString().contains("ncf-9"));
        } finally {
            hook.stop(0);
        }
    }
}
