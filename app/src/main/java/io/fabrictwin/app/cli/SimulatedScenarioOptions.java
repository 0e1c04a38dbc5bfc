package io.fabrictwin.app.cli;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.emulator.training.TrainingSimulation;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Quantities;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that say what {@code simulate} runs: one job on a preset, or a scenario file with a few changes. */
final class SimulatedScenarioOptions {
    private static final List<String> JOB_FLAGS = List.of(
            "--preset",
            "--workload",
            "--size",
            "--ranks",
            "--placement",
            "--iterations",
            "--compute",
            "--hot-experts",
            "--gpus-per-host");

    private static final double HOT_FACTOR = 4;
    private static final int GPUS_OF_A_TRAINING_HOST = 8;
    private static final Duration LONGEST = Duration.ofDays(30);

    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    @Option(names = "--scenario", paramLabel = "FILE", description = "A YAML scenario, in place of the next eight.")
    @Nullable
    Path file;

    @Option(names = "--preset", paramLabel = "P", description = "small (the default), ddc-1280, ddc-4608 or ddc-32k.")
    @Nullable
    String preset;

    @Option(
            names = "--workload",
            paramLabel = "W",
            description = "permutation, incast, all-reduce, all-gather, reduce-scatter, all-to-all or broadcast.")
    @Nullable
    String workload;

    @Option(names = "--size", paramLabel = "BYTES", description = "Such as 24000000 or 24MB.")
    @Nullable
    String size;

    @Option(names = "--ranks", paramLabel = "N", description = "How many ports take part. Default: all.")
    @Nullable
    Integer ranks;

    @Option(names = "--placement", description = "spread (the default), rail, packed or random.")
    @Nullable
    Placement placement;

    @Option(names = "--iterations", paramLabel = "N", description = "Default: 1, or as many as fit in --duration.")
    @Nullable
    Integer iterations;

    @Option(names = "--compute", paramLabel = "TIME", description = "The gap before each collective.")
    Duration compute = Duration.ZERO;

    @Option(names = "--hot-experts", paramLabel = "N", description = "Ranks that draw 4 shares of an all-to-all.")
    int hotExperts;

    @Mixin
    NcclOptions nccl;

    @Mixin
    DesignOptions design;

    @Option(names = "--fail", paramLabel = "PART", description = "A device, or device|link, that is down throughout.")
    List<String> failed = new ArrayList<>();

    @Option(names = "--duration", paramLabel = "TIME", description = "Simulated time. Default: until the jobs end.")
    @Nullable
    Duration duration;

    @Option(names = "--seed", paramLabel = "N", description = "The same seed gives the same run. Default: 1.")
    @Nullable
    Long seed;

    @Option(names = "--sample-interval", paramLabel = "TIME", description = "Of the telemetry. Default: 1s.")
    @Nullable
    Duration sampleInterval;

    @Option(names = "--tier", description = "link-state, counters, voq-bytes, watermarks or full (the default).")
    @Nullable
    String tier;

    Scenario scenario() {
        if (file == null) {
            return change(fromFlags());
        }
        refuse(JOB_FLAGS, "--scenario; set it in the file");
        Scenario read = ScenarioFile.read(YamlFile.read(file), seed);
        return change(read.withJobs(read.jobs().stream()
                .map(job -> job.withNccl(nccl.change(job.nccl())))
                .toList()));
    }

    /** The fabric for a training step, which brings its own job. */
    TrainingSimulation.Cluster cluster() {
        refuse(
                List.of("--workload", "--size", "--iterations", "--hot-experts", "--duration"),
                "--aicb, whose file gives the job");
        if (file != null) {
            refuse(List.of("--preset"), "--scenario; set it in the file");
        }
        Scenario fabric = file != null ? ScenarioFile.read(YamlFile.read(file), seed) : onPreset(Preset.DDC_1280);
        return new TrainingSimulation.Cluster(
                change(fabric),
                Objects.requireNonNullElse(placement, Placement.RAIL),
                nccl.over(Nccl.DEFAULT.withGpusPerHost(GPUS_OF_A_TRAINING_HOST)));
    }

    long computeNs() {
        return nanos("--compute", compute, 0);
    }

    private Scenario change(Scenario base) {
        List<Fault> faults = new ArrayList<>(base.faults());
        failed.forEach(part -> faults.add(Fault.failed(base.topology().part(part))));
        TelemetryQuality telemetry = base.telemetry();
        if (sampleInterval != null) {
            telemetry = telemetry.withPeriod(nanos("--sample-interval", sampleInterval, 1));
        }
        if (tier != null) {
            telemetry = telemetry.withTier(YamlSection.constant(TelemetryQuality.Tier.class, tier));
        }
        return design.change(base)
                .withFaults(faults)
                .withTelemetry(telemetry)
                .withDuration(duration == null ? base.durationNs() : nanos("--duration", duration, 1));
    }

    private void refuse(List<String> flags, String with) {
        for (String flag : flags) {
            if (spec.commandLine().getParseResult().hasMatchedOption(flag)) {
                throw new BadInputException(flag + " cannot be used with " + with);
            }
        }
    }

    private Scenario onPreset(Preset fallback) {
        return Scenario.on((preset == null ? fallback : Preset.named(preset)).topology())
                .withSeed(Objects.requireNonNullElse(seed, 1L));
    }

    private Scenario fromFlags() {
        if (workload == null || size == null) {
            throw new BadInputException(
                    "give --workload and --size, such as '--workload all-reduce --size 24MB', or give --scenario");
        }
        Workload kind = YamlSection.constant(Workload.class, workload);
        if (hotExperts < 0 || (hotExperts > 0 && kind != Workload.ALL_TO_ALL)) {
            throw new BadInputException("--hot-experts takes a count, and goes with --workload all-to-all");
        }
        if ((ranks != null && ranks < 2) || (iterations != null && iterations < 1)) {
            throw new BadInputException("--ranks must be 2 or more, and --iterations 1 or more");
        }
        Scenario fabric = onPreset(Preset.SMALL);
        Topology topology = fabric.topology();
        Nccl pipelined = nccl.change(null);
        Step step =
                new Step(kind, Quantities.bytes(size), computeNs(), hotExperts, HOT_FACTOR, 0, Step.Order.INTERLEAVED);
        List<Integer> ports = Objects.requireNonNullElse(placement, Placement.SPREAD)
                .place(
                        topology,
                        Objects.requireNonNullElse(ranks, topology.ports()),
                        pipelined == null ? 1 : pipelined.gpusPerHost(),
                        new BitSet(),
                        fabric.seed());
        long repeats = iterations != null ? iterations : duration == null ? 1 : Job.ENDLESS;
        return fabric.withJobs(
                List.of(Job.of("job-0", ports, List.of(step), repeats).withNccl(pipelined)));
    }

    private static long nanos(String flag, Duration time, long leastNs) {
        if (time.compareTo(LONGEST) > 0 || time.toNanos() < leastNs) {
            throw new BadInputException(flag + " must be between " + leastNs + "ns and 30d");
        }
        return time.toNanos();
    }
}
