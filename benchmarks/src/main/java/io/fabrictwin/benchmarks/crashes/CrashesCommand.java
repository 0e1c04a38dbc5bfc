package io.fabrictwin.benchmarks.crashes;

import io.fabrictwin.benchmarks.pipeline.Scratch;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the fault suite. Where it fails, the processes' logs and data are left for a look. */
@Command(
        name = "crashes",
        description = "Kill and starve real processes, and compare the store with an undisturbed run.")
public final class CrashesCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--kills", description = "Shared among the analytics, the broker and ClickHouse. Default: 50.")
    int kills = 50;

    @Option(names = "--triples", description = "Make three of those kills at once, so many times. Default: 0.")
    int triples;

    @Option(names = "--outage", description = "How long each server is away, and ClickHouse refuses. Default: 3m.")
    String outage = "3m";

    @Option(names = "--seed", description = "Picks the order and the moments.")
    long seed = 1;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Disturbance> plan = new ArrayList<>(Disturbance.OUTAGES);
        plan.addAll(Collections.nCopies(triples, Disturbance.ALL_KILLED));
        for (int kill = triples * Disturbance.KILLS.size(); kill < kills; kill++) {
            plan.add(Disturbance.KILLS.get(kill % Disturbance.KILLS.size()));
        }
        Collections.shuffle(plan, new Random(seed));
        Duration away = Quantities.duration(outage);
        Scratch scratch = Scratch.create();
        PrintWriter err = spec.commandLine().getErr();
        err.println("Working in " + scratch.path());
        FaultSuite.Outcome outcome;
        try (Deployment deployment = Deployment.start(scratch.path())) {
            outcome = new FaultSuite(deployment, seed, err).run(plan, away);
        }
        boolean passed = report(outcome, spec.commandLine().getOut());
        if (passed) {
            scratch.close();
        }
        return passed ? 0 : 1;
    }

    private static boolean report(FaultSuite.Outcome outcome, PrintWriter out) {
        List<Audit.Comparison> different =
                outcome.comparisons().stream().filter(each -> !each.isSame()).toList();
        long others = outcome.orphanedIncidents().stream()
                .filter(incident -> incident.getKind() != IncidentKind.TELEMETRY_GAP)
                .count();
        boolean passed = different.isEmpty() && others == 0 && outcome.deadLetters() == outcome.damagedRecords();
        long rows =
                outcome.comparisons().stream().mapToLong(Audit.Comparison::rows).sum();
        out.println((passed ? "Passed: " : "FAILED: ") + Format.count(rows, "row") + " compared; "
                + Format.count(different.size(), "table") + " differ.");
        different.forEach(each ->
                out.println(each.table() + ": " + each.disturbed() + ", and undisturbed " + each.undisturbed()));
        out.println(Format.count(outcome.damagedRecords(), "damaged record") + " made "
                + Format.count(outcome.deadLetters(), "dead letter") + ".");
        out.println("The killed collector made "
                + Format.count(outcome.orphanedIncidents().size() - others, "telemetry gap") + " and "
                + Format.count(others, "other incident") + ".\n");
        Table table = new Table("DISTURBANCE", "TIMES", "MEDIAN RECOVERY", "LONGEST");
        outcome.recoveries().forEach((disturbance, times) -> {
            List<Long> sorted = times.stream().map(Duration::toNanos).sorted().toList();
            table.row(
                    disturbance.label,
                    times.size(),
                    Format.duration((double) sorted.get(sorted.size() / 2)),
                    Format.duration((double) sorted.get(sorted.size() - 1)));
        });
        table.print(out);
        out.flush();
        return passed;
    }
}
