package io.fabrictwin.analytics.testing;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaConnection;
import io.fabrictwin.analytics.kafka.KafkaSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Topics for tests. */
public final class Topics {
    private Topics() {}
    /** New topics on the shared broker. */
    public static KafkaCluster create(int partitions) {
        KafkaConnection connection = KafkaConnection.plain(SharedServers.kafkaAddress());
        return KafkaCluster.open(
                connection,
                new KafkaSettings(
                        connection,
                        "test-" + UUID.randomUUID(),
                        partitions,
                        null,
                        Duration.ofHours(1),
                        64 << 20,
                        Duration.ofSeconds(60)));
    }

    /** All committed records. */
    public static List<ConsumerRecord<String, byte[]>> read(String address, String topic) {
        Map<String, Object> properties = Map.of(
                "bootstrap.servers",
                address,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                20);
        try (Consumer<String, byte[]> consumer =
                new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList());
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
            }
            return records;
        }
    }
}
