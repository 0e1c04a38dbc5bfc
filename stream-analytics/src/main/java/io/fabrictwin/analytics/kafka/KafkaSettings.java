package io.fabrictwin.analytics.kafka;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code kafka} section of the config.
 *
 * @param connection null where a broker is to be started inside the process
 * @param topicPrefix begins the name of every topic, consumer group and transaction
 * @param partitions null to take what the topics already have, or a default for new ones
 * @param replicas for new topics; null for one on each broker, up to three
 * @param bufferBytes what a collector holds for Kafka before it drops frames
 * @param takeoverAfter how long an analytics process may be silent before the others take its partitions
 */
public record KafkaSettings(
        @Nullable KafkaConnection connection,
        String topicPrefix,
        @Nullable Integer partitions,
        @Nullable Integer replicas,
        Duration retention,
        long bufferBytes,
        Duration takeoverAfter) {}
