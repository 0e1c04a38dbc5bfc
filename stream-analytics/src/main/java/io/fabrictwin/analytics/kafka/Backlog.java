package io.fabrictwin.analytics.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What is in Kafka and has not yet been worked through, by whichever processes do that work. */
public final class Backlog {
    /** Each look costs the brokers a few milliseconds, so a long wait looks less often. */
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(250);

    private static final List<Topic> SINK_READS = List.of(Topic.TELEMETRY, Topic.RESULTS);

    /** Offsets not yet committed. They include the marks that end transactions, and those of expired records. */
    public record Lag(long twinRecords, long sinkRecords) {}

    private final KafkaCluster cluster;

    public Backlog(KafkaCluster cluster) {
        this.cluster = cluster;
    }

    /** Asks the brokers. */
    public Lag lag() {
        return new Lag(lag(cluster.twinGroup(), List.of(Topic.TELEMETRY)), lag(cluster.sinkGroup(), SINK_READS));
    }

    /**
     * Waits until everything now in the telemetry topic, and all that follows from it, is in the store. The twin commits
     * its input together with its output, so once one topic is read to its end the next one's end can be taken.
     *
     * @param waiting is told often how many records are left at the present step, and may throw to give up
     */
    public void drain(LongConsumer waiting) {
        drain(cluster.twinGroup(), cluster.endOffsets(Topic.TELEMETRY), waiting);
        SINK_READS.forEach(topic -> drain(cluster.sinkGroup(), cluster.endOffsets(topic), waiting));
    }

    /** Waits until the sink has stored what is committed on a topic now. Returns the offsets that it waited for. */
    public Map<TopicPartition, Long> awaitStored(Topic topic, LongConsumer waiting) {
        Map<TopicPartition, Long> ends = cluster.endOffsets(topic, IsolationLevel.READ_COMMITTED);
        drain(cluster.sinkGroup(), ends, waiting);
        return ends;
    }

    private void drain(String group, Map<TopicPartition, Long> ends, LongConsumer waiting) {
        for (long left = behind(group, ends); left > 0; left = behind(group, ends)) {
            waiting.accept(left);
            Pause.of(Duration.ofMillis(Math.min(LONGEST_PAUSE.toMillis(), 50 + left / 10)));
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
