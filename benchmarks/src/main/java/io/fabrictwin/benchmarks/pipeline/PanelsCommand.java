package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.app.storage.GrafanaHint;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.benchmarks.grafana.OperatorRecords;
import io.fabrictwin.benchmarks.grafana.Selection;
import io.fabrictwin.benchmarks.grafana.ShippedQuery;
import io.fabrictwin.benchmarks.grafana.Viewer;
import io.fabrictwin.embedded.DataDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times each shipped query as the read-only user, with all devices and ports picked. */
@Command(name = "panels", description = "Time every query of the Grafana dashboards on a day of ddc-1280.")
public final class PanelsCommand implements Callable<Integer> {
    private static final int TRIES = 3;
    private static final int SHOWN = 8;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Keep the day here, or use the one that is here.")
    @Nullable
    Path kept;

    private record Timing(ShippedQuery query, double wallS, double serverCpuS) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create();
                DataDirectory directory =
                        DataDirectory.at(kept == null ? scratch.path() : kept).lock();
                OpenStore open = OpenStore.serve(StoreConfig.EMBEDDED, directory)) {
            if (!open.store().run(StoredDay.SCOPE).isComplete()) {
                System.err.println("Storing a day, which takes some minutes...");
                StoredDay.fill(open.store());
                open.store().run(StoredDay.SCOPE).markComplete("the panels benchmark");
            }
            Viewer writer = Viewer.asWriter(open.readerSettings(), directory);
            // Merges that the day's inserts would have had a day for.
            for (long parts = -1, now = countParts(writer); now != parts; parts = now, now = countParts(writer)) {
                Thread.sleep(10_000);
            }
            boolean day = report("The whole day", Duration.ofDays(1), open);
            boolean windows = report(
                    "The longest range that is read window by window",
                    StoredDay.PERIOD.multipliedBy(StoredDay.FINE_WINDOWS),
                    open);
            return day && windows ? 0 : 1;
        }
    }

    private static long countParts(Viewer server) throws IOException, InterruptedException {
        return server.ask("SELECT countIf(active) AS parts FROM system.parts")
                .column("parts")
                .get(0)
                .asLong();
    }

    /** Returns whether each query took under a second. */
    private static boolean report(String title, Duration length, OpenStore open)
            throws IOException, InterruptedException {
        Instant end = StoredDay.START.plus(Duration.ofDays(1));
        Selection selection = new Selection(end.minus(length), end, Map.of())
                .with("fabric", StoredDay.SCOPE.fabric())
                .with("run", StoredDay.SCOPE.run())
                .with("device")
                .with("port")
                .with("host")
                .with("job", OperatorRecords.JOB)
                .with("scenario", OperatorRecords.SCENARIO);
        Viewer viewer = new Viewer(open.readerSettings());
        ProcessHandle server = Objects.requireNonNull(open.serverProcess());
        Set<String> seen = new HashSet<>();
        List<Timing> timings = new ArrayList<>();
        for (ShippedQuery query : ShippedQuery.readAll(GrafanaHint.provisioningFolder())) {
            if (seen.add(query.sql())) {
                double[] wallS = new double[TRIES];
                double startCpuS = cpuS(server);
                for (int i = 0; i < TRIES; i++) {
                    long startNs = System.nanoTime();
                    viewer.ask(selection.expand(query.sql()));
                    wallS[i] = (System.nanoTime() - startNs) / 1e9;
                }
                Arrays.sort(wallS);
                timings.add(new Timing(query, wallS[TRIES / 2], (cpuS(server) - startCpuS) / TRIES));
            }
        }
        timings.sort(Comparator.comparingDouble(Timing::serverCpuS).reversed());
        System.out.printf(
                "%n%s: %d queries; the median took %.2f s and the slowest %.2f s. The costliest:%n%8s %8s%n",
                title,
                timings.size(),
                timings.stream()
                        .mapToDouble(Timing::wallS)
                        .sorted()
                        .skip(timings.size() / 2)
                        .findFirst()
                        .orElseThrow(),
                timings.stream().mapToDouble(Timing::wallS).max().orElseThrow(),
                "wall s",
                "CPU s");
        timings.stream()
                .limit(SHOWN)
                .forEach(timing ->
                        System.out.printf("%8.2f %8.2f  %s%n", timing.wallS(), timing.serverCpuS(), timing.query()));
        return timings.stream().allMatch(timing -> timing.wallS() < 1);
    }

    private static double cpuS(ProcessHandle server) {
        return Stream.concat(Stream.of(server), server.descendants())
                .mapToDouble(process ->
                        process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3)
                .sum();
    }
}
