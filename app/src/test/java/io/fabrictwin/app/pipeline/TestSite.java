package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.Pause;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.UserQuery;
import io.fabrictwin.app.broker.SharedKafka;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.storage.DataDirectory;
import io.fabrictwin.app.storage.SharedStore;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A config file for a fabric and a topic prefix of their own, on servers that tests share. */
record TestSite(String fabric, Path file) {

    /** On the embedded broker and ClickHouse. */
    static TestSite in(Path folder, int partitions, String moreConfig) throws IOException {
        String clickHouse = "{url: '%s', username: writer, password-file: '%s'}"
                .formatted(
                        SharedStore.readerSettings().url(),
                        DataDirectory.at(SharedStore.dataDir()).secretFile("clickhouse-writer"));
        return on(SharedKafka.address(), clickHouse, folder, partitions, moreConfig);
    }

    static TestSite on(String kafka, String clickHouse, Path folder, int partitions, String moreConfig)
            throws IOException {
        String fabric = "site-" + UUID.randomUUID();
        String yaml = """
                fabric: %1$s
                kafka: {address: '%2$s', topic-prefix: %1$s, partitions: %3$d}
                clickhouse: %4$s
                """.formatted(fabric, kafka, partitions, clickHouse);
        return new TestSite(fabric, Files.writeString(folder.resolve(fabric + ".yaml"), yaml + moreConfig));
    }

    Config config() {
        return Config.load(file, Map.of());
    }

    /** Tab-separated rows. {@code OURS} in the query stands for this site's fabric. */
    List<String> query(String sql) {
        StringWriter rows = new StringWriter();
        try (Store store = Store.open(config().store().server())) {
            store.query(sql.replace("OURS", "fabric = '" + fabric + "'"), UserQuery.Layout.TAB_SEPARATED, rows);
        }
        return rows.toString().lines().toList();
    }

    /** All committed records of one of this site's topics. */
    List<ConsumerRecord<String, byte[]>> read(String topicSuffix) {
        return read(config().kafka().connection().address(), fabric + "." + topicSuffix);
    }

    static List<ConsumerRecord<String, byte[]>> read(String address, String topic) {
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

    static void await(String what, BooleanSupplier condition) {
        long deadlineNs = System.nanoTime() + Duration.ofMinutes(4).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadlineNs - System.nanoTime())
                    .as("time left to wait for " + what)
                    .isPositive();
            Pause.of(Duration.ofMillis(200));
        }
    }
}
