package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.Text;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * A dead letter is the record's own bytes, with headers that say where it was found and what is wrong with it. Its key
 * is its run, where that is known.
 */
public final class DeadLetters {
    private static final String REASON = "reason";
    private static final int REASON_CHARS = 500;

    private DeadLetters() {}

    /** The record's bytes, less what would not fit beside the headers. */
    public static byte[] value(byte @Nullable [] bytes) {
        return bytes == null
                ? new byte[0]
                : Arrays.copyOf(bytes, Math.min(bytes.length, KafkaCluster.MAX_RECORD_BYTES / 2));
    }

    public static Headers headers(String topic, int partition, long offset, String reason) {
        String line = Text.printable(reason.substring(0, Math.min(reason.length(), REASON_CHARS)));
        return new RecordHeaders()
                .add("source", (topic + "/" + partition + "/" + offset).getBytes(StandardCharsets.UTF_8))
                .add(REASON, line.getBytes(StandardCharsets.UTF_8));
    }

    /** Returns once Kafka holds them. Outside a transaction, so a crash may write a letter twice. */
    public static void send(KafkaCluster cluster, List<ProducerRecord<byte[], byte[]>> letters) {
        try (Producer<byte[], byte[]> producer = new KafkaProducer<>(
                cluster.producerProperties(), new ByteArraySerializer(), new ByteArraySerializer())) {
            letters.stream().map(producer::send).toList().forEach(sent -> KafkaFailure.await(cluster.address(), sent));
        }
    }

    /** Where the next letter will be written. */
    public static long end(KafkaCluster cluster) {
        return cluster.endOffsets(Topic.DEAD_LETTERS).values().stream()
                .findAny()
                .orElse(0L);
    }

    /** The reason of a run's first letter from an offset on, or null where it has none. */
    public static @Nullable String firstReason(KafkaCluster cluster, RunKey run, long fromOffset) {
        long end = end(cluster);
        if (end <= fromOffset) {
            return null;
        }
        Map<String, Object> properties = cluster.consumerProperties();
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        TopicPartition partition = new TopicPartition(cluster.name(Topic.DEAD_LETTERS), 0);
        try (Consumer<String, byte[]> consumer =
                new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, fromOffset);
            while (consumer.position(partition) < end) {
                for (ConsumerRecord<String, byte[]> letter : consumer.poll(Duration.ofMillis(200))) {
                    if (run.toString().equals(letter.key())) {
                        return new String(letter.headers().lastHeader(REASON).value(), StandardCharsets.UTF_8);
                    }
                }
            }
            return null;
        }
    }
}
