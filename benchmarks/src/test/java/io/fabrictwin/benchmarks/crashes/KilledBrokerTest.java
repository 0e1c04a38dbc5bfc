package io.fabrictwin.benchmarks.crashes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.Pause;
import io.fabrictwin.embedded.FreePort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kafka, left to restart by itself, loses a transaction's marks in a race. So a regression shows in only some runs. */
class KilledBrokerTest {
    private static final String TOPIC = "records";
    private static final List<String> WRITERS =
            IntStream.range(0, 16).mapToObj(i -> "writer-" + i).toList();

    @Test
    @Timeout(300)
    void aKillAmongCommitsLeavesNoTransactionOpen(@TempDir Path folder) throws Exception {
        int port = FreePort.find();
        String address = "127.0.0.1:" + port;
        try (Child broker = new Child(
                        folder.resolve("log"),
                        BrokerMain.class,
                        folder.resolve("kafka").toString(),
                        "" + port);
                Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
            broker.start();
            broker.awaitOutput(BrokerMain.READY);
            admin.createTopics(List.of(new NewTopic(TOPIC, 1, (short) 1))).all().get();
            CountDownLatch commits = new CountDownLatch(300);
            List<Producer<byte[], byte[]>> writers =
                    WRITERS.stream().map(id -> committing(address, id, commits)).toList();
            commits.await();

            broker.kill();
            writers.forEach(writer -> writer.close(Duration.ZERO));
            broker.start();
            broker.awaitOutput(BrokerMain.READY);
            admin.fenceProducers(WRITERS).all().get();

            for (int look = 0; look < 100 && producers(admin).stream().anyMatch(KilledBrokerTest::isOpen); look++) {
                Pause.of(Duration.ofMillis(200));
            }
            assertThat(producers(admin)).isNotEmpty().noneMatch(KilledBrokerTest::isOpen);
        }
    }

    private static boolean isOpen(ProducerState producer) {
        return producer.currentTransactionStartOffset().isPresent();
    }

    private static List<ProducerState> producers(Admin admin) throws Exception {
        TopicPartition partition = new TopicPartition(TOPIC, 0);
        return admin.describeProducers(List.of(partition))
                .partitionResult(partition)
                .get()
                .activeProducers();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The commit waits for the send.
    private static Producer<byte[], byte[]> committing(String address, String id, CountDownLatch commits) {
        Producer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "transactional.id", id, "linger.ms", 0),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        Thread thread = new Thread(() -> {
            try {
                producer.initTransactions();
                while (true) {
                    producer.beginTransaction();
                    producer.send(new ProducerRecord<>(TOPIC, new byte[1]));
                    producer.commitTransaction();
                    commits.countDown();
                }
            } catch (KafkaException | IllegalStateException closed) {
                // The test has closed the producer.
            }
        });
        thread.setDaemon(true);
        thread.start();
        return producer;
    }
}
