package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.SavedWhatIfs;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A stored what-if that came true during a job, held against that job's collective times.
 *
 * @param predicted how many times longer collectives would take, for the worst-hit job on this job's leaves
 * @param measured how many times longer this job's took than just before
 * @param error the prediction over the measurement, less one
 */
public record WhatIfScore(
        String name,
        List<String> changes,
        Instant from,
        Instant to,
        Estimate predicted,
        double measured,
        double error) {
    private static final Pattern TAKES_OUT = Pattern.compile("(?:drain|fail) (.+)");
    private static final long BASELINE_NS = Duration.ofMinutes(2).toNanos();

    /** Only what-ifs that take parts out can be seen to come true. */
    static List<WhatIfScore> find(
            SavedWhatIfs whatIfs, JobHosts hosts, long jobStartNs, TimeRange range, long windowNs) {
        List<WhatIfScore> scores = new ArrayList<>();
        for (SavedWhatIfs.Saved saved : whatIfs.on(hosts.leaves())) {
            TimeRange time = firstTrue(
                    whatIfs, saved, new TimeRange(Math.max(range.fromNs(), saved.untilNs()), range.toNs()), windowNs);
            if (time == null) {
                continue;
            }
            // A box may tell of a change late, and collective times always do.
            long beforeNs = time.fromNs() - Spans.COLLECTIVE_LAG_NS;
            List<Long> edgesNs = List.of(
                    Math.max(jobStartNs, beforeNs - BASELINE_NS),
                    beforeNs,
                    time.fromNs() + Spans.COLLECTIVE_LAG_NS,
                    time.toNs());
            if (edgesNs.get(0) < edgesNs.get(1) && edgesNs.get(2) < edgesNs.get(3)) {
                double measured = CollectiveTimes.of(
                                hosts.series(Kind.COLLECTIVE, edgesNs),
                                0,
                                series -> series.value(Metric.DURATION_NS, 2))
                        .ratio();
                if (measured > 0) {
                    scores.add(new WhatIfScore(
                            saved.name(),
                            saved.changes(),
                            Instant.EPOCH.plusNanos(time.fromNs()),
                            Instant.EPOCH.plusNanos(time.toNs()),
                            saved.slowdown(),
                            measured,
                            saved.slowdown().getValue() / measured - 1));
                }
            }
        }
        return scores;
    }

    private static @Nullable TimeRange firstTrue(
            SavedWhatIfs whatIfs, SavedWhatIfs.Saved saved, TimeRange range, long windowNs) {
        TreeSet<Long> windows = null;
        for (String change : saved.changes()) {
            Matcher part = TAKES_OUT.matcher(change);
            if (!part.matches() || range.fromNs() >= range.toNs()) {
                return null;
            }
            TreeSet<Long> out = new TreeSet<>(whatIfs.windowsWithout(part.group(1), range));
            if (windows != null) {
                out.retainAll(windows);
            }
            windows = out;
        }
        if (windows == null || windows.isEmpty()) {
            return null;
        }
        long lastNs = windows.first();
        for (long endNs : windows) {
            lastNs = endNs - lastNs <= 3 * windowNs ? endNs : lastNs;
        }
        return new TimeRange(windows.first() - windowNs, lastNs);
    }
}
