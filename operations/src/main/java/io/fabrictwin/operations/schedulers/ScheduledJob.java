package io.fabrictwin.operations.schedulers;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One allocation of a job. A job that was requeued has several, with the same id.
 *
 * @param end null where the job was still running when the file was written
 */
public record ScheduledJob(
        String id,
        String name,
        String user,
        String state,
        Instant start,
        @Nullable Instant end,
        List<String> hosts) {}
