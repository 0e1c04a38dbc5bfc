package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.Stores;

/** One processor with one store, so that a fabric is one task. */
final class TwinTopology {
    /** Small segments are compacted soon, which bounds what a takeover must read. */
    private static final Map<String, String> CHANGELOG = Map.of(
            TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(32 << 20),
            TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(KafkaCluster.MAX_RECORD_BYTES),
            TopicConfig.DELETE_RETENTION_MS_CONFIG, "3600000");

    /** It names the changelog topic too, and must never change. */
    static final String STORE = "state";

    private TwinTopology() {}

    @SuppressWarnings("removal") // StreamPartitioner has yet to make the successor its one abstract method.
    static Topology build(KafkaCluster cluster, Store store, TwinCounters counters) {
        Topology topology = new Topology()
                .addSource(
                        "telemetry",
                        new StringDeserializer(),
                        new ByteArrayDeserializer(),
                        cluster.name(Topic.TELEMETRY))
                .addProcessor("twin", () -> new TwinProcessor(cluster, store, counters), "telemetry")
                // The cache keeps all but the last of each run's offsets from the changelog.
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                        Stores.inMemoryKeyValueStore(STORE), Serdes.String(), Serdes.ByteArray())
                                .withCachingEnabled()
                                .withLoggingEnabled(new HashMap<>(CHANGELOG)),
                        "twin");
        StreamPartitioner<String, byte[]> byRun = (topic, key, value, partitions) -> {
            String[] scope = (key + "//").split("/", -1);
            return Optional.of(Set.of(RunKey.partition(new Scope(scope[0], scope[1]), partitions)));
        };
        for (Topic topic : Topic.values()) {
            topology.addSink(
                    topic.name(),
                    cluster.name(topic),
                    new StringSerializer(),
                    new ByteArraySerializer(),
                    byRun,
                    "twin");
        }
        return topology;
    }

    static String changelog(KafkaCluster cluster) {
        return cluster.twinGroup() + "-" + STORE + "-changelog";
    }
}
