package io.fabrictwin.app.cli;

import io.fabrictwin.app.emulate.FrameFile;
import io.fabrictwin.app.emulate.ServedReport;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.Layout;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the live engine: behind sockets in real time, or into a file on a virtual clock. */
@Command(
        name = "emulate",
        description = "Serve an emulated fabric over gNMI and SNMP, or write its frames to a recording.",
        sortOptions = false)
final class EmulateCommand implements Callable<Integer> {
    private static final Duration DEFAULT_RECORDING = Duration.ofMinutes(1);

    @Mixin
    OutputOptions output = new OutputOptions();

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description = "small (the default), ddc-1280, ddc-4608 or ddc-32k, with the demo's jobs and faults.")
    @Nullable
    String preset;

    @Option(names = "--scenario", paramLabel = "FILE", description = "A fabric, jobs and faults of your own, as YAML.")
    @Nullable
    Path scenarioFile;

    @Option(names = "--healthy", description = "Leave the faults out.")
    boolean healthy;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "How long to run. Default: the scenario's; else until Ctrl-C, or 60s for a recording.")
    @Nullable
    Duration duration;

    @Option(
            names = "--dialect",
            paramLabel = "NAME",
            description = "Speak as native (the default), sonic, eos, iosxr, srlinux or fboss.")
    Dialect dialect = Dialect.NATIVE;

    @Option(names = "--leaf-asics", paramLabel = "N", description = "For sonic: the leaves in each box. Default: 1.")
    int leafAsics = 1;

    @Option(
            names = "--fabric-asics",
            paramLabel = "N",
            description = "For sonic: the fabric elements in each box. Default: 1.")
    int fabricAsics = 1;

    @Option(
            names = "--chassis",
            description = "For eos: serve the whole fabric as one box, as iosxr and srlinux always do.")
    boolean chassis;

    @Option(
            names = "--gnmi-port",
            paramLabel = "N",
            description = "Box i listens at N + i, leaves first; 0 takes free ports. Default: ${DEFAULT-VALUE}.")
    int gnmiPort = 19_339;

    @Option(names = "--snmp-port", paramLabel = "N", description = "The same for SNMP. Default: ${DEFAULT-VALUE}.")
    int snmpPort = 16_100;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "The address to serve on, with no TLS and no password. Default: loopback.")
    InetAddress address = InetAddress.getLoopbackAddress();

    @Option(
            names = "--write-config",
            paramLabel = "FILE",
            description = "Write a new config file with the boxes as targets, for 'run --config'.")
    @Nullable
    Path configFile;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write a new recording as fast as possible, and serve nothing. Past "
                    + ServedFabric.MAX_DEVICES + " devices this is the default.")
    @Nullable
    Path recording;

    @Option(
            names = "--sample-interval",
            paramLabel = "TIME",
            description = "For a recording or a written config. Default: the scenario's, or 1s.")
    @Nullable
    Duration sampleInterval;

    @Override
    public Integer call() throws IOException {
        Scenario scenario = scenario();
        if (recording == null && isServable(scenario)) {
            serve(scenario);
        } else {
            write(scenario);
        }
        return 0;
    }

    private Scenario scenario() {
        if (preset != null && scenarioFile != null) {
            throw new BadInputException("give --preset or --scenario, not both; a scenario names its own fabric");
        }
        Scenario scenario = scenarioFile != null
                ? ScenarioFile.read(scenarioFile)
                : DemoScenario.of(preset == null ? Preset.SMALL : Preset.named(preset));
        if (sampleInterval != null) {
            scenario = scenario.withTelemetry(scenario.telemetry().withPeriod(sampleInterval.toNanos()));
        }
        if (duration != null) {
            scenario = scenario.withDuration(duration.toNanos());
        }
        return healthy ? scenario.withFaults(List.of()) : scenario;
    }

    private Layout layout() {
        Layout given = new Layout(leafAsics, fabricAsics, chassis);
        return given.equals(Layout.ONE_CHIP_PER_BOX) ? dialect.usualLayout() : given;
    }

    private static boolean isServable(Scenario scenario) {
        return scenario.topology().devices() <= ServedFabric.MAX_DEVICES;
    }

    private void serve(Scenario scenario) throws IOException {
        try (StopSignal stop = StopSignal.listen();
                ServedFabric fabric = ServedFabric.start(
                        scenario, new ServeOptions(address, gnmiPort, snmpPort, dialect, layout()))) {
            ServedReport report = ServedReport.of(fabric, dialect);
            if (configFile != null) {
                report.writeConfig(configFile, scenario, fabric.settings());
            }
            fabric.beginScript();
            output.print(report, report::print);
            if (scenario.durationNs() == Scenario.NEVER) {
                output.err().println("Ctrl-C stops it.");
                output.err().flush();
            }
            stop.await(Duration.ofNanos(scenario.durationNs()));
        }
    }

    private void write(Scenario scenario) throws IOException {
        if (dialect != Dialect.NATIVE || !layout().equals(Layout.ONE_CHIP_PER_BOX) || configFile != null) {
            throw new BadInputException(
                    "--dialect, its layout and --write-config are for serving, which takes no --output and at "
                            + "most " + ServedFabric.MAX_DEVICES + " devices");
        }
        Path file = recording == null ? Path.of((preset == null ? "emulated" : preset) + ".ftr") : recording;
        if (recording == null) {
            output.err().println("Past " + ServedFabric.MAX_DEVICES + " devices nothing is served; writing " + file);
            output.err().flush();
        }
        Scenario bounded =
                scenario.durationNs() == Scenario.NEVER ? scenario.withDuration(DEFAULT_RECORDING.toNanos()) : scenario;
        FrameFile written = FrameFile.write(bounded, file, output.err());
        output.print(written, written::print);
    }
}
