package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.formats.hosts.HostList;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jobs that ran in a range, the most slowed first. */
public record JobOverview(Instant from, Instant to, List<Entry> jobs) {
    private static final long USUAL_RANGE_NS = Duration.ofHours(1).toNanos();
    /** Finding a cause takes a dozen queries. */
    private static final int MOST_JUDGED = 10;

    private static final int MOST_PRINTED = 50;

    /**
     * One allocation.
     *
     * @param measured whether enough of its traffic was seen to tell a slowdown
     * @param cause null where it was not looked for: only the ten most slowed jobs are judged
     */
    public record Entry(
            String job,
            String name,
            String user,
            String state,
            Instant start,
            @Nullable Instant end,
            String hosts,
            int ports,
            boolean measured,
            @Nullable Slowdown slowdown,
            @Nullable Cause cause,
            List<String> suspects) {}

    /** A range with no start is the last hour of the data. */
    public static JobOverview read(Store store, Scope scope, TimeRange asked, long nowNs) {
        JobJudge judge = new JobJudge(store, scope, nowNs);
        long toNs = Math.min(asked.toNs(), scope.isLive() ? nowNs : judge.dataEndNs());
        TimeRange range =
                new TimeRange(Math.min(toNs, asked.fromNs() > 0 ? asked.fromNs() : toNs - USUAL_RANGE_NS), toNs);
        List<Allocation> running = store.jobs(scope).during(range);
        Map<Allocation, Throughput> throughputs = running.isEmpty() ? Map.of() : judge.throughputs(running, range);
        record Seen(
                Allocation job, boolean measured, @Nullable Slowdown slowdown) {}
        List<Seen> seen = new ArrayList<>();
        throughputs.forEach((job, throughput) -> {
            Throughput.Stretch worst = throughput.worst(judge.clip(job, range));
            seen.add(new Seen(
                    job,
                    throughput.covers(judge.clip(job, range)),
                    worst == null || worst.routine() ? null : worst.slowdown()));
        });
        seen.sort(Comparator.comparingDouble((Seen each) -> each.slowdown == null ? 0 : -each.slowdown.lostShare())
                .thenComparing(each -> each.job.endNs() != null)
                .thenComparingInt(each -> -each.job.ports().size())
                .thenComparing(each -> each.job.job(), NameOrder::compare));
        List<Entry> entries = new ArrayList<>();
        for (Seen each : seen) {
            Allocation job = each.job;
            JobReport.Attempt judged =
                    each.slowdown != null && entries.size() < MOST_JUDGED ? judge.judge(job, range) : null;
            entries.add(new Entry(
                    job.job(),
                    job.name(),
                    job.user(),
                    job.state(),
                    Instant.EPOCH.plusNanos(job.startNs()),
                    job.endNs() == null ? null : Instant.EPOCH.plusNanos(job.endNs()),
                    HostList.compress(job.hosts()),
                    job.ports().size(),
                    each.measured,
                    judged == null ? each.slowdown : judged.slowdown(),
                    judged == null ? null : judged.cause(),
                    judged == null ? List.of() : judged.suspects()));
        }
        return new JobOverview(Instant.EPOCH.plusNanos(range.fromNs()), Instant.EPOCH.plusNanos(range.toNs()), entries);
    }

    public void print(PrintWriter out) {
        out.println(Format.count(jobs.size(), "job") + " from " + Format.time(from) + " to " + Format.time(to)
                + (jobs.isEmpty()
                        ? ". Set jobs.source in the config, or import some with 'fabric-twin job --import'"
                        : ", of which "
                                + jobs.stream()
                                        .filter(job -> job.slowdown != null)
                                        .count() + " slowed down"));
        Table table =
                new Table("JOB", "NAME", "USER", "STATE", "PORTS", "SLOWER BY", "SINCE", "UNTIL", "CAUSE", "SUSPECT");
        for (Entry job : jobs.subList(0, Math.min(jobs.size(), MOST_PRINTED))) {
            Slowdown slowdown = job.slowdown;
            Instant until = slowdown == null ? null : slowdown.until();
            table.row(
                    job.job,
                    job.name,
                    job.user,
                    job.state,
                    job.ports,
                    slowdown != null ? Format.percent(slowdown.lostShare()) : job.measured ? "none" : "unknown",
                    slowdown == null ? "" : Format.time(slowdown.since()),
                    slowdown == null ? "" : until == null ? "the end" : Format.time(until),
                    job.cause == null ? "" : Json.label(job.cause),
                    job.suspects.stream().findFirst().orElse(""));
        }
        if (!jobs.isEmpty()) {
            out.println();
            table.print(out);
        }
        if (jobs.size() > MOST_PRINTED) {
            out.println("and " + (jobs.size() - MOST_PRINTED) + " more, which --json lists");
        }
    }
}
