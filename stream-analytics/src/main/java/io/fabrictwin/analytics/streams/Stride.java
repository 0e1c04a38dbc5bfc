package io.fabrictwin.analytics.streams;

import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/**
 * Keeps the partitions of one stage in step while they work off a backlog. The next stage holds every window that one
 * has closed and another has not, so a partition that ran hours ahead would fill its memory.
 *
 * <p>A partition's progress is the time at which Kafka logged the record that last made it send. It travels in a header,
 * so that other processes learn it too. It decides only what is read first, and never a result. Thread-safe.
 */
final class Stride {
    private static final String HEADER = "progress";
    private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES;
    private static final long MAX_LEAD_MS = 3_000;
    /** A partition that has not moved for this long may have nothing to read, and is not waited for. */
    private static final long PATIENCE_MS = 10_000;

    private final long[] loggedMs;
    private final long[] movedMs;

    Stride(int partitions) {
        loggedMs = new long[partitions];
        movedMs = new long[partitions];
    }

    /** Notes that a partition of this process sends a record, and tells its reader. */
    void sent(int partition, long inputLoggedMs, Headers headers, long nowMs) {
        advance(partition, inputLoggedMs, nowMs);
        headers.add(
                HEADER,
                ByteBuffer.allocate(HEADER_BYTES)
                        .putInt(partition)
                        .putLong(inputLoggedMs)
                        .array());
    }

    /** Takes the headers of a record that the next stage reads. */
    void received(Headers headers, long nowMs) {
        Header header = headers.lastHeader(HEADER);
        if (header != null && header.value() != null && header.value().length == HEADER_BYTES) {
            ByteBuffer progress = ByteBuffer.wrap(header.value());
            advance(progress.getInt(), progress.getLong(), nowMs);
        }
    }

    synchronized boolean isAhead(int partition, long nowMs) {
        for (int other = 0; other < loggedMs.length; other++) {
            if (loggedMs[partition] - loggedMs[other] > MAX_LEAD_MS && nowMs - movedMs[other] < PATIENCE_MS) {
                return true;
            }
        }
        return false;
    }

    private synchronized void advance(int partition, long toMs, long nowMs) {
        if (partition >= 0 && partition < loggedMs.length && toMs > loggedMs[partition]) {
            loggedMs[partition] = toMs;
            movedMs[partition] = nowMs;
        }
    }
}
