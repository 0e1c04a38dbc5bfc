package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.JobTraffic;
import io.fabrictwin.analytics.store.JobTraffic.PortRun;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.formats.hosts.HostList;
import io.fabrictwin.operations.hosts.HostPort;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Judges allocations from one run of the store. Not thread-safe. */
final class JobJudge {
    private static final int QUEUES_SHOWN = 5;
    /** Results reach the store a little after their window, which is no gap in a running job's data. */
    private static final long LAG_NS = 30_000_000_000L;

    private static final long LOOK_BACK_NS = Duration.ofHours(1).toNanos();
    private static final long USUAL_WINDOW_NS = 10_000_000_000L;

    private final StoredRun run;
    private final JobTable jobs;
    private final HostPorts map;
    private final JobTraffic traffic;
    private final long windowNs;
    private final boolean linksSeen;
    /** Up to when a running job should have data. */
    private final long dataEndNs;

    JobJudge(Store store, Scope scope, long nowNs) {
        run = store.run(scope);
        jobs = store.jobs(scope);
        map = HostPorts.read(jobs.hosts());
        Windowed<FabricWindow> latest = run.latestFabric(TimeRange.until(nowNs));
        windowNs = latest == null ? USUAL_WINDOW_NS : latest.windowNs();
        linksSeen = latest != null && latest.value().getLinksTotal() > 0;
        long lastNs = latest == null ? 0 : latest.endNs();
        dataEndNs = scope.isLive() || latest == null ? Math.max(lastNs, nowNs - LAG_NS) : lastNs;
        traffic = jobs.traffic(windowNs);
    }

    long dataEndNs() {
        return dataEndNs;
    }

    /** The part of the allocation that lies in the range. It may be empty. */
    TimeRange clip(Allocation job, TimeRange asked) {
        long fromNs = Math.max(job.startNs(), asked.fromNs());
        return new TimeRange(
                fromNs, Math.max(fromNs, Math.min(Objects.requireNonNullElse(job.endNs(), dataEndNs), asked.toNs())));
    }

    /** From an hour before the range, or twice its length. A job that began later is followed for as long after it. */
    Map<Allocation, Throughput> throughputs(List<Allocation> allocations, TimeRange range) {
        long marginNs = Math.max(Math.min(LOOK_BACK_NS, 500 * windowNs), 2 * (range.toNs() - range.fromNs()));
        long firstNs = allocations.stream().mapToLong(Allocation::startNs).min().orElse(range.fromNs());
        long lastNs = allocations.stream()
                .mapToLong(job -> Objects.requireNonNullElse(job.endNs(), dataEndNs))
                .max()
                .orElse(range.toNs());
        long fromNs = Math.max(firstNs, range.fromNs() - marginNs);
        TimeRange read = new TimeRange(
                fromNs,
                Math.max(fromNs, Math.min(lastNs, range.toNs() + marginNs - Math.max(0, range.fromNs() - fromNs))));
        Map<Allocation, Throughput> all = new HashMap<>();
        traffic.steps(allocations, read).forEach((job, steps) -> all.put(job, new Throughput(job, steps)));
        return all;
    }

