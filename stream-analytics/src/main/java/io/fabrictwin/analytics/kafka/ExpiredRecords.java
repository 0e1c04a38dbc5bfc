package io.fabrictwin.analytics.kafka;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices records that Kafka deleted before a reader of one partition got to them. Its consumer skips them in silence. */
public final class ExpiredRecords {
    private static final Logger LOG = LoggerFactory.getLogger(ExpiredRecords.class);

    /** The marks that end transactions have offsets too, and are no loss. */
    private static final int MARKS = 2;

    /** Offsets that were never read. */
    public record Loss(TopicPartition partition, long firstOffset, long records) {}

    private final KafkaCluster cluster;
    private final String group;
    private final Topic topic;
    private final TopicPartition partition;
    private long expected = -1;

    public ExpiredRecords(KafkaCluster cluster, String group, Topic topic, int partition) {
        this.cluster = cluster;
        this.group = group;
        this.topic = topic;
        this.partition = new TopicPartition(cluster.name(topic), partition);
    }

    /** Takes the offset of each record that is read. Asks the brokers at the first one, and after a leap. */
    public @Nullable Loss before(long offset) {
        long first = expected >= 0 ? expected : cluster.committedOffsets(group).getOrDefault(partition, offset);
        long records = offset - first > MARKS ? cluster.firstOffsets(topic).getOrDefault(partition, 0L) - first : 0;
        expected = offset + 1;
        if (records <= MARKS) {
            return null;
        }
        LOG.warn(
                "Kafka deleted {} records of {} before {} had read them: raise kafka.retention",
                records,
                partition,
                group);
        return new Loss(partition, first, records);
    }
}
