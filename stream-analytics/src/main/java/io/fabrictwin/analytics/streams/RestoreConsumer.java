package io.fabrictwin.analytics.streams;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Reads a changelog whole, wherever it is told to begin. The twin's stores live in memory, so each restore starts empty.
 *
 * <p>Where a commit times out, Streams 4.4.0 empties a task's store but keeps the offset that the task last wrote. If the
 * broker is still away when the restore is due, it later restores from that offset, and the twin loses its state unawares.
 */
final class RestoreConsumer extends KafkaConsumer<byte[], byte[]> {

    RestoreConsumer(Map<String, Object> config) {
        super(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public void seek(TopicPartition changelog, long offset) {
        seekToBeginning(List.of(changelog));
    }
}