    JobReport.Attempt judge(Allocation job, TimeRange asked) {
        TimeRange range = clip(job, asked);
        Throughput throughput =
                Objects.requireNonNull(throughputs(List.of(job), range).get(job));
        if (throughput.isQuiet() && range.fromNs() > job.startNs()) {
            // It may have hung before all that was read.
            return judge(job, new TimeRange(job.startNs(), range.toNs()));
        }
        Throughput.Stretch stretch = throughput.worst(range);
        // A long range is read in whole hours, and a job that hangs does so in the last, unfinished one.
        if (range.toNs() - range.fromNs() > 2 * LOOK_BACK_NS
                && throughput.hasBaseline()
                && throughput.endNs() < range.toNs() - 2 * LAG_NS) {
            Throughput.Stretch last = Objects.requireNonNull(
                            throughputs(List.of(job), lastOf(range)).get(job))
                    .worst(lastOf(range));
            if (last != null
                    && !last.routine()
                    && (stretch == null || stretch.routine() || last.slowdown().until() == null)) {
                return judge(job, lastOf(range));
            }
        }
        TimeRange concerned = new TimeRange(
                stretch == null
                        ? range.fromNs()
                        : Math.min(range.fromNs(), stretch.slow().fromNs()),
                range.toNs());
        List<Incident> incidents = run.incidents(concerned).stream()
                .filter(incident -> new Reach(incident).touches(job))
                .toList();
        JobHosts hosts = new JobHosts(
                jobs.hosts(), map, job, jobs.hosts().reporting(stretch == null ? lastOf(range) : stretch.slow()));
        List<PortRun> seen = traffic.ports(job, range);

        List<Finding> findings = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        IncidentFindings.Measured measured = stretch == null ? null : measure(job, hosts, stretch, findings, notes);
        findings.addAll(new IncidentFindings(job, hosts, throughput, measured, incidents).findings());
        boolean routine = stretch != null
                && stretch.routine()
                && findings.stream()
                        .noneMatch(finding -> finding.cause() != Cause.JOB && finding.weight() >= Finding.CONVINCING);
        if (routine) {
            notes.add(0, Objects.requireNonNull(stretch).slowdown().describe() + ", as it does now and then");
            findings.clear();
            findings.addAll(new IncidentFindings(job, hosts, throughput, null, incidents).findings());
        }
        findings.sort(Comparator.comparingDouble(Finding::weight).reversed());
        findings.removeIf(finding -> finding.weight() < Finding.DOUBTFUL / 2);

        JobVerdict.Coverage coverage = coverage(job, hosts, seen);
        Slowdown slowdown = stretch == null || routine ? null : stretch.slowdown();
        JobVerdict verdict = JobVerdict.of(
                findings,
                slowdown,
                coverage,
                () -> measured != null && !routine && measured.signs() == IncidentFindings.Signs.FOR
                        ? Optional.of("its traffic was held up on its way, and no incident or host explains that")
                        : BlindSpot.of(jobs.unexplained(run.scope(), job, range), incidents, windowNs),
                (throughput.hasBaseline() ? "it kept its usual speed, and " : "")
                        + (incidents.isEmpty()
                                ? "no incident touched its ports"
                                : Format.count(incidents.size(), "incident")
                                        + " touched it without slowing its traffic"));
        return new JobReport.Attempt(
                job.state(),
                instant(job.startNs()),
                job.endNs() == null ? null : instant(job.endNs()),
                instant(range.fromNs()),
                instant(range.toNs()),
                HostList.compress(job.hosts()),
                job.ports().size(),
                verdict.answer(),
                verdict.cause(),
                verdict.reason(),
                slowdown,
                Suspect.of(findings),
                notes,
                coverage.share(),
                HostList.compress(hosts.silent()),
                incidents,
                queues(seen, findings),
                WhatIfScore.find(jobs.whatIfs(), hosts, job.startNs(), range, windowNs));
    }

    private IncidentFindings.Measured measure(
            Allocation job, JobHosts hosts, Throughput.Stretch stretch, List<Finding> findings, List<String> notes) {
        PortFindings ports = new PortFindings(
                hosts, traffic.ports(job, stretch.baseline()), traffic.ports(job, stretch.slow()), stretch.slowdown());
        HostFindings reported = new HostFindings(hosts, stretch);
        findings.addAll(reported.findings());
        findings.addAll(ports.findings());
        notes.addAll(reported.notes());
        if (ports.leavesPause()) {
            notes.add("leaves paused its senders more than usual");
        }
        boolean explained = findings.stream().anyMatch(finding -> finding.weight() > Finding.INDIRECT);
        boolean heldUp = ports.leavesPause() || reported.collectives().areAllLonger();
        return new IncidentFindings.Measured(
                stretch,
                reported.collectives().clearTheNetwork()
                        ? IncidentFindings.Signs.AGAINST
                        : heldUp && !explained ? IncidentFindings.Signs.FOR : IncidentFindings.Signs.NONE,
                reported.sawRdmaErrors());
    }

    private JobVerdict.Coverage coverage(Allocation job, JobHosts hosts, List<PortRun> seen) {
        DoubleSummaryStatistics shares =
                seen.stream().mapToDouble(PortRun::seenShare).summaryStatistics();
        int ports = Math.max(1, job.ports().size());
        return new JobVerdict.Coverage(
                shares.getSum() / ports, seen.size() < ports ? 0 : shares.getMin(), hosts.unmapped(), linksSeen);
    }

    /** The suspects' ports, then those that their hosts paused most, then those with the worst latency. */
    private List<JobReport.Queue> queues(List<PortRun> seen, List<Finding> findings) {
        List<String> guilty = findings.stream()
                .limit(QUEUES_SHOWN)
                .flatMap(finding -> finding.ports().stream())
                .toList();
        return seen.stream()
                .filter(port -> port.seenShare() > 0 || guilty.contains(port.port()))
                .sorted(Comparator.comparingInt((PortRun port) ->
                                guilty.contains(port.port()) ? guilty.indexOf(port.port()) : guilty.size())
                        .thenComparingDouble(port -> -port.pausedShare()))
                .limit(QUEUES_SHOWN)
                .map(port -> new JobReport.Queue(
                        port.port(),
                        Optional.ofNullable(map.on(port.port()))
                                .map(HostPort::host)
                                .orElse(null),
                        port.worstP99Ns(),
                        port.meanOutBps(),
                        port.pausedShare()))
                .toList();
    }

    /** Enough of a long range to tell which hosts report. */
    private static TimeRange lastOf(TimeRange range) {
        return new TimeRange(Math.max(range.fromNs(), range.toNs() - LOOK_BACK_NS), range.toNs());
    }

    private static Instant instant(long unixNs) {
        return Instant.EPOCH.plusNanos(unixNs);
    }
}
