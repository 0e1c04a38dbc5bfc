package io.fabrictwin.app.pipeline;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.UserQuery;
import io.fabrictwin.analytics.testing.SharedServers;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Topics;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.embedded.DataDirectory;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A config file for a fabric and a topic prefix of their own, on servers that tests share. */
public record TestSite(String fabric, Path file) {

    /** On the embedded broker and ClickHouse. */
    public static TestSite in(Path folder, int partitions, String moreConfig) throws IOException {
        String clickHouse = "{url: '%s', username: writer, password-file: '%s'}"
                .formatted(
                        SharedStore.readerSettings().url(),
                        DataDirectory.at(SharedStore.dataDir()).secretFile("clickhouse-writer"));
        return on(SharedServers.kafkaAddress(), clickHouse, folder, partitions, moreConfig);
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

    public Config config() {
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
        return Topics.read(config().kafka().connection().address(), fabric + "." + topicSuffix);
    }
}
