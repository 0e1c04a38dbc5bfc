package io.fabrictwin.app.demo;

import io.fabrictwin.analytics.kafka.Flow;
import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.output.RunReport;
import io.fabrictwin.app.pipeline.Pipeline;
import io.fabrictwin.app.pipeline.PipelineRole;
import io.fabrictwin.app.pipeline.StoredReport;
import io.fabrictwin.app.storage.DataDirectory;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedDevice;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.input.YamlFile;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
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
    private static final int DEVICES_AT_ONE_SECOND = 100;
    private static final DateTimeFormatter RUN_NAME =
            DateTimeFormatter.ofPattern("'demo-'uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Preset preset;
    private final ServedFabric fabric;
    private final Pipeline pipeline;
    private final StoredRun run;
    private final List<String> notes;

    private Demo(Preset preset, ServedFabric fabric, Pipeline pipeline, Scope scope, DataDirectory directory) {
        this.notes = Stream.concat(pipeline.notes().stream(), pipeline.grafanaHint(directory).stream())
                .toList();
        this.preset = preset;
        this.fabric = fabric;
        this.pipeline = pipeline;
        this.run = pipeline.store().run(scope);
    }

    public static Demo start(Preset preset, Config config, DataDirectory directory) {
        Scenario scenario = DemoScenario.of(preset);
        ServedFabric fabric = ServedFabric.start(scenario, ServeOptions.LOOPBACK);
        Pipeline pipeline = null;
        try {
            pipeline = Pipeline.open(config, directory, EnumSet.allOf(PipelineRole.class));
            Scope scope = new Scope(config.fabric(), RUN_NAME.format(Instant.now()));
            pipeline.serve(scope);
            pipeline.collect(Flow.newAttempt(scope), targets(fabric.devices()), fabric.settings());
            return new Demo(preset, fabric, pipeline, scope, directory);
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
            if (reporting == fabric.devices().size()) {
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

    /** Every device speaks gNMI, and the first leaves' ports are polled over SNMP as well. */
    private static CollectorSettings targets(List<ServedDevice> devices) {
        StringBuilder yaml = new StringBuilder("sample-interval: "
                + (devices.size() <= DEVICES_AT_ONE_SECOND ? "1s" : "5s") + "\ninsecure: true\ntargets:\n");
        for (int index = 0; index < devices.size(); index++) {
            ServedDevice device = devices.get(index);
            String snmp = index < SNMP_LEAVES
                    ? ", snmp: {address: '%s', community: %s}".formatted(device.snmp(), ServedFabric.COMMUNITY)
                    : "";
            yaml.append("  %s: {address: '%s', profile: emulator%s}\n".formatted(device.name(), device.gnmi(), snmp));
        }
        return CollectorSettings.read(YamlFile.parse("the demo's targets", yaml.toString()));
    }
}
