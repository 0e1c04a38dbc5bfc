package io.fabrictwin.benchmarks.crashes;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Compares what two runs left behind: every row of every table, and the records of a topic. */
final class Audit {
    /** Marks and lags are bookkeeping. */
    private static final Set<String> LEFT_OUT = Set.of("rollup_marks", "pipeline_lag");

    /** Each side is a count of rows and a hash of them all. */
    record Comparison(String table, long rows, String undisturbed, String disturbed) {
        boolean isSame() {
            return undisturbed.equals(disturbed);
        }
    }

    private Audit() {}

    static List<Comparison> compare(Deployment deployment, Scope undisturbed, Scope disturbed) {
        List<Comparison> comparisons = new ArrayList<>();
        for (String view : deployment.query("SELECT table FROM system.columns WHERE database = currentDatabase()"
                + " AND name = 'run' AND NOT endsWith(table, '_data') ORDER BY table")) {
            if (!LEFT_OUT.contains(view)) {
                String expected = digest(deployment, view, undisturbed);
                comparisons.add(new Comparison(
                        view,
                        Long.parseLong(expected.split("\t", 2)[0]),
                        expected,
                        digest(deployment, view, disturbed)));
            }
        }
        return comparisons;
    }

    /** How many committed records a topic has under each key. The store would hide one that was written twice. */
    static Map<String, Long> recordsByKey(KafkaCluster cluster, Topic topic) {
        Map<String, Object> properties = cluster.consumerProperties();
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        Map<TopicPartition, Long> ends = cluster.endOffsets(topic);
        Map<String, Long> counts = new TreeMap<>();
        try (Consumer<String, byte[]> consumer =
                new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(ends.keySet());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(200))
                        .forEach(record -> counts.merge(String.valueOf(record.key()), 1L, Long::sum));
            }
        }
        return counts;
    }

    private static String digest(Deployment deployment, String view, Scope scope) {
        return deployment
                .query(
                        "SELECT count(), sum(cityHash64(toString(tuple(* EXCEPT run)))) FROM %s WHERE fabric = '%s' AND run = '%s'"
                                .formatted(view, scope.fabric(), scope.run()))
                .get(0);
    }
}
