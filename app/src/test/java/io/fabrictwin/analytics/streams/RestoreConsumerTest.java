package io.fabrictwin.analytics.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.app.broker.SharedKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** In this module for the sake of its broker. */
class RestoreConsumerTest {

    @Test
    @Timeout(120)
    void aRestoreThatIsSentToTheLastWrittenOffsetStillReadsAllState() throws Exception {
        StridingClients clients = new Pacing(1).clients("restore");
        Map<String, Object> config = Map.of("bootstrap.servers", SharedKafka.address());
        TopicPartition changelog = new TopicPartition("restore.changelog", 0);
        try (Admin admin = clients.getAdmin(config);
                Producer<byte[], byte[]> producer = clients.getProducer(config)) {
            admin.createTopics(List.of(new NewTopic(changelog.topic(), 1, (short) 1)))
                    .all()
                    .get();
            for (byte key = 0; key < 3; key++) {
                producer.send(new ProducerRecord<>(changelog.topic(), new byte[] {key}, new byte[0]))
                        .get();
            }
        }

        List<Integer> keys = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer = clients.getRestoreConsumer(config)) {
            consumer.assign(List.of(changelog));
            consumer.seek(changelog, 3);
            while (consumer.position(changelog) < 3) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> keys.add((int) record.key()[0]));
            }
        }

        assertThat(keys).containsExactly(0, 1, 2);
    }
}
