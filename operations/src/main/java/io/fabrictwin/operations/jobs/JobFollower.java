package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.operations.schedulers.JobListing;
import io.fabrictwin.operations.schedulers.JobSource;
import io.fabrictwin.operations.schedulers.ScheduledJob;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the store's jobs as the scheduler has them. Several followers of one fabric do no harm. */
public final class JobFollower implements AutoCloseable {
    /** The state of a job that the scheduler stopped listing while it ran. */
    static final String VANISHED = "UNKNOWN";

    private static final Logger LOG = LoggerFactory.getLogger(JobFollower.class);
    private static final Duration FIRST_LOOK_BACK = Duration.ofDays(1);
    /** Slurm's accounting hears of a job's end a little late. */
    private static final Duration OVERLAP = Duration.ofMinutes(5);

    private final JobSource source;
    private final JobTable table;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(JobFollower::daemon);
    private @Nullable Instant listedAt;
    private String problem = "";

    JobFollower(JobSource source, JobTable table) {
        this.source = source;
        this.table = table;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
    public static JobFollower start(JobSource source, Duration interval, JobTable table) {
        JobFollower follower = new JobFollower(source, table);
        follower.timer.scheduleWithFixedDelay(follower::tryToFollow, 0, interval.toNanos(), TimeUnit.NANOSECONDS);
        return follower;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /** Stores what has changed, and returns the listing's warnings. */
    List<String> follow(Instant now) throws IOException {
        Duration lookBack = listedAt == null
                ? FIRST_LOOK_BACK
                : Duration.between(listedAt, now).abs().plus(OVERLAP);
        JobListing listing = source.list(lookBack);
        HostPorts ports = HostPorts.read(table.hosts(), JobImport.hostsOf(listing));
        Map<String, Allocation> stored = new HashMap<>();
        table.during(TimeRange.since(unixNs(now.minus(lookBack)))).forEach(job -> stored.put(key(job), job));
        List<Allocation> changed = new ArrayList<>();
        for (ScheduledJob job : listing.jobs()) {
            Allocation listed = JobImport.allocation(job, ports);
            Allocation before = stored.remove(key(listed));
            // Hosts leave a job one by one as it ends.
            Allocation whole =
                    before != null && before.hosts().size() > listed.hosts().size()
                            ? before.ended(listed.state(), listed.endNs())
                            : listed;
            if (!whole.equals(before)) {
                changed.add(whole);
            }
        }
        long lastSeenNs = unixNs(Objects.requireNonNullElse(listedAt, now));
        stored.values().stream()
                .filter(job -> job.endNs() == null && listing.leftOut() == 0)
                .forEach(job -> changed.add(job.ended(VANISHED, Math.max(job.startNs(), lastSeenNs))));
        table.add(changed);
        listedAt = now;
        return listing.warnings();
    }

    private void tryToFollow() {
        String before = problem;
        try {
            problem = follow(Instant.now()).stream().findFirst().orElse("");
        } catch (IOException | RuntimeException e) {
            problem = e.getMessage() + "; the jobs stay as they were";
        }
        if (!problem.isEmpty() && !problem.equals(before) && !timer.isShutdown()) {
            LOG.warn("jobs: {}", Text.printable(problem));
        }
    }

    private static String key(Allocation job) {
        return job.startNs() + " " + job.job();
    }

    private static long unixNs(Instant time) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, time);
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "job-follower");
        thread.setDaemon(true);
        return thread;
    }
}
