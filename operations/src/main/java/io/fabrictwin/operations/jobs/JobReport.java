package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The answer to "was it the network?" for one job. It is that of the gravest of its allocations.
 *
 * @param suspects hosts and parts, the likeliest first. Each attempt has the evidence
 * @param slowdown null where none was measured
 * @param sameId the other jobs that the scheduler gave this id, oldest first
 */
public record JobReport(
        String job,
        String name,
        String user,
        JobVerdict.Answer verdict,
        Cause cause,
        List<String> suspects,
        String reason,
        @Nullable Slowdown slowdown,
        List<Attempt> attempts,
        List<OtherJob> sameId) {

    /**
     * One allocation, over the time from {@code from} to {@code to}.
     *
     * @param end null while it runs
     * @param notes what else was measured during the slowdown
     * @param coverage the share of its ports' time for which there are counters
     * @param hostsWithoutData those that reported no metric of their own
     * @param queues the suspects' ports, and then those with the worst latency
     */
    public record Attempt(
            String state,
            Instant start,
            @Nullable Instant end,
            Instant from,
            Instant to,
            String hosts,
            int ports,
            JobVerdict.Answer verdict,
            Cause cause,
            String reason,
            @Nullable Slowdown slowdown,
            List<Suspect> evidence,
            List<String> notes,
            double coverage,
            String hostsWithoutData,
            List<Incident> incidents,
            List<Queue> queues,
            List<WhatIfScore> whatIfs) {
        List<String> suspects() {
            return evidence.stream()
                    .map(Suspect::name)
                    .filter(name -> !name.isEmpty())
                    .toList();
        }
    }

    /**
     * One port during an allocation.
     *
     * @param pausingShare of the windows, its host sent pause frames
     */
    public record Queue(
            String port, @Nullable String host, Estimate worstP99Ns, double meanOutBps, double pausingShare) {}

    /** Another job with the same id. */
    public record OtherJob(String name, String user, Instant start) {}

    /** Over the whole of its run. */
    public static JobReport read(Store store, Scope scope, String job, @Nullable Instant at, long nowNs) {
        return read(store, scope, job, at, TimeRange.ALL, nowNs);
    }

    /** Of the jobs with this id, answers for the last that had started at a time, or else by the range's end. */
    public static JobReport read(
            Store store, Scope scope, String job, @Nullable Instant at, TimeRange range, long nowNs) {
        JobTable jobs = store.jobs(scope);
        List<List<Allocation>> withId = JobsOfOneId.split(jobs.allocations(job));
        if (withId.isEmpty()) {
            List<String> known = jobs.recentIds(10_000);
            throw new BadInputException("no job " + Text.quote(job) + " is stored"
                    + (known.isEmpty()
                            ? "; set jobs.source in the config, or import some with 'fabric-twin job --import'"
                            : Nearest.hint(job, known, 3)));
        }
        Instant by = at != null ? at : Instant.EPOCH.plusNanos(range.toNs());
        List<Allocation> allocations = withId.stream()
                .filter(each -> !start(each).isAfter(by))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new BadInputException("no job " + Text.quote(job)
                        + " had started by then; the first started at " + Format.time(start(withId.get(0)))));
        List<OtherJob> others = withId.stream()
                .filter(each -> !each.equals(allocations))
                .map(each -> new OtherJob(each.get(0).name(), each.get(0).user(), start(each)))
                .toList();
        JobJudge judge = new JobJudge(store, scope, nowNs);
        List<Attempt> attempts = allocations.stream()
                .filter(each -> each.startNs() <= range.toNs()
                        && Objects.requireNonNullElse(each.endNs(), Math.max(nowNs, each.startNs())) >= range.fromNs())
                .map(allocation -> judge.judge(allocation, range))
                .toList();
        Attempt gravest = attempts.stream()
                .max(Comparator.comparing(Attempt::verdict).thenComparing(Attempt::cause))
                .orElseThrow(() ->
                        new BadInputException("the job " + Text.quote(job) + " did not run in that time; it started at "
                                + Format.time(start(allocations)) + ". A time with no zone is UTC"));
        Allocation first = allocations.get(0);
        return new JobReport(
                job,
                first.name(),
                first.user(),
                gravest.verdict(),
                gravest.cause(),
                gravest.suspects(),
                gravest.reason(),
                gravest.slowdown(),
                attempts,
                others);
    }

    public void print(PrintWriter out) {
        JobText.print(this, out);
    }

    private static Instant start(List<Allocation> job) {
        return Instant.ofEpochSecond(0, job.get(0).startNs());
    }
}
