package io.fabrictwin.emulator.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.HostLayout;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Serves each host's metrics at {@code /HOST/metrics}, and the jobs at {@code /pods} as kube-state-metrics would. */
final class HostServer implements AutoCloseable {
    private final Scenario scenario;
    private final RunningFabric running;
    private final HttpServer server;
    private final Map<String, Integer> hostByPath = new HashMap<>();

    private HostServer(Scenario scenario, RunningFabric running, HttpServer server) {
        this.scenario = scenario;
        this.running = running;
        this.server = server;
        HostLayout hosts = scenario.topology().hosts();
        IntStream.range(0, hosts.count()).forEach(host -> hostByPath.put("/" + hosts.name(host) + "/metrics", host));
    }

    static HostServer start(Scenario scenario, RunningFabric running, InetSocketAddress address) throws IOException {
        HostServer hosts = new HostServer(scenario, running, HttpServer.create(address, 1024));
        hosts.server.createContext("/", hosts::answer);
        hosts.server.start();
        return hosts;
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            Integer host = hostByPath.get(path);
            Optional<String> page = host != null
                    ? running.now(fabric -> Optional.ofNullable(fabric.readHost(host)))
                            .map(ExporterPage::of)
                    : path.equals("/pods") ? Optional.of(pods()) : Optional.empty();
            byte[] body = page.orElse("").getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(
                    page.isPresent() ? 200 : host == null ? 404 : 503, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    /** A pod on each host of each job that is running. */
    private String pods() {
        long epochNs = running.now(LiveFabric::epochNs);
        long nowNs = running.now(LiveFabric::nowNs);
        StringBuilder text = new StringBuilder("# TYPE kube_pod_info gauge\n");
        for (Job job : scenario.jobs()) {
            String name = ExporterPage.label(job.name());
            for (String host : nowNs < job.startNs() || nowNs > job.stopNs()
                    ? List.<String>of()
                    : scenario.topology().hosts().namesOn(job.ports())) {
                String pod = "{namespace=\"default\",pod=\"" + name + "-" + host + "\"";
                text.append("kube_pod_info")
                        .append(pod)
                        .append(",node=\"")
                        .append(host)
                        .append("\"} 1\n");
                text.append("kube_pod_labels")
                        .append(pod)
                        .append(",label_training_kubeflow_org_job_name=\"")
                        .append(name)
                        .append("\"} 1\n");
                text.append("kube_pod_start_time")
                        .append(pod)
                        .append("} ")
                        .append((epochNs + job.startNs()) / 1_000_000_000L)
                        .append('\n');
            }
        }
        return text.toString();
    }
}
