package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.topics.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.kafka.common.TopicPartition;

/** What is in Kafka and has not yet been worked through, by whichever processes do that work. */
public final class Backlog {
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);
    private static final List<Topic> TWIN_READS = List.of(Topic.TELEMETRY, Topic.RECEIVERS, Topic.SUMMARIES);
    private static final List<Topic> SINK_READS = List.of(Topic.TELEMETRY, Topic.RESULTS);

    /** Offsets not yet committed. They include the marks that end transactions, and those of expired records. */
    public record Lag(long twinRecords, long sinkRecords) {}

    private final KafkaCluster cluster;

    public Backlog(KafkaCluster cluster) {
        this.cluster = cluster;
    }

    /** Asks the brokers. */
    public Lag lag() {
        return new Lag(lag(cluster.twinGroup(), TWIN_READS), lag(cluster.sinkGroup(), SINK_READS));
    }

    /**
     * Waits until everything now in the telemetry topic, and all that follows from it, is in the store. A stage commits
     * its input together with its output, so once one topic is read to its end the next one's end can be taken.
     *
     * @param waiting is told often how many records are left at the present step, and may throw to give up
     */
    public void drain(LongConsumer waiting) {
        TWIN_READS.forEach(topic -> drain(cluster.twinGroup(), topic, waiting));
        SINK_READS.forEach(topic -> drain(cluster.sinkGroup(), topic, waiting));
    }

    private void drain(String group, Topic topic, LongConsumer waiting) {
        Map<TopicPartition, Long> ends = cluster.endOffsets(topic);
        for (long left = behind(group, ends); left > 0; left = behind(group, ends)) {
            waiting.accept(left);
            Pause.of(LOOK_EVERY);
        }
    }

    private long lag(String group, List<Topic> topics) {
        return topics.stream()
                .mapToLong(topic -> behind(group, cluster.endOffsets(topic)))
                .sum();
    }

    private long behind(String group, Map<TopicPartition, Long> ends) {
        Map<TopicPartition, Long> committed = cluster.committedOffsets(group);
        return ends.entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - committed.getOrDefault(end.getKey(), 0L)))
                .sum();
    }
}
