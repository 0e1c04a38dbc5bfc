package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.kafka.ExpiredRecords;
import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.TimeRange;
import java.util.List;

/** The records that Kafka deleted before they were read. Thread-safe. */
public final class PipelineLosses {
    /** What one reader lost, {@code twin} or {@code sink}, and when that was last noticed. */
    public record Loss(String reader, long records, long noticedNs) {}

    private final ClickHouse server;

    public PipelineLosses(ClickHouse server) {
        this.server = server;
    }

    /** Adding the same loss again changes nothing. */
    public void add(String reader, ExpiredRecords.Loss loss) {
        server.execute(
                "INSERT INTO pipeline_losses_data (reader, topic, partition, first_offset, records) SELECT ?, ?, ?, ?, ?",
                reader,
                loss.partition().topic(),
                loss.partition().partition(),
                loss.firstOffset(),
                loss.records());
    }

    public List<Loss> noticed(TimeRange range) {
        return server.list(
                row -> new Loss(row.getString(1), row.getLong(2), row.getLong(3)),
                "SELECT reader, sum(records), toUnixTimestamp64Nano(max(time)) FROM (SELECT *, noticed AS time FROM pipeline_losses) WHERE ? GROUP BY reader ORDER BY reader",
                range);
    }
}
