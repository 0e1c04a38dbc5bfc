package io.fabrictwin.benchmarks.faults;

import static io.fabrictwin.benchmarks.faults.RandomFabric.SECOND;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.topology.Preset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Makes cases from seeds. */
final class Trials {
    private static final int CLEARS_A_RUN = 6;

    private Trials() {}

    static Trial of(FaultType trouble, long seed, Dialect dialect) {
        SplittableRandom random =
                new SplittableRandom(31 * seed + trouble.label().hashCode());
        VendorDialect voicing = dialect == Dialect.NATIVE ? null : VendorDialect.draw(dialect, random);
        Trial trial = trouble.group == FaultType.Group.CAUSE
                ? new CauseTrials(trouble, random, voicing).draw()
                : new FaultTrials(trouble, random, voicing).draw();
        return trial.voiced(voicing);
    }

    /** The demo's jobs on {@code ddc-1280}. One job starts late, one stops early, and some counters are cleared. */
    static Trial healthy(long durationNs, long seed) {
        Scenario demo = DemoScenario.of(Preset.DDC_1280);
        SplittableRandom random = new SplittableRandom(seed);
        List<Job> jobs = new ArrayList<>(demo.jobs());
        jobs.set(0, jobs.get(0).between(0, durationNs / 4 * 3));
        jobs.set(1, jobs.get(1).between(durationNs / 4, Scenario.NEVER));
        List<Fault> clears = random.longs(CLEARS_A_RUN, 1, durationNs)
                .mapToObj(atNs -> Fault.of(
                        Fault.Type.COUNTERS_CLEARED,
                        demo.topology()
                                .devicePart(random.nextInt(demo.topology().devices())),
                        atNs,
                        atNs + 1))
                .toList();
        var telemetry =
                new TelemetryQuality(10 * SECOND, TelemetryQuality.Tier.FULL, false, SECOND, 30 * SECOND, 0, 0.002);
        Scenario scenario = demo.withJobs(jobs)
                .withFaults(clears)
                .withTelemetry(telemetry)
                .withDuration(durationNs)
                .withSeed(seed);
        return new Trial(scenario, List.of(), Set.of());
    }
}
