package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** The load of the pipeline's benchmarks: every metric, every port busy, and four active VOQs a port. */
final class BusyFabric {
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    static final FabricSettings SETTINGS = new FabricSettings(Transport.SCHEDULED, 2_000L, 1_000_000L, List.of());

    private static final int RANKS = 5;
    private static final long JITTER_NS = 5_000_000;

    @Option(names = "--preset", description = "The fabric. Default: ${DEFAULT-VALUE}.")
    String preset = "ddc-1280";

    @Option(names = "--sample-interval", description = "Default: ${DEFAULT-VALUE}.")
    String interval = "1s";

    @Option(names = "--all-to-all", description = "One job on all ports, so that every leaf has a VOQ for each.")
    boolean allToAll;

    long periodNs() {
        return Quantities.duration(interval).toNanos();
    }

    /** Noise where it can be, which costs nothing to make at any size. All-to-all needs the emulator. */
    TelemetrySource frames(int windows) {
        Duration period = Duration.ofNanos(periodNs());
        Duration length = period.multipliedBy(windows);
        return allToAll
                ? new VirtualRun(lasting(length), START)
                : new NoisyFabric(Preset.named(preset).wiring(), START, period, length);
    }

    Scenario lasting(Duration duration) {
        Topology topology = Preset.named(preset).topology();
        int ranks = allToAll ? topology.ports() : RANKS;
        int groups = topology.ports() / ranks;
        List<Job> jobs = new ArrayList<>();
        for (int group = 0; group < groups; group++) {
            int first = group;
            List<Integer> ports = IntStream.range(0, ranks)
                    .mapToObj(rank -> first + rank * groups)
                    .toList();
            long bytes = topology.portSpeedBps(0) / 8 * (10 + group % 7) / 100;
            Step step = Step.of(Workload.ALL_TO_ALL, bytes, periodNs() / 4);
            jobs.add(new Job("job-" + group, ports, List.of(step), Job.ENDLESS, 0, Scenario.NEVER, JITTER_NS, 0, 0, 0));
        }
        return Scenario.on(topology)
                .withJobs(jobs)
                .withTelemetry(
                        new TelemetryQuality(periodNs(), TelemetryQuality.Tier.FULL, false, periodNs() / 100, 0, 0, 0))
                .withDuration(duration.toNanos());
    }
}
