package io.fabrictwin.app.cli;

import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.app.output.Progress;
import io.fabrictwin.app.simulation.OutcomeText;
import io.fabrictwin.app.simulation.SimulationFiles;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        description = "Run the cell-level engine once, on a workload or a scenario file.",
        sortOptions = false)
final class SimulateCommand implements Callable<Integer> {
    private static final Duration WORTH_A_NOTE = Duration.ofSeconds(30);
    private static final Duration TOO_LONG = Duration.ofHours(1);

    @Mixin
    SimulatedScenarioOptions scenarioOptions;

    @Option(names = "--mode", description = "cell (the default), or credit: faster, for long runs.")
    Detail mode = Detail.CELL;

    @Option(names = "--compare", description = "Run all three transports, and print them side by side.")
    boolean compare;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the telemetry (.ftr, .csv or .csv.gz), and beside it the truth (.truth.jsonl).")
    @Nullable
    Path recording;

    @Option(names = "--allow-long", description = "Start a run that is expected to take over an hour.")
    boolean allowLong;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() {
        Scenario scenario = scenarioOptions.scenario();
        if (compare) {
            compareTransports(scenario);
            return 0;
        }
        SimulationFiles files = recording == null ? null : new SimulationFiles(recording);
        Simulation simulation = Simulation.of(scenario, mode);
        announceCost(
                simulation.expectedCpuTime().plus(files == null ? Duration.ZERO : simulation.expectedRecordingTime()));
        Outcome outcome;
        try (Progress progress = new Progress(output.err(), "Simulating")) {
            outcome = files == null ? simulation.run(progress::update) : files.write(simulation, progress::update);
        }
        output.print(outcome, out -> OutcomeText.print(outcome, out));
        if (files != null) {
            output.err().println(Text.printable("Wrote " + recording + " and " + files.truth()));
        }
        return 0;
    }

    private void compareTransports(Scenario scenario) {
        if (recording != null || scenarioOptions.transport != null) {
            throw new BadInputException("--compare runs every transport, so it takes neither --transport nor --output");
        }
        Map<Transport, Simulation> simulations = new EnumMap<>(Transport.class);
        for (Transport transport : Transport.values()) {
            simulations.put(transport, Simulation.of(scenario.withTransport(transport), mode));
        }
        announceCost(
                simulations.values().stream().map(Simulation::expectedCpuTime).reduce(Duration.ZERO, Duration::plus));
        Map<String, Outcome> outcomes = new LinkedHashMap<>();
        simulations.forEach((transport, simulation) -> {
            try (Progress progress = new Progress(output.err(), "Simulating " + Json.label(transport))) {
                outcomes.put(Json.label(transport), simulation.run(progress::update));
            }
        });
        output.print(outcomes, out -> OutcomeText.compare(outcomes, out));
    }

    private void announceCost(Duration cost) {
        String expectation = "would take about " + Format.duration(cost.toSeconds() * 1e9);
        if (cost.compareTo(TOO_LONG) > 0 && !allowLong) {
            throw new BadInputException("this run " + expectation + "; make it smaller, "
                    + (mode == Detail.CELL ? "use --mode credit, " : "") + "or add --allow-long");
        }
        if (cost.compareTo(WORTH_A_NOTE) > 0) {
            output.err().println("This run " + expectation.replace("would", "will") + ".");
            output.err().flush();
        }
    }
}
