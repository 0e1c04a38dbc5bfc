package io.fabrictwin.analytics.streams;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * Kafka's ordinary clients, except that a poll leaves out the partitions that their {@link Stride} finds ahead, and that
 * state is read by a {@link RestoreConsumer}.
 */
record StridingClients(Map<String, Stride> stridesByTopic) implements KafkaClientSupplier {

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new StridingConsumer(config, stridesByTopic);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return new RestoreConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return getRestoreConsumer(config);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    /** Its own pauses last for one poll, so Streams never sees them. */
    private static final class StridingConsumer extends KafkaConsumer<byte[], byte[]> {
        private final Map<String, Stride> stridesByTopic;
        private final Set<TopicPartition> held = new HashSet<>();

        StridingConsumer(Map<String, Object> config, Map<String, Stride> stridesByTopic) {
            super(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            this.stridesByTopic = stridesByTopic;
        }

        @Override
        public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
            long nowMs = System.currentTimeMillis();
            for (TopicPartition partition : assignment()) {
                Stride stride = stridesByTopic.get(partition.topic());
                if (stride != null && stride.isAhead(partition.partition(), nowMs)) {
                    held.add(partition);
                }
            }
            held.removeAll(paused());
            super.pause(held);
            try {
                return super.poll(timeout);
            } finally {
                held.retainAll(assignment());
                super.resume(held);
                held.clear();
            }
        }

        /** Streams may pause a partition for its own reasons during a poll, in a rebalance. */
        @Override
        public void pause(Collection<TopicPartition> partitions) {
            held.removeAll(partitions);
            super.pause(partitions);
        }
    }
}
