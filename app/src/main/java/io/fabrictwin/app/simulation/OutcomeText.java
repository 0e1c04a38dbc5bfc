package io.fabrictwin.app.simulation;

import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.emulator.truth.JobOutcome;
import io.fabrictwin.emulator.truth.Latency;
import io.fabrictwin.emulator.truth.Outcome;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Simulated runs, for people. */
public final class OutcomeText {
    private OutcomeText() {}

    public static void print(Outcome outcome, PrintWriter out) {
        out.println((finished(outcome) ? "Finished in " : "Ran for ") + time(outcome.completionNs()) + ": "
                + Format.count(outcome.cells(), "cell") + " crossed the fabric, and " + losses(outcome) + ".");
        Latency latency = outcome.latency();
        if (latency.packets() > 0) {
            out.println("Latency: p50 " + time(latency.p50Ns()) + ", p99 " + time(latency.p99Ns()) + ", p99.9 "
                    + time(latency.p999Ns()) + ", longest " + time(latency.maxNs()) + ".");
        }
        if (outcome.pausedNs() > 0) {
            out.println("Hosts were paused for " + time(outcome.pausedNs()) + " in all, which is no part of that.");
        }
        if (!outcome.jobs().isEmpty()) {
            out.println();
            jobs(outcome).print(out);
        }
        if (!outcome.faults().isEmpty()) {
            Table faults = new Table("FAULT", "PART", "FROM", "UNTIL");
            for (Outcome.FaultEvent fault : outcome.faults()) {
                Long endNs = fault.endNs();
                String from = fault.startNs() == 0 ? "the start" : time(fault.startNs());
                faults.row(fault.kind(), fault.subject(), from, endNs == null ? "the end" : time(endNs));
            }
            out.println();
            faults.print(out);
        }
    }

    /** The first run is the one that the others are measured against. */
    public static void compare(Map<String, Outcome> outcomes, PrintWriter out) {
        Map<String, Double> first =
                meanNsByWorkload(outcomes.values().iterator().next());
        first.forEach((workload, firstNs) -> out.println(workload + ": "
                + outcomes.entrySet().stream()
                        .map(run -> {
                            double ns = meanNsByWorkload(run.getValue()).getOrDefault(workload, Double.NaN);
                            return run.getKey() + " " + Format.duration(ns) + " (" + Format.number(ns / firstNs) + "x)";
                        })
                        .collect(Collectors.joining(", "))));
        if (!first.isEmpty()) {
            out.println();
        }
        Table table = new Table("TRANSPORT", "TIME", "P50", "P99", "HOSTS PAUSED", "LOST", "REORDERED PACKETS");
        outcomes.forEach((transport, outcome) -> table.row(
                transport,
                time(outcome.completionNs()),
                time(outcome.latency().p50Ns()),
                time(outcome.latency().p99Ns()),
                time(outcome.pausedNs()),
                Format.bytes((double) outcome.lostBytes()),
                outcome.reorderedPackets()));
        table.print(out);
    }

    private static Table jobs(Outcome outcome) {
        Table table =
                new Table("JOB", "RANKS", "JOB TIME", "COLLECTIVE", "SIZE", "RUNS", "MEAN", "LONGEST", "BUS BANDWIDTH");
        for (JobOutcome job : outcome.jobs()) {
            Long completionNs = job.completionNs();
            for (JobOutcome.Collectives step : job.steps()) {
                table.row(
                        job.name(),
                        job.ranks(),
                        completionNs == null ? "unfinished" : time(completionNs),
                        step.workload(),
                        Format.bytes((double) step.sizeBytes()),
                        step.count(),
                        Format.duration(step.meanNs()),
                        Format.duration(step.count() == 0 ? Double.NaN : (double) step.maxNs()),
                        Format.bitRate(step.busBandwidthBps()));
            }
        }
        return table;
    }

    private static Map<String, Double> meanNsByWorkload(Outcome outcome) {
        return outcome.jobs().stream()
                .flatMap(job -> job.steps().stream())
                .collect(Collectors.groupingBy(
                        JobOutcome.Collectives::workload,
                        LinkedHashMap::new,
                        Collectors.averagingDouble(JobOutcome.Collectives::meanNs)));
    }

    private static boolean finished(Outcome outcome) {
        return !outcome.jobs().isEmpty() && outcome.jobs().stream().allMatch(job -> job.completionNs() != null);
    }

    private static String losses(Outcome outcome) {
        return outcome.lostBytes() == 0
                ? "nothing was lost"
                : Format.bytes((double) outcome.lostBytes()) + " of packets were lost ("
                        + Format.count(outcome.cellsLost(), "cell") + " on links)";
    }

    private static String time(long ns) {
        return Format.duration((double) ns);
    }
}
