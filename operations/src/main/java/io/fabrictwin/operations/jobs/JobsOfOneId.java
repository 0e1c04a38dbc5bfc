package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable.Allocation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Parts the allocations of one id into jobs. A job that is requeued keeps its id, but Slurm also gives an id to another
 * job, once its ids wrap or its controller loses its state. In doubt two allocations are two jobs, so that no job gets
 * another's verdict.
 */
final class JobsOfOneId {
    /** The states in which a job does not go back to the queue by itself. One that was deleted is left unknown. */
    private static final Pattern FINISHED =
            Pattern.compile("(?i)(COMPLETED|CANCELLED|FAILED|TIMEOUT|OUT_OF_ME|DEADLINE|UNKNOWN).*");

    /** A finished job can be requeued by hand for some minutes, until the controller forgets it. */
    private static final Duration AFTER_FINISH = Duration.ofHours(1);

    private static final Duration AFTER_REQUEUE = Duration.ofDays(30);

    private JobsOfOneId() {}

    /** Takes the allocations oldest first, and gives the jobs oldest first. */
    static List<List<Allocation>> split(List<Allocation> allocations) {
        List<List<Allocation>> jobs = new ArrayList<>();
        for (Allocation next : allocations) {
            List<Allocation> job = jobs.isEmpty() ? List.of() : jobs.get(jobs.size() - 1);
            if (job.isEmpty() || !continues(job.get(job.size() - 1), next)) {
                job = new ArrayList<>();
                jobs.add(job);
            }
            job.add(next);
        }
        return jobs;
    }

    private static boolean continues(Allocation earlier, Allocation next) {
        long gapNs = next.startNs() - Objects.requireNonNullElse(earlier.endNs(), earlier.startNs());
        boolean wasRequeued = earlier.state().regionMatches(true, 0, "REQUEUE", 0, "REQUEUE".length());
        // A job that waits in the queue can be renamed.
        if (differ(earlier.user(), next.user()) || (differ(earlier.name(), next.name()) && !wasRequeued)) {
            return false;
        }
        return FINISHED.matcher(earlier.state()).matches()
                ? gapNs >= 0 && gapNs <= AFTER_FINISH.toNanos()
                : gapNs <= AFTER_REQUEUE.toNanos();
    }

    /** An import without that column leaves it empty. */
    private static boolean differ(String a, String b) {
        return !a.isEmpty() && !b.isEmpty() && !a.equals(b);
    }
}
