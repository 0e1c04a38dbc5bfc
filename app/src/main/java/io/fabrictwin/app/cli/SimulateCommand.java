package io.fabrictwin.app.cli;

import io.fabrictwin.app.output.Progress;
import io.fabrictwin.app.simulation.ComparisonText;
import io.fabrictwin.app.simulation.OutcomeText;
import io.fabrictwin.app.simulation.SimulationFiles;
import io.fabrictwin.emulator.cells.Batch;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.training.AicbFile;
import io.fabrictwin.emulator.training.TrainingSimulation;
import io.fabrictwin.emulator.training.TrainingStep;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        description = "Run the cell-level engine once, on a workload, a scenario file or a training step.",
        sortOptions = false)
final class SimulateCommand implements Callable<Integer> {
    private static final Duration WORTH_A_NOTE = Duration.ofSeconds(30);
    private static final Duration TOO_LONG = Duration.ofHours(1);
    private static final Duration TRAINING_BUDGET = Duration.ofSeconds(20);

    @Mixin
    SimulatedScenarioOptions scenarioOptions;

    @Option(names = "--mode", description = "cell (the default), or credit: faster, for long runs.")
    Detail mode = Detail.CELL;

    @Option(names = "--compare", description = "Run every transport, on all cores, and print them side by side.")
    boolean compare;

    @Option(
            names = "--aicb",
            paramLabel = "FILE",
            description = "Time the training step in an AICB workload (.csv). By default on ddc-1280, placed by rail.")
    @Nullable
    Path aicb;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description =
                    "Keep to about this much CPU time, by extrapolating long collectives. With --aicb: 20s for each transport.")
    @Nullable
    Duration budget;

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
        if (compare && scenarioOptions.design.transport != null) {
            throw new BadInputException("--compare runs every transport, so it takes no --transport");
        }
        if (recording != null && (compare || aicb != null || budget != null)) {
            throw new BadInputException(
                    "--output records one whole run, so it cannot go with --compare, --aicb or --budget");
        }
        if (aicb != null) {
            timeTrainingStep(aicb);
        } else if (compare || budget != null) {
            predict(scenarioOptions.scenario());
        } else {
            runOne(scenarioOptions.scenario());
        }
        return 0;
    }

    private void runOne(Scenario scenario) {
        scenarioOptions.design.requireUsedBy(scenario.transport());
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
    }

    private void predict(Scenario scenario) {
        List<Transport> designs = designs(scenario);
        Batch whole = Batch.of(designs.stream().map(scenario::withTransport).toList(), mode);
        Batch batch = budget == null ? whole : whole.within(budget);
        announceCost(batch.expectedTime());
        List<Prediction> predictions;
        try (Progress progress = new Progress(output.err(), "Simulating")) {
            predictions = batch.run(progress::update);
        }
        if (predictions.stream().allMatch(Prediction.Refused.class::isInstance)) {
            throw new BadInputException(((Prediction.Refused) predictions.get(0)).refused());
        }
        Map<String, Prediction> byDesign = new LinkedHashMap<>();
        Map<String, Record> json = new LinkedHashMap<>();
        for (int i = 0; i < designs.size(); i++) {
            Prediction prediction = predictions.get(i);
            byDesign.put(designs.get(i).label(), prediction);
            json.put(
                    designs.get(i).label(),
                    budget == null && prediction instanceof Prediction.Timed timed ? timed.run() : (Record) prediction);
        }
        output.print(json, out -> ComparisonText.print(byDesign, out));
    }

    private void timeTrainingStep(Path file) {
        TrainingSimulation.Cluster cluster = scenarioOptions.cluster();
        TrainingStep step = AicbFile.read(file, scenarioOptions.ranks).afterCompute(scenarioOptions.computeNs());
        List<Transport> designs = designs(cluster.fabric());
        TrainingSimulation simulation = new TrainingSimulation(
                step,
                cluster,
                designs,
                mode,
                Objects.requireNonNullElse(budget, TRAINING_BUDGET.multipliedBy(designs.size())));
        announceCost(simulation.expectedTime());
        Map<String, TrainingSimulation.StepTime> times = new LinkedHashMap<>();
        try (Progress progress = new Progress(output.err(), "Simulating")) {
            simulation.run(progress::update).forEach((design, time) -> times.put(design.label(), time));
        }
        if (times.values().stream().allMatch(time -> time.refused() != null)) {
            throw new BadInputException(
                    String.valueOf(times.values().iterator().next().refused()));
        }
        output.print(times, out -> ComparisonText.printTraining(step, cluster, times, out));
    }

    private List<Transport> designs(Scenario scenario) {
        if (compare) {
            return List.of(Transport.values());
        }
        scenarioOptions.design.requireUsedBy(scenario.transport());
        return List.of(scenario.transport());
    }

    private void announceCost(Duration cost) {
        String expectation = "would take about " + Format.duration(cost.toSeconds() * 1e9);
        if (cost.compareTo(TOO_LONG) > 0 && !allowLong) {
            throw new BadInputException("this run " + expectation + "; make it smaller, "
                    + (budget == null && recording == null ? "give a --budget, " : "")
                    + (mode == Detail.CELL ? "use --mode credit, " : "") + "or add --allow-long");
        }
        if (cost.compareTo(WORTH_A_NOTE) > 0) {
            output.err().println("This run " + expectation.replace("would", "will") + ".");
            output.err().flush();
        }
    }
}
