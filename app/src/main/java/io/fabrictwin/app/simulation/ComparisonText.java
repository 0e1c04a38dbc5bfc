package io.fabrictwin.app.simulation;

import io.fabrictwin.emulator.training.TrainingSimulation;
import io.fabrictwin.emulator.training.TrainingSimulation.CollectiveTime;
import io.fabrictwin.emulator.training.TrainingSimulation.StepTime;
import io.fabrictwin.emulator.training.TrainingStep;
import io.fabrictwin.emulator.truth.JobOutcome;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.emulator.truth.Prediction.Time;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.input.Text;
import java.io.PrintWriter;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Designs side by side, for people. The first that ran is the one that the others are measured against. */
public final class ComparisonText {
    private ComparisonText() {}

    public static void print(Map<String, Prediction> predictions, PrintWriter out) {
        Map<String, Prediction.Timed> ran = new LinkedHashMap<>();
        predictions.forEach((design, prediction) -> {
            if (prediction instanceof Prediction.Timed timed) {
                ran.put(design, timed);
            } else if (prediction instanceof Prediction.Refused refusal) {
                printRefusal(design, refusal.refused(), out);
            }
        });
        boolean extrapolated = ran.values().stream().anyMatch(timed -> timed.simulatedShare() < 1);
        if (extrapolated) {
            out.println(
                    "Times with a range are extrapolated from shortened runs. The other columns describe those runs.");
            out.println();
        }
        printCollectives(ran, out);
        Table table = new Table("TRANSPORT", "TIME", "P50", "P99", "HOSTS PAUSED", "LOST", "REORDERED PACKETS");
        ran.forEach((design, timed) -> {
            Outcome run = timed.run();
            table.row(
                    design,
                    timed.simulatedShare() < 1
                            ? range(timed.longestJob())
                            : Format.duration((double) run.completionNs()),
                    Format.duration((double) run.latency().p50Ns()),
                    Format.duration((double) run.latency().p99Ns()),
                    Format.duration((double) run.pausedNs()),
                    Format.bytes((double) run.lostBytes()),
                    run.reorderedPackets());
        });
        table.print(out);
    }

    public static void printTraining(
            TrainingStep step, TrainingSimulation.Cluster cluster, Map<String, StepTime> times, PrintWriter out) {
        Map<String, List<CollectiveTime>> ran = new LinkedHashMap<>();
        Table steps = new Table("TRANSPORT", "TRAINING STEP", "AGAINST THE FIRST");
        Time first = null;
        for (Map.Entry<String, StepTime> design : times.entrySet()) {
            Time time = design.getValue().step();
            if (time == null) {
                printRefusal(design.getKey(), String.valueOf(design.getValue().refused()), out);
                continue;
            }
            first = first == null ? time : first;
            steps.row(design.getKey(), range(time), Format.number(time.ns() / first.ns()) + "x");
            ran.put(design.getKey(), design.getValue().collectives());
        }
        out.println("One training step of " + Format.count(step.ranks(), "rank") + " in "
                + Format.count(step.stages().size(), "pipeline stage") + ", "
                + Format.count(cluster.nccl().gpusPerHost(), "GPU") + " to a host, with "
                + Json.label(cluster.placement()) + " placement.");
        out.println(
                step.hasComputeTimes()
                        ? "Compute and communication do not overlap."
                        : "The file has no compute times, so this is communication alone; add them with --compute.");
        out.println();
        Table collectives =
                new Table(headings(Stream.of("COLLECTIVE", "GROUP", "RANKS", "SIZE", "RUNS"), ran.keySet()));
        List<CollectiveTime> rows = ran.values().iterator().next();
        for (int i = 0; i < rows.size(); i++) {
            int index = i;
            CollectiveTime row = rows.get(i);
            collectives.row(Stream.concat(
                            Stream.of(
                                    row.workload(),
                                    row.group(),
                                    row.groupSize(),
                                    Format.bytes((double) row.sizeBytes()),
                                    row.count()),
                            ran.values().stream()
                                    .map(design -> Format.duration(
                                            design.get(index).time().ns())))
                    .toArray());
        }
        collectives.print(out);
        out.println();
        steps.print(out);
    }

    private static void printCollectives(Map<String, Prediction.Timed> ran, PrintWriter out) {
        List<Map<String, Double>> means =
                ran.values().stream().map(ComparisonText::meanNsByWorkload).toList();
        if (means.get(0).isEmpty()) {
            return;
        }
        Table table = new Table(headings(Stream.of("COLLECTIVE"), ran.keySet()));
        means.get(0)
                .forEach((workload, firstNs) -> table.row(Stream.concat(
                                Stream.of(workload),
                                means.stream()
                                        .map(design -> design.getOrDefault(workload, Double.NaN))
                                        .map(ns -> Format.duration(ns) + " (" + Format.number(ns / firstNs) + "x)"))
                        .toArray()));
        table.print(out);
        out.println();
    }

    private static Map<String, Double> meanNsByWorkload(Prediction.Timed timed) {
        Map<String, DoubleSummaryStatistics> times = new LinkedHashMap<>();
        for (int job = 0; job < timed.jobs().size(); job++) {
            List<JobOutcome.Collectives> steps = timed.run().jobs().get(job).steps();
            for (int step = 0; step < steps.size(); step++) {
                times.computeIfAbsent(steps.get(step).workload(), unused -> new DoubleSummaryStatistics())
                        .accept(timed.jobs().get(job).collectives().get(step).ns());
            }
        }
        Map<String, Double> means = new LinkedHashMap<>();
        times.forEach((workload, ns) -> means.put(workload, ns.getAverage()));
        return means;
    }

    private static void printRefusal(String design, String reason, PrintWriter out) {
        out.println(Text.printable("Not run on " + design + ": " + reason + "."));
        out.println();
    }

    private static String[] headings(Stream<String> first, Set<String> designs) {
        return Stream.concat(first, designs.stream().map(design -> design.toUpperCase(Locale.ROOT)))
                .toArray(String[]::new);
    }

    private static String range(Time time) {
        return Format.duration(time.ns())
                + (time.lowNs() < time.highNs()
                        ? " (" + Format.duration(time.lowNs()) + " to " + Format.duration(time.highNs()) + ")"
                        : "");
    }
}
