package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.Pause;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.sink.RollupTimer;
import io.fabrictwin.analytics.sink.StoreSink;
import io.fabrictwin.analytics.streams.TwinStreams;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the demo's small fabric with {@link ChurningDevices}, faster than real time, and prints what is held each minute. */
@Command(name = "soak", description = "Memory and saved state over a long run, with devices and VOQs coming and going.")
public final class SoakCommand implements Callable<Integer> {
    private static final int WINDOWS_PER_SECOND = 10;
    private static final String ROW = "%-8s%-10s%-11s%-13s%-10s%s%n";

    @Spec
    CommandSpec spec;

    @Option(names = "--minutes", description = "Default: ${DEFAULT-VALUE}.")
    int minutes = 30;

    @Override
    public Integer call() throws IOException {
        VirtualRun run = new VirtualRun(DemoScenario.of(Preset.named("small"))
                .withDuration(Duration.ofDays(365).toNanos()));
        ChurningDevices guests = new ChurningDevices();
        PrintWriter out = spec.commandLine().getOut();
        try (Embedded servers = Embedded.start();
                KafkaCluster cluster = servers.topics("soak");
                RollupTimer unused = RollupTimer.start(servers.store());
                StoreSink sink = StoreSink.start(cluster, servers.store());
                TwinStreams twin = TwinStreams.start(cluster, servers.store());
                SavedState state = new SavedState(cluster);
                TelemetryPublisher publisher =
                        TelemetryPublisher.start(cluster, RunKey.live(Scope.DEFAULT_FABRIC), run.settings())) {
            out.printf(Locale.ROOT, ROW, "MINUTE", "WINDOWS", "LIVE HEAP", "SAVED STATE", "PEAK RSS", "LAG");
            long startNs = System.nanoTime();
            for (int second = 1; second <= 60 * minutes; second++) {
                sendSecond(run, guests, publisher);
                twin.check();
                sink.check();
                Pause.of(Duration.ofNanos(Math.max(0, startNs + second * 1_000_000_000L - System.nanoTime())));
                if (second % 60 == 0) {
                    out.printf(
                            Locale.ROOT,
                            ROW,
                            second / 60,
                            second * WINDOWS_PER_SECOND,
                            Format.bytes((double) liveHeapBytes()),
                            Format.bytes((double) state.bytes()),
                            Format.bytes(servers.peakResidentBytes()),
                            Format.count(new Backlog(cluster).lag().twinRecords(), "record"));
                    out.flush();
                }
            }
        }
        return 0;
    }

    private static void sendSecond(VirtualRun run, ChurningDevices guests, TelemetryPublisher publisher) {
        for (int windows = 0; windows < WINDOWS_PER_SECOND; ) {
            Telemetry record = Objects.requireNonNull(run.next());
            if (record instanceof Tick tick && tick.arrivalNs() > run.startNs()) {
                guests.before(tick).forEach(publisher::put);
                windows++;
            }
            publisher.put(record);
        }
    }

    private static long liveHeapBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
