package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.YamlSection;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code kafka} section of the config.
 *
 * @param connection null where a broker is to be started inside the process
 * @param topicPrefix begins the name of every topic, consumer group and transaction
 * @param partitions null to take what the topics already have, or a default for new ones
 * @param bufferBytes what a collector holds for Kafka before it drops frames
 * @param takeoverAfter how long an analytics process may be silent before the others take its partitions
 */
public record KafkaSettings(
        @Nullable KafkaConnection connection,
        String topicPrefix,
        @Nullable Integer partitions,
        Duration retention,
        long bufferBytes,
        Duration takeoverAfter) {

    public static KafkaSettings read(YamlSection root) {
        YamlSection kafka = root.section("kafka");
        KafkaConnection connection = KafkaConnection.read(kafka);
        if (connection == null && (kafka.has("tls") || kafka.has("sasl"))) {
            kafka.text("address");
        }
        String prefix = kafka.text("topic-prefix", "fabric-twin");
        if (!prefix.matches("[\\w.-]{1,100}")) {
            throw kafka.error("topic-prefix", "a prefix is 1 to 100 letters, digits, dots, dashes or underscores");
        }
        long bufferBytes = kafka.bytes("buffer-size", 64L << 20);
        if (bufferBytes < 64_000) {
            throw kafka.error("buffer-size", "must be 64 kB or more");
        }
        return new KafkaSettings(
                connection,
                prefix,
                kafka.has("partitions") ? (int) kafka.integer("partitions", 0, 1, 256) : null,
                within(kafka, "retention", Duration.ofHours(connection == null ? 6 : 24), 600, 365 * 86_400),
                bufferBytes,
                within(kafka, "takeover-after", Duration.ofSeconds(connection == null ? 120 : 30), 6, 900));
    }

    private static Duration within(YamlSection kafka, String key, Duration fallback, long minSeconds, long maxSeconds) {
        Duration value = kafka.duration(key, fallback);
        if (value.toSeconds() < minSeconds || value.toSeconds() > maxSeconds) {
            throw kafka.error(key, "must be between " + minSeconds + "s and " + maxSeconds + "s");
        }
        return value;
    }
}
