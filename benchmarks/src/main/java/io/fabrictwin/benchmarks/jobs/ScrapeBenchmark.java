package io.fabrictwin.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ExporterPage;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures the collector as it scrapes many hosts over loopback and encodes their frames. */
@Command(name = "scrape", description = "Measure the CPU that scraping hosts of eight NICs and GPUs takes.")
public final class ScrapeBenchmark implements Callable<Integer> {
    private static final Duration INTERVAL = Duration.ofSeconds(15);
    private static final int RAILS = 8;
    /** An mlx5 NIC has about so many counters besides those of its queues, and a host so many other series. */
    private static final int OTHER_NIC_COUNTERS = 300;

    private static final int OTHER_SERIES = 1500;

    @Option(names = "--hosts", paramLabel = "N", description = "Default: 4096.")
    int hosts = 4096;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Rounds of 15 s that are measured, after one that is not. Default: 2.")
    int rounds = 2;

    private final AtomicLong frames = new AtomicLong();
    private final AtomicLong values = new AtomicLong();
    private final AtomicLong serverCpuNs = new AtomicLong();

    @Override
    public Integer call() throws IOException, InterruptedException {
        String text = page();
        byte[] page = text.getBytes(UTF_8);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), hosts);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, page.length);
                exchange.getResponseBody().write(page);
            }
            serverCpuNs.set(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
        });
        server.start();
        String config = "prometheus: {hosts: {scrape: 'http://127.0.0.1:%d/{host}', hosts: 'gpu-[1-%d]'}}"
                .formatted(server.getAddress().getPort(), hosts);
        try (Collector collector =
                new Collector(CollectorSettings.read(YamlFile.parse("the benchmark", config)), this::encode)) {
            collector.start();
            Thread.sleep(INTERVAL.toMillis());
            long startCpuNs = collectorCpuNs();
            long startFrames = frames.get();
            Thread.sleep(rounds * INTERVAL.toMillis());
            double cpuNs = (double) (collectorCpuNs() - startCpuNs);
            long scrapes = frames.get() - startFrames;
            new PrintWriter(System.out, true, UTF_8)
                    .printf(
                            "%d of %d scrapes, each of %s in %d lines, with %d readings.%n%s of CPU for each: %.2f cores for %d hosts every 15 s.%n",
                            scrapes,
                            (long) rounds * hosts,
                            Format.bytes(page.length),
                            text.lines().count(),
                            values.get() / Math.max(1, frames.get()),
                            Format.duration(cpuNs / scrapes),
                            cpuNs / scrapes * hosts / INTERVAL.toNanos(),
                            hosts);
        } finally {
            server.stop(0);
        }
        return 0;
    }

    /** The whole process, but for the thread that serves the pages. */
    private long collectorCpuNs() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() - serverCpuNs.get();
    }

    private boolean encode(Telemetry record) {
        if (record instanceof Frame frame) {
            frames.incrementAndGet();
            values.addAndGet(frame.valueCount());
        }
        return TelemetryCodec.encode(Scope.live("benchmark"), record).length > 0;
    }

    /** An emulated host's page, among the series that a real one has and that no profile reads. */
    private static String page() {
        LiveFabric fabric = new LiveFabric(
                ScenarioFile.parse(
                        "the benchmark",
                        "{hosts: {rails: %d}, jobs: [{workload: all-reduce, size: 1GB, compute: 1s}]}"
                                .formatted(RAILS)),
                Duration.ofMillis(System.currentTimeMillis()).toNanos());
        fabric.advanceTo(Duration.ofHours(1).toNanos());
        StringBuilder page = new StringBuilder(ExporterPage.of(Objects.requireNonNull(fabric.readHost(0))));
        for (int counter = 0; counter < OTHER_NIC_COUNTERS; counter++) {
            String name = "node_ethtool_received_other_counter_" + counter;
            page.append("# HELP %1$s Network interface counter\n# TYPE %1$s untyped\n".formatted(name));
            for (int rail = 0; rail < RAILS; rail++) {
                page.append("%s{device=\"eth%d\"} 1.234567e+09\n".formatted(name, rail));
            }
        }
        for (int series = 0; series < OTHER_SERIES; series++) {
            page.append("node_cpu_seconds_total{cpu=\"%d\",mode=\"idle\"} 123456.78\n".formatted(series));
        }
        return page.toString();
    }
}
