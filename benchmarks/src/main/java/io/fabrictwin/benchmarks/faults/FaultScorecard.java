package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.app.output.Progress;
import io.fabrictwin.benchmarks.faults.FaultType.Group;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Prints how often the twin raises the right incident in time, and every case in which it does not. */
@Command(name = "faults", description = "Score the twin's incidents on random faults, and on a healthy day.")
public final class FaultScorecard implements Callable<Integer> {
    private static final double FAULT_TARGET = 0.99;
    private static final double CAUSE_TARGET = 0.90;
    private static final int ERRORS_SHOWN = 4;

    @Spec
    CommandSpec spec;

    @Option(names = "--cases", description = "Cases of each kind. Default: ${DEFAULT-VALUE}.")
    int cases = 100;

    @Option(names = "--seed", description = "The first case's seed. Default: ${DEFAULT-VALUE}.")
    long firstSeed = 1;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "KIND",
            description = "Only these kinds, and no healthy day: ${COMPLETION-CANDIDATES}.")
    List<FaultType> only = new ArrayList<>();

    @Option(
            names = "--dialect",
            description =
                    "Read the cases through this vendor's gNMI and profile, with no healthy day: sonic, eos or iosxr.")
    Dialect dialect = Dialect.NATIVE;

    @Option(names = "--healthy-hours", description = "The length of the healthy run. Default: ${DEFAULT-VALUE}.")
    int healthyHours = 24;

    /** Exits with 1 where a target is missed. */
    @Override
    public Integer call() {
        if (dialect == Dialect.SRLINUX) {
            throw new ParameterException(
                    spec.commandLine(), "SR Linux shows no fabric link, so there is nothing to score");
        }
        PrintWriter out = spec.commandLine().getOut();
        Table table = new Table("KIND", "CASES", "RIGHT", "TWO-STAGE RIGHT", "MEDIAN DELAY", "LONGEST");
        List<Score> faults = new ArrayList<>();
        boolean met = true;
        for (FaultType trouble :
                cases < 1 ? List.<FaultType>of() : only.isEmpty() ? List.of(FaultType.values()) : only) {
            List<Score> scores = score(trouble);
            addRow(table, trouble.label(), scores);
            if (trouble.group == Group.FAULT) {
                faults.addAll(scores);
            } else {
                met &= share(scores) >= (trouble.group == Group.CAUSE ? CAUSE_TARGET : FAULT_TARGET);
            }
        }
        if (!faults.isEmpty()) {
            addRow(table, "all faults", faults);
            met &= share(faults) >= FAULT_TARGET;
        }
        out.println();
        table.print(out);
        out.flush();
        if (only.isEmpty() && dialect == Dialect.NATIVE && healthyHours > 0) {
            met &= healthyRun(out);
        }
        out.println(met ? "\nEvery target is met." : "\nA target is missed.");
        out.println("Delays are in sample periods. '--only KIND --seed N --cases 1' shows one case in full.");
        out.flush();
        return met ? 0 : 1;
    }

    private List<Score> score(FaultType trouble) {
        List<Score> scores = new ArrayList<>();
        try (Progress progress = new Progress(spec.commandLine().getErr(), trouble.label())) {
            for (long seed = firstSeed; seed < firstSeed + cases; seed++) {
                Trial trial = Trials.of(trouble, seed, dialect);
                Verdict verdict = Verdict.of(trial, done -> {});
                scores.add(new Score(trial.scenario().topology().stages(), verdict.isRight(), verdict.delayPeriods()));
                if (!verdict.isRight()) {
                    note(trouble.label() + " seed " + seed + ": " + firstErrors(verdict) + " (" + describe(trial)
                            + ")");
                }
                if (cases == 1) {
                    explain(trial, verdict);
                }
                progress.update((double) scores.size() / cases);
            }
        }
        return scores;
    }

    private boolean healthyRun(PrintWriter out) {
        Verdict verdict;
        try (Progress progress = new Progress(spec.commandLine().getErr(), "healthy run")) {
            verdict = Verdict.of(Trials.healthy(Duration.ofHours(healthyHours).toNanos(), firstSeed), progress::update);
        }
        out.println("\n" + healthyHours + " healthy hours of ddc-1280 raised "
                + Format.count(verdict.raised().size(), "incident") + ". " + firstErrors(verdict));
        return verdict.isRight();
    }

    private void explain(Trial trial, Verdict verdict) {
        long periodNs = trial.scenario().telemetry().periodNs();
        note(trial.scenario().telemetry().toString());
        trial.scenario().jobs().forEach(job -> note(job.toString()));
        trial.scenario().faults().forEach(fault -> note(fault.toString()));
        trial.expected().forEach(expected -> note(expected.toString()));
        for (Verdict.Raised raised : verdict.raised()) {
            note("raised " + raised.describe(periodNs) + ": "
                    + raised.incident().getSummary() + " " + raised.incident().getEvidenceList());
        }
    }

    private void note(String line) {
        spec.commandLine().getOut().println(line);
        spec.commandLine().getOut().flush();
    }

    private static String firstErrors(Verdict verdict) {
        List<String> errors = verdict.errors();
        String more = errors.size() > ERRORS_SHOWN ? "; and " + (errors.size() - ERRORS_SHOWN) + " more" : "";
        return String.join("; ", errors.subList(0, Math.min(ERRORS_SHOWN, errors.size()))) + more;
    }

    private static String describe(Trial trial) {
        Topology topology = trial.scenario().topology();
        VendorDialect voicing = trial.voicing();
        if (voicing != null) {
            return topology.stages() + "-stage, every " + Format.duration((double) voicing.intervalNs())
                    + (voicing.plain() ? ", plain" : "");
        }
        TelemetryQuality telemetry = trial.scenario().telemetry();
        return topology.stages() + "-stage, " + telemetry.tier().label() + " every "
                + Format.duration((double) telemetry.periodNs())
                + (telemetry.refreshNs() > 0
                        ? ", refreshed every " + Format.duration((double) telemetry.refreshNs())
                        : "")
                + (telemetry.lossRate() > 0 ? ", lossy" : "");
    }

    private static void addRow(Table table, String label, List<Score> scores) {
        List<Score> twoStage =
                scores.stream().filter(score -> score.stages() == 2).toList();
        double[] delays = scores.stream()
                .mapToDouble(Score::delayPeriods)
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        table.row(
                label,
                scores.size(),
                right(scores),
                right(twoStage) + " of " + twoStage.size(),
                delays.length == 0 ? "-" : String.format(Locale.ROOT, "%.1f", delays[delays.length / 2]),
                delays.length == 0 ? "-" : String.format(Locale.ROOT, "%.1f", delays[delays.length - 1]));
    }

    private static long right(List<Score> scores) {
        return scores.stream().filter(Score::isRight).count();
    }

    private static double share(List<Score> scores) {
        return (double) right(scores) / scores.size();
    }

    private record Score(int stages, boolean isRight, double delayPeriods) {}
}
