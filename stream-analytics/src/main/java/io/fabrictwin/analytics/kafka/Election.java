package io.fabrictwin.analytics.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Picks one of the processes that join a consumer group: the one that is given the first partition. It reads nothing. */
public final class Election implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Election.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration RETRY = Duration.ofSeconds(10);

    private final String group;
    private final TopicPartition first;
    private final Consumer<byte[], byte[]> consumer;
    private final Thread thread = new Thread(this::run, "election");
    private volatile boolean won;

    private Election(KafkaCluster cluster, String group) {
        this.group = group;
        first = new TopicPartition(cluster.name(Topic.RESULTS), 0);
        Map<String, Object> properties = cluster.consumerProperties();
        properties.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        properties.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, RangeAssignor.class.getName());
        consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    public static Election join(KafkaCluster cluster, String group) {
        Election election = new Election(cluster, group);
        election.thread.setDaemon(true);
        election.thread.start();
        return election;
    }

    public boolean isWon() {
        return won;
    }

    /** Leaves the group, so that another process takes over at once. */
    @Override
    public void close() {
        consumer.wakeup();
        try {
            thread.join(2 * POLL.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try (consumer) {
            consumer.subscribe(List.of(first.topic()), new Listener());
            while (true) {
                poll();
            }
        } catch (WakeupException closed) {
            won = false;
        }
    }

    private void poll() {
        try {
            consumer.poll(POLL);
        } catch (WakeupException e) {
            throw e;
        } catch (KafkaException e) {
            LOG.warn("cannot join the consumer group {}, and will try again: {}", group, e.getMessage());
            Pause.of(RETRY);
        }
    }

    private final class Listener implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            won = false;
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            consumer.pause(partitions);
            won = partitions.contains(first);
        }
    }
}
