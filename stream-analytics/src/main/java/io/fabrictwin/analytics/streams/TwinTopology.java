package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.schemas.topics.Topic;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.Stores;

/** Three processors, each reading one topic and keeping one store. They write nothing but topics. */
final class TwinTopology {
    /** Small segments are compacted soon, which bounds what a takeover must read. */
    private static final Map<String, String> CHANGELOG = Map.of(
            TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(32 << 20),
            TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(KafkaCluster.MAX_RECORD_BYTES),
            TopicConfig.DELETE_RETENTION_MS_CONFIG, "3600000");

    private TwinTopology() {}

    @SuppressWarnings("removal") // StreamPartitioner has yet to make the successor its one abstract method.
    static Topology build(String topicPrefix, int partitions, TwinCounters counters, Pacing pacing) {
        Topology topology = new Topology();

        Serializer<Outgoing> values = (topic, outgoing) -> outgoing.value();
        StreamPartitioner<String, Outgoing> asAddressed =
                (topic, key, outgoing, count) -> Optional.of(Set.of(outgoing.partition()));
        for (Phase phase : Phase.values()) {
            String reader = phase.label() + "-input";
            topology.addSource(
                    reader,
                    new ByteArrayDeserializer(),
                    new ByteArrayDeserializer(),
                    phase.input.nameUnder(topicPrefix));
            topology.addProcessor(phase.label(), () -> new StageProcessor(phase, partitions, counters, pacing), reader);
            // The cache keeps from the changelog what was journalled and deleted again within one transaction.
            topology.addStateStore(
                    Stores.keyValueStoreBuilder(
                                    Stores.inMemoryKeyValueStore(phase.label()), Serdes.String(), Serdes.ByteArray())
                            .withCachingEnabled()
                            .withLoggingEnabled(new HashMap<>(CHANGELOG)),
                    phase.label());
            Topic other = phase == Phase.DEVICES ? Topic.TELEMETRY : Topic.RESULTS;
            for (Topic topic : EnumSet.of(phase.output, other, Topic.DEAD_LETTERS)) {
                topology.addSink(
                        phase.writer(topic),
                        topic.nameUnder(topicPrefix),
                        new StringSerializer(),
                        values,
                        asAddressed,
                        phase.label());
            }
        }
        return topology;
    }
}
