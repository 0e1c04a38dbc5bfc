package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Follows the twin's changelogs, to tell how much a process that took over would restore. */
final class SavedState implements AutoCloseable {
    private final String changelogs;
    private final Consumer<String, byte[]> consumer;
    private final Map<String, Integer> bytesByKey = new HashMap<>();

    SavedState(KafkaCluster cluster) {
        Map<String, Object> properties = cluster.consumerProperties();
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        consumer = new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer());
        changelogs = cluster.twinGroup() + "-";
    }

    long bytes() {
        consumer.assign(consumer.listTopics().values().stream()
                .flatMap(partitions ->
                        partitions.stream().map(info -> new TopicPartition(info.topic(), info.partition())))
                .filter(partition -> partition.topic().startsWith(changelogs))
                .toList());
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            for (ConsumerRecord<String, byte[]> change : consumer.poll(Duration.ofMillis(200))) {
                bytesByKey.compute(
                        change.topic() + change.partition() + change.key(),
                        (key, old) -> change.value() == null ? null : change.value().length);
            }
        }
        return bytesByKey.values().stream().mapToLong(Integer::longValue).sum();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
