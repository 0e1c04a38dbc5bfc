package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.UnavailableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Follows all partitions of somebody else's topic, from now on. It joins no group and writes nothing, so it needs only
 * the right to read. Every failure is an {@link UnavailableException}. Not thread-safe.
 */
public final class TopicTail implements AutoCloseable {
    private static final Duration ANSWER = Duration.ofSeconds(15);
    private static final long CHECK_EVERY_NS = Duration.ofSeconds(10).toNanos();

    /** Takes one record. */
    public interface Reader {
        void accept(byte @Nullable [] key, byte[] value);
    }

    private final String address;
    private final String topic;
    private final Consumer<byte[], byte[]> consumer;
    private long nextCheckNs = System.nanoTime();

    public TopicTail(KafkaConnection connection, String topic) {
        this.address = connection.address();
        this.topic = topic;
        Map<String, Object> properties = connection.clientProperties();
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        properties.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 30_000);
        try {
            this.consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        } catch (KafkaException e) {
            throw KafkaFailure.explain(address, e);
        }
    }

    /** Hands on what has come, having waited at most so long for it. */
    public void poll(Duration wait, Reader reader) {
        try {
            if (System.nanoTime() - nextCheckNs >= 0) {
                findPartitions();
                nextCheckNs = System.nanoTime() + CHECK_EVERY_NS;
            }
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
                if (record.value() != null) {
                    reader.accept(record.key(), record.value());
                }
            }
        } catch (KafkaException e) {
            throw KafkaFailure.explain(address, e);
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private void findPartitions() {
        Set<TopicPartition> partitions = consumer.partitionsFor(topic, ANSWER).stream()
                .map(info -> new TopicPartition(topic, info.partition()))
                .collect(Collectors.toSet());
        if (partitions.isEmpty()) {
            throw new UnavailableException("Kafka at " + address + " has no topic " + topic);
        }
        // A poll is as quiet about a broker that is away as about a topic with no news. This is not.
        Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions, ANSWER));
        ends.keySet().removeAll(consumer.assignment());
        consumer.assign(partitions);
        ends.forEach(consumer::seek);
    }
}
