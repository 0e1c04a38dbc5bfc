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
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows all partitions of somebody else's topic. Its place is kept as the offsets of a group that has no members, and
 * with no offsets it begins at the end. Every failure is an {@link UnavailableException}. Not thread-safe.
 */
public final class TopicTail implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicTail.class);
    private static final Duration ANSWER = Duration.ofSeconds(15);
    private static final long CHECK_EVERY_NS = Duration.ofSeconds(10).toNanos();

    /** An offset in each partition. */
    public static final class Place {
        private final Map<TopicPartition, OffsetAndMetadata> offsets;

        private Place(Map<TopicPartition, OffsetAndMetadata> offsets) {
            this.offsets = offsets;
        }
    }

    /** Takes one record. */
    public interface Reader {
        void accept(byte @Nullable [] key, byte[] value);
    }

    private final String address;
    private final String topic;
    private final String group;
    private final Consumer<byte[], byte[]> consumer;

    /** Apart, since a consumer that is denied its group reads nothing either. */
    private final Consumer<byte[], byte[]> offsets;

    private long nextCheckNs = System.nanoTime();
    private boolean denied;

    public TopicTail(KafkaConnection connection, String topic, String group) {
        this.group = group;
        this.address = connection.address();
        this.topic = topic;
        Map<String, Object> properties = connection.clientProperties();
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        properties.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 30_000);
        properties.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        try {
            this.offsets = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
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

    /** Where the next poll goes on. */
    public Place place() {
        return new Place(consumer.assignment().stream()
                .collect(Collectors.toMap(
                        partition -> partition, partition -> new OffsetAndMetadata(consumer.position(partition)))));
    }

    /** Has the next reader of this group go on from a place. */
    public void keep(Place place) {
        try {
            if (!denied && !place.offsets.isEmpty()) {
                offsets.commitSync(place.offsets, ANSWER);
            }
        } catch (GroupAuthorizationException e) {
            deny();
        } catch (KafkaException e) {
            throw KafkaFailure.explain(address, e);
        }
    }

    private void deny() {
        denied = true;
        LOG.warn(
                "Kafka at {} denies the group {}, so what is written to {} while the collector is stopped will be missed: allow it Read on that group",
                address,
                group,
                topic);
    }

    @Override
    public void close() {
        offsets.close(CloseOptions.timeout(Duration.ZERO));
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
        try {
            if (!denied && !ends.isEmpty()) {
                offsets.committed(Set.copyOf(ends.keySet()), ANSWER).forEach((partition, kept) -> {
                    if (kept != null) {
                        ends.put(partition, kept.offset());
                    }
                });
            }
        } catch (GroupAuthorizationException e) {
            deny();
        }
        consumer.assign(partitions);
        ends.forEach(consumer::seek);
    }
}
