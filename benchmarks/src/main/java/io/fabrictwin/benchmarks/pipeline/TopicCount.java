package io.fabrictwin.benchmarks.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Counts what has reached a topic of one partition. */
final class TopicCount implements AutoCloseable {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition partition;

    TopicCount(String broker, String topic) {
        consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", broker), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        partition = new TopicPartition(topic, 0);
    }

    /** 0 while there is no such topic. */
    long end() {
        return consumer.listTopics().containsKey(partition.topic())
                ? consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L)
                : 0;
    }

    /** Frames and statuses are the records whose key names a device. */
    double valuesInFrames(long from, long to) {
        consumer.assign(List.of(partition));
        consumer.seek(partition, from);
        long values = 0;
        while (consumer.position(partition) < to) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                if (record.offset() < to
                        && !new String(record.key(), UTF_8).endsWith("/")
                        && TelemetryCodec.decode(record.value()).telemetry() instanceof Frame frame) {
                    values += frame.valueCount();
                }
            }
        }
        return values;
    }

    @Override
    public void close() {
        consumer.close();
    }
}
