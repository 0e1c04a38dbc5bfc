package io.fabrictwin.app.jobs;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.JobTable.PortRun;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.analytics.store.Windowed;
import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.collectors.slurm.HostList;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The answer to "was it the network?" for one job. The verdict is the gravest of its allocations'. */
public record JobReport(
        String job, String name, String user, JobVerdict.Answer verdict, String reason, List<Attempt> attempts) {
    private static final int QUEUES_SHOWN = 5;

    /** Results reach the store a little after their window, which is no gap in a running job's data. */
    private static final long LAG_NS = 30_000_000_000L;

    /**
     * One allocation.
     *
     * @param end null where it was running when it was imported
     * @param coverage the share of its ports' time for which there are counters
     * @param queues its ports with the worst latency
     */
    public record Attempt(
            String state,
            Instant start,
            @Nullable Instant end,
            String hosts,
            int ports,
            JobVerdict.Answer verdict,
            String reason,
            double coverage,
            List<Incident> incidents,
            List<Queue> queues) {}

    /**
     * One port during an allocation.
     *
     * @param pausingShare of the windows, its host sent pause frames
     */
    public record Queue(
            String port, @Nullable String host, Estimate worstP99Ns, double meanOutBps, double pausingShare) {}

    public static JobReport read(Store store, Scope scope, String job, long nowNs) {
        JobTable jobs = store.jobs(scope.fabric());
        List<Allocation> allocations = jobs.allocations(job);
        if (allocations.isEmpty()) {
            List<String> known = jobs.recentIds(10_000);
            throw new BadInputException("no job " + Text.quote(job) + " has been imported"
                    + (known.isEmpty()
                            ? "; import some with 'fabric-twin job --import'"
                            : Nearest.hint(job, known, 3)));
        }
        Map<String, String> hostByPort = jobs.hostByPort();
        List<Attempt> attempts = allocations.stream()
                .map(allocation -> attempt(store.run(scope), jobs, allocation, hostByPort, nowNs))
                .toList();
        Attempt gravest =
                attempts.stream().max(Comparator.comparing(Attempt::verdict)).orElseThrow();
        Allocation first = allocations.get(0);
        return new JobReport(job, first.name(), first.user(), gravest.verdict(), gravest.reason(), attempts);
    }

    private static Attempt attempt(
            StoredRun run, JobTable jobs, Allocation job, Map<String, String> hostByPort, long nowNs) {
        Windowed<FabricWindow> latest =
                run.latestFabric(TimeRange.until(Objects.requireNonNullElse(job.endNs(), nowNs)));
        long lastNs = latest == null ? job.startNs() : latest.endNs();
        long runningUntilNs = run.scope().isLive() ? Math.max(lastNs, nowNs - LAG_NS) : lastNs;
        TimeRange range = new TimeRange(job.startNs(), Objects.requireNonNullElse(job.endNs(), runningUntilNs));
        List<Incident> incidents = run.incidents(range).stream()
                .filter(incident -> new Reach(incident).touches(job))
                .toList();

        // Whole windows are counted, so the time that they could have covered is cut to whole windows too.
        List<PortRun> seen = jobs.ports(run.scope(), job, range);
        long windowNs = latest == null ? 1 : latest.windowNs();
        double possibleNs = Math.max(1, range.toNs() / windowNs - range.fromNs() / windowNs) * (double) windowNs;
        double[] shares = seen.stream()
                .mapToDouble(port -> Math.min(1, port.seenNs() / possibleNs))
                .sorted()
                .toArray();
        double share = Arrays.stream(shares).sum() / Math.max(1, job.ports().size());
        Set<String> mapped = job.ports().stream()
                .map(hostByPort::get)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        JobVerdict verdict = JobVerdict.of(
                Set.copyOf(job.ports()),
                job.startNs(),
                incidents,
                new JobVerdict.Coverage(
                        share,
                        shares.length < Math.max(1, job.ports().size()) ? 0 : shares[0],
                        job.hosts().stream()
                                .filter(host -> !mapped.contains(host))
                                .toList(),
                        latest != null && latest.value().getLinksTotal() > 0));
        if (verdict.answer() == JobVerdict.Answer.NO) {
            verdict = BlindSpot.of(jobs.unexplained(run.scope(), job, range), incidents, windowNs)
                    .map(reason -> new JobVerdict(JobVerdict.Answer.CANNOT_TELL, reason))
                    .orElse(verdict);
        }
        return new Attempt(
                job.state(),
                Instant.ofEpochSecond(0, job.startNs()),
                job.endNs() == null ? null : Instant.ofEpochSecond(0, job.endNs()),
                HostList.compress(job.hosts()),
                job.ports().size(),
                verdict.answer(),
                verdict.reason(),
                share,
                incidents,
                seen.stream()
                        .filter(port -> port.seenNs() > 0)
                        .limit(QUEUES_SHOWN)
                        .map(port -> new Queue(
                                port.port(),
                                hostByPort.get(port.port()),
                                port.worstP99Ns(),
                                port.meanOutBps(),
                                Math.min(1, (double) port.pausedNs() / port.seenNs())))
                        .toList());
    }

    public void print(PrintWriter out) {
        out.println(Text.printable("Was it the network? " + words(verdict) + ": " + reason));
        for (Attempt attempt : attempts) {
            out.println();
            out.println(Text.printable(
                    "Job " + job + (name.isEmpty() ? "" : " (" + name + ")") + ", " + Format.time(attempt.start())
                            + (attempt.end() == null ? ", running when imported" : " to " + Format.time(attempt.end()))
                            + (attempts.size() > 1 ? ", " + attempt.state() + ": " + words(attempt.verdict()) : "")));
            out.println(Text.printable(attempt.hosts() + ": " + Format.count(attempt.ports(), "port")
                    + ", counters for " + Format.percent(attempt.coverage()) + " of their time"));
            printIncidents(attempt.incidents(), out);
            printQueues(attempt.queues(), out);
        }
    }

    private static void printIncidents(List<Incident> incidents, PrintWriter out) {
        if (!incidents.isEmpty()) {
            Table table = new Table("INCIDENT", "SUBJECT", "START", "END", "TRAFFIC");
            incidents.forEach(incident -> table.row(
                    Json.label(incident.getKind()),
                    incident.getSubject(),
                    Format.time(incident.getStartNs()),
                    incident.hasEndNs() ? Format.time(incident.getEndNs()) : "open",
                    Json.label(incident.getImpact().getEffect())));
            out.println();
            table.print(out);
        }
    }

    private static void printQueues(List<Queue> queues, PrintWriter out) {
        if (!queues.isEmpty()) {
            Table table = new Table("WORST PORTS", "HOST", "P99 OF THE WORST WINDOW", "MEAN OUT", "HOST PAUSING");
            queues.forEach(queue -> table.row(
                    queue.port(),
                    Objects.requireNonNullElse(queue.host(), "unknown"),
                    Format.estimate(queue.worstP99Ns(), Format::duration),
                    Format.bitRate(queue.meanOutBps()),
                    queue.pausingShare() > 0 ? Format.percent(queue.pausingShare()) + " of windows" : "not seen"));
            out.println();
            table.print(out);
        }
    }

    private static String words(JobVerdict.Answer answer) {
        return switch (answer) {
            case YES -> "Yes";
            case NO -> "No";
            case CANNOT_TELL -> "Cannot tell";
        };
    }
}
