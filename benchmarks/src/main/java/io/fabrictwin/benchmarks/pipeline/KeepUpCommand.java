package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.Pause;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.sink.RollupTimer;
import io.fabrictwin.analytics.sink.StoreSink;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.analytics.streams.TwinStreams;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Publishes frames in real time, and asks the store again and again which window it has. */
@Command(
        name = "keep-up",
        description = "The time from a window's close to a queryable result, with frames sent in real time.")
public final class KeepUpCommand implements Callable<Integer> {
    private static final Duration ASK_EVERY = Duration.ofMillis(200);

    @Spec
    CommandSpec spec;

    @Mixin
    BusyFabric fabric;

    @Option(names = "--windows", description = "How many are timed. Default: ${DEFAULT-VALUE}.")
    int windows = 120;

    @Option(names = "--warm-up", description = "Untimed windows first. Default: ${DEFAULT-VALUE}.")
    int warmUp = 30;

    @Override
    public Integer call() throws IOException {
        long periodNs = fabric.periodNs();
        TelemetrySource run = fabric.frames(warmUp + windows);
        long startNs = TimeUnit.SECONDS.toNanos(BusyFabric.START.getEpochSecond());
        RunKey flow = RunKey.live(Scope.DEFAULT_FABRIC);
        try (Embedded servers = Embedded.start();
                KafkaCluster cluster = servers.topics("keep-up");
                RollupTimer unused = RollupTimer.start(servers.store());
                StoreSink sink = StoreSink.start(cluster, servers.store());
                TwinStreams twin = TwinStreams.start(cluster, servers.store());
                TelemetryPublisher publisher = TelemetryPublisher.start(cluster, flow, BusyFabric.SETTINGS)) {
            // The run's clock reads startNs at this moment of the machine's.
            long offsetNs = System.nanoTime() - startNs;
            CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> send(run, offsetNs, publisher));
            StoredRun stored = servers.store().run(flow.scope());
            List<Long> delaysNs = new ArrayList<>();
            double cpuS = 0;
            long timedFromNs = 0;
            for (int window = 1; window <= warmUp + windows; ) {
                twin.check();
                sink.check();
                long endNs = startNs + window * periodNs;
                Pause.of(Duration.ofNanos(Math.max(ASK_EVERY.toNanos(), endNs + offsetNs - System.nanoTime())));
                Windowed<FabricWindow> last = stored.latestFabric(TimeRange.since(endNs - 1));
                for (; last != null && endNs <= last.endNs(); window++, endNs += periodNs) {
                    if (window > warmUp) {
                        delaysNs.add(System.nanoTime() - offsetNs - endNs);
                    } else {
                        cpuS = servers.javaCpuSeconds() + servers.clickHouseCpuSeconds();
                        timedFromNs = System.nanoTime();
                    }
                }
            }
            double cores = (servers.javaCpuSeconds() + servers.clickHouseCpuSeconds() - cpuS)
                    * 1e9
                    / (System.nanoTime() - timedFromNs);
            sending.join();
            print(delaysNs, publisher.counts().sentValues() / (warmUp + windows), cores, servers.peakResidentBytes());
        }
        return 0;
    }

    private static void send(TelemetrySource run, long offsetNs, TelemetryPublisher publisher) {
        try {
            for (Telemetry record = run.next(); record != null; record = run.next()) {
                Pause.of(Duration.ofNanos(Math.max(0, record.arrivalNs() + offsetNs - System.nanoTime())));
                publisher.put(record);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void print(List<Long> delaysNs, long valuesPerWindow, double cores, double residentBytes) {
        List<Long> sorted = delaysNs.stream().sorted().toList();
        PrintWriter out = spec.commandLine().getOut();
        out.println(Format.count(sorted.size(), "window") + " of " + Format.count(valuesPerWindow, "value")
                + ", from close to query:");
        out.println("  median " + Format.duration((double) sorted.get(sorted.size() / 2))
                + ", p99 " + Format.duration((double) sorted.get((int) Math.ceil(0.99 * sorted.size()) - 1))
                + ", the last " + Format.duration((double) delaysNs.get(delaysNs.size() - 1)));
        out.println("Emulator, broker, twin, sink and ClickHouse used " + Format.number(cores) + " cores, and at most "
                + Format.bytes(residentBytes) + ".");
        out.flush();
    }
}
