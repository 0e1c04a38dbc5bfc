package io.fabrictwin.app.demo;

import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.emulate.ServedReport;
import io.fabrictwin.app.output.RunReport;
import io.fabrictwin.app.pipeline.Pipeline;
import io.fabrictwin.app.pipeline.PipelineRole;
import io.fabrictwin.app.pipeline.StoredReport;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An emulated fabric, watched through its real sockets by a whole pipeline. Each start is a run of its own, so that it
 * mixes neither with an earlier one nor with a real fabric's data.
 */
public final class Demo implements AutoCloseable {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final Duration WARM_UP_LIMIT = Duration.ofMinutes(3);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int SNMP_LEAVES = 2;
    private static final int DEVICES_AT_TWO_SECONDS = 100;

    /** SONiC refreshes its counters every 10 s and its links' states every 30 s, and would miss the script's faults. */
    private static final int SONIC_STRETCH = 5;

    private static final DateTimeFormatter RUN_NAME =
            DateTimeFormatter.ofPattern("'demo-'uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Preset preset;
    private final Scenario scenario;
    private final Dialect dialect;
    private final ServedFabric fabric;
    private final Pipeline pipeline;
    private final StoredRun run;
    private final List<String> notes;

    private Demo(
            Preset preset,
            Scenario scenario,
            Dialect dialect,
            ServedFabric fabric,
            Pipeline pipeline,
            Scope scope,
            DataDirectory directory) {
        this.notes = Stream.concat(pipeline.notes().stream(), pipeline.grafanaHint(directory).stream())
                .toList();
        this.preset = preset;
        this.scenario = scenario;
        this.dialect = dialect;
        this.fabric = fabric;
        this.pipeline = pipeline;
        this.run = pipeline.store().run(scope);
    }

    public static Demo start(Preset preset, Dialect dialect, Config config, DataDirectory directory) {
        if (dialect.usualLayout().isChassis()) {
            throw new BadInputException("the demo's script needs the fabric elements, which " + Json.label(dialect)
                    + " does not show; give eos, sonic, fboss or native");
        }
        Scenario scenario = DemoScenario.of(preset, dialect == Dialect.SONIC ? SONIC_STRETCH : 1);
        ServedFabric fabric = ServedFabric.start(scenario, ServeOptions.loopback(dialect, dialect.usualLayout()));
        Pipeline pipeline = null;
        try {
            pipeline = Pipeline.open(config, directory, EnumSet.allOf(PipelineRole.class));
            Scope scope = new Scope(config.fabric(), RUN_NAME.format(Instant.now()));
            pipeline.serve(scope);
            pipeline.collect(
                    RunKey.newAttempt(scope), targets(fabric, dialect, scenario.topology()), fabric.settings());
            return new Demo(preset, scenario, dialect, fabric, pipeline, scope, directory);
        } catch (RuntimeException e) {
            if (pipeline != null) {
                pipeline.close();
            }
            fabric.close();
            throw e;
        }
    }

    /**
     * Shows the fabric as the store has it. The script of faults, and the duration, begin once every device is there.
     *
     * @param duration null for no limit
     * @param stopped waits for at most the given time, and tells whether to stop
     */
    public void play(@Nullable Duration duration, Predicate<Duration> stopped, DemoView view) {
        if (!warmUp(stopped)) {
            return;
        }
        pipeline.store().jobs(run.scope()).addToThisRunAlone(jobs(scenario, dialect));
        fabric.beginScript();
        long startNs = System.nanoTime();
        Duration left;
        do {
            pipeline.check();
            Duration elapsed = Duration.ofNanos(System.nanoTime() - startNs);
            Scene scene = look(elapsed);
            if (scene != null) {
                view.show(scene);
            }
            left = duration == null ? LOOK_EVERY : duration.minusNanos(System.nanoTime() - startNs);
        } while (!stopped.test(left.compareTo(LOOK_EVERY) < 0 ? left : LOOK_EVERY) && left.compareTo(LOOK_EVERY) >= 0);
    }

    /** Stops collecting, waits until all is stored, and reads it back. */
    public RunReport finish() {
        pipeline.stopCollecting();
        fabric.close();
        pipeline.drain(PATIENCE, left -> {});
        return StoredReport.of(run);
    }

    @Override
    public void close() {
        pipeline.close();
        fabric.close();
    }

    private boolean warmUp(Predicate<Duration> stopped) {
        long deadlineNs = System.nanoTime() + WARM_UP_LIMIT.toNanos();
        while (!stopped.test(LOOK_EVERY.dividedBy(2))) {
            pipeline.check();
            Scene scene = look(Duration.ZERO);
            int reporting = scene == null ? 0 : scene.fabric().value().getDevicesReporting();
            if (scene != null && reporting == fabric.devices().size() && !scene.isStale()) {
                return true;
            }
            if (System.nanoTime() - deadlineNs > 0) {
                throw new UnavailableException("after " + WARM_UP_LIMIT.toMinutes() + " minutes only " + reporting
                        + " of " + fabric.devices().size() + " devices have reached the store; try --preset small. "
                        + String.join("; ", pipeline.problems()));
            }
        }
        return false;
    }

    /** Returns null before the first window, and while the store is away. The sink reports that. */
    private @Nullable Scene look(Duration elapsed) {
        try {
            return Scene.read(preset.label(), elapsed, run, notes);
        } catch (UnavailableException e) {
            return null;
        }
    }

    /** Each job's name is its id. They are listed from now, so that all their time has data. */
    private static List<JobTable.Allocation> jobs(Scenario scenario, Dialect dialect) {
        Topology topology = scenario.topology();
        IntFunction<String> portNames = dialect.portNames(topology);
        long nowNs = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
        return scenario.jobs().stream()
                .map(job -> new JobTable.Allocation(
                        job.name(),
                        job.name(),
                        "demo",
                        "RUNNING",
                        nowNs,
                        null,
                        topology.hosts().namesOn(job.ports()),
                        job.ports().stream()
                                .map(port -> topology.deviceName(topology.leafOf(port)) + "|" + portNames.apply(port))
                                .toList()))
                .toList();
    }

    /** The first leaves' ports are polled over SNMP as well. */
    private static CollectorSettings targets(ServedFabric fabric, Dialect dialect, Topology topology) {
        int seconds = dialect == Dialect.SONIC ? 10 : topology.devices() <= DEVICES_AT_TWO_SECONDS ? 2 : 5;
        String yaml = "sample-interval: " + seconds + "s\n"
                // EOS has eight queues on every port, most of which never change.
                + "suppress-redundant: " + (dialect == Dialect.EOS) + "\ntimeout: 30s\n"
                + ServedReport.scraping(Objects.requireNonNull(fabric.hostsUrl()), topology.hosts())
                + ServedReport.of(fabric, dialect).targets(topology, SNMP_LEAVES);
        return CollectorSettings.read(YamlFile.parse("the demo's targets", yaml));
    }
}
