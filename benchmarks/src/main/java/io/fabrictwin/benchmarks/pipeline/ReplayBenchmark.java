package io.fabrictwin.benchmarks.pipeline;

import com.sun.management.OperatingSystemMXBean;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.formats.recording.RecordingInfo;
import io.fabrictwin.formats.recording.RecordingWriter;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.twin.RunTotals;
import io.fabrictwin.twin.Twin;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Replays a recording of a busy fabric, from the file to the report, and prints how long that took. */
@Command(name = "replay", description = "Time the replay of a busy fabric: every metric, and four active VOQs a port.")
public final class ReplayBenchmark implements Callable<Integer> {
    private static final Scope SCOPE = new Scope(Scope.DEFAULT_FABRIC, "benchmark");

    @Option(names = "--preset", description = "The fabric. Default: ${DEFAULT-VALUE}.")
    String preset = "ddc-1280";

    @Option(names = "--minutes", description = "How much to record, at 10 s samples. Default: ${DEFAULT-VALUE}.")
    int minutes = 60;

    @Option(
            names = "--recording",
            paramLabel = "FILE",
            description = "Keep the recording here, or use the one that is here.")
    @Nullable
    Path kept;

    @Option(
            names = "--each",
            description = "Time what-if --each on it instead: the replay, and then every single failure.")
    boolean each;

    @Override
    public Integer call() throws IOException {
        Path file = kept == null ? Files.createTempFile("fabric-twin-replay", ".ftr") : kept;
        try {
            if (kept == null || !Files.exists(file)) {
                System.err.println("Recording " + minutes + " minutes of " + preset + "...");
                record(file);
            }
            if (each) {
                rankFailures(file);
            } else {
                replay(file);
            }
        } finally {
            if (kept == null) {
                Files.delete(file);
            }
        }
        return 0;
    }

    private void record(Path file) throws IOException {
        BusyFabric load = new BusyFabric();
        load.preset = preset;
        load.interval = "10s";
        VirtualRun run = new VirtualRun(load.lasting(Duration.ofMinutes(minutes)));
        RecordingInfo info = new RecordingInfo(SCOPE, "the replay benchmark", run.settings());
        try (RecordingWriter writer =
                RecordingWriter.start(new BufferedOutputStream(Files.newOutputStream(file)), info)) {
            for (Telemetry record = run.next(); record != null; record = run.next()) {
                writer.write(record);
            }
            writer.finish();
        }
    }

    private static void rankFailures(Path file) throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long startNs = System.nanoTime();
        long startCpuNs = system.getProcessCpuTime();
        long startThreadNs = threads.getCurrentThreadCpuTime();
        RecordedLoad load;
        try (TelemetrySource source = Recordings.open(List.of(file))) {
            load = RecordedLoad.read(
                    source, Objects.requireNonNullElse(source.settings(), FabricSettings.DEFAULT), done -> {});
        }
        long readThreadNs = threads.getCurrentThreadCpuTime();
        int failures = new WhatIf(load).each(Changes.NONE).failures().size();

        System.out.printf("%,d failures ranked%n", failures);
        System.out.printf("wall time        %7.1f s%n", (System.nanoTime() - startNs) / 1e9);
        System.out.printf("CPU, all threads %7.1f s%n", (system.getProcessCpuTime() - startCpuNs) / 1e9);
        System.out.printf("CPU, replaying   %7.1f s%n", (readThreadNs - startThreadNs) / 1e9);
        System.out.printf("CPU, ranking     %7.1f s%n", (threads.getCurrentThreadCpuTime() - readThreadNs) / 1e9);
        ManagementFactory.getMemoryMXBean().gc();
        long heapBytes =
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        System.out.printf(
                "heap kept        %7.1f MB, with %d phases%n",
                heapBytes / 1e6, load.phases().size());
    }

    private static void replay(Path file) throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        RunTotals totals = new RunTotals();
        long startNs = System.nanoTime();
        long startCpuNs = system.getProcessCpuTime();
        long startThreadNs = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        long firstNs = Long.MAX_VALUE;
        long lastNs = 0;
        Twin twin;
        try (TelemetrySource source = Recordings.open(List.of(file))) {
            twin = new Twin(SCOPE, Objects.requireNonNullElse(source.settings(), FabricSettings.DEFAULT), totals);
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                twin.accept(record);
                firstNs = Math.min(firstNs, record.arrivalNs());
                lastNs = record.arrivalNs();
            }
        }
        double wallS = (System.nanoTime() - startNs) / 1e9;
        double cpuS = (system.getProcessCpuTime() - startCpuNs) / 1e9;
        double threadS = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - startThreadNs) / 1e9;
        double recordedS = (lastNs - firstNs) / 1e9;
        ManagementFactory.getMemoryMXBean().gc();
        long heapBytes =
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();

        System.out.printf(
                "%,d values of %,d devices over %,.0f s, with %d incidents%n",
                totals.values(),
                twin.topology().wiring().devices().size(),
                recordedS,
                totals.incidents().size());
        System.out.printf("wall time        %7.1f s, %,.0f times real time%n", wallS, recordedS / wallS);
        System.out.printf("CPU, all threads %7.1f s, %,.0f times real time%n", cpuS, recordedS / cpuS);
        System.out.printf("CPU, the twin's  %7.1f s, %,.0f ns a value%n", threadS, 1e9 * threadS / totals.values());
        System.out.printf("heap kept        %7.1f MB%n", heapBytes / 1e6);
    }
}
