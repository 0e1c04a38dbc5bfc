package io.fabrictwin.app.simulation;

import io.fabrictwin.emulator.truth.JobOutcome;
import io.fabrictwin.emulator.truth.Latency;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import java.io.PrintWriter;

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
