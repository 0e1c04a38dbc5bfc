package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Kafka cluster that holds the pipeline's topics. Thread-safe. */
public final class KafkaCluster implements AutoCloseable {
    /** The largest record on any topic. */
    public static final int MAX_RECORD_BYTES = 16 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(KafkaCluster.class);
    private static final int SAFE_REPLICAS = 3;
    private static final int ANSWER_MS = 45_000;
    private static final int DEAD_LETTER_DAYS = 14;

    private final KafkaConnection connection;
    private final KafkaSettings settings;
    private final Admin admin;
    private final Map<String, TopicDescription> topics = new HashMap<>();

    private KafkaCluster(KafkaConnection connection, KafkaSettings settings, Admin admin) {
        this.connection = connection;
        this.settings = settings;
        this.admin = admin;
    }

    /** Connects, and creates the topics that are missing. */
    public static KafkaCluster open(KafkaConnection connection, KafkaSettings settings) {
        Map<String, Object> properties = connection.clientProperties();
        connection.requireListener();
        properties.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, ANSWER_MS);
        properties.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, ANSWER_MS);
        KafkaCluster cluster;
        try {
            cluster = new KafkaCluster(connection, settings, Admin.create(properties));
        } catch (KafkaException e) {
            throw KafkaFailure.explain(connection.address(), e);
        }
        try {
            cluster.createTopics();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    public KafkaSettings settings() {
        return settings;
    }

    public String address() {
        return connection.address();
    }

    public String name(Topic topic) {
        return topic.nameUnder(settings.topicPrefix());
    }

    /** The twin's consumer group, which is also the id of the Streams application. */
    public String twinGroup() {
        return settings.topicPrefix() + ".twin";
    }

    public String sinkGroup() {
        return settings.topicPrefix() + ".sink";
    }

    /** Of the processes that have receivers for a fabric's alerts. */
    public String alertsGroup(String fabric) {
        return settings.topicPrefix() + ".alerts." + fabric;
    }

    /** How many partitions the fabrics spread over. */
    public int partitions() {
        return described(name(Topic.TELEMETRY)).partitions().size();
    }

    /** How many copies each partition has. */
    public int replicas() {
        return described(name(Topic.TELEMETRY)).partitions().get(0).replicas().size();
    }

    public Map<String, Object> producerProperties() {
        Map<String, Object> properties = connection.clientProperties();
        properties.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, MAX_RECORD_BYTES);
        properties.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        properties.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        properties.put(ProducerConfig.LINGER_MS_CONFIG, 20);
        return properties;
    }

    public Map<String, Object> consumerProperties() {
        Map<String, Object> properties = connection.clientProperties();
        int sessionMs = (int) settings.takeoverAfter().toMillis();
        properties.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, sessionMs);
        properties.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);
        properties.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 4 << 20);
        properties.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, 1 << 20);
        return properties;
    }

    /**
     * The offset after the last record of each partition that holds any, counting those of transactions that are still
     * open.
     */
    public Map<TopicPartition, Long> endOffsets(Topic topic) {
        return endOffsets(topic, IsolationLevel.READ_UNCOMMITTED);
    }

    Map<TopicPartition, Long> endOffsets(Topic topic, IsolationLevel level) {
        Map<TopicPartition, Long> ends = offsets(topic, OffsetSpec.latest(), level);
        firstOffsets(topic).forEach(ends::remove);
        return ends;
    }

    /** The first offset that each partition still holds. */
    public Map<TopicPartition, Long> firstOffsets(Topic topic) {
        return offsets(topic, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Has a group with no members go on from these offsets. */
    public void moveGroup(String group, Map<TopicPartition, Long> offsets) {
        await(admin.alterConsumerGroupOffsets(
                        group,
                        offsets.entrySet().stream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey, entry -> new OffsetAndMetadata(entry.getValue()))))
                .all());
    }

    public Set<String> topicNames() {
        return await(admin.listTopics().names());
    }

    public void deleteTopics(List<String> names) {
        await(admin.deleteTopics(names).all());
    }

    /** The offset that a group will read next, for the partitions that it has begun. */
    public Map<TopicPartition, Long> committedOffsets(String group) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, committed) -> {
                    if (committed != null) {
                        offsets.put(partition, committed.offset());
                    }
                });
        return offsets;
    }

    public boolean hasMembers(String group) {
        return await(admin.describeConsumerGroups(List.of(group))
                .all()
                .toCompletionStage()
                .thenApply(groups -> groups.values().stream()
                        .anyMatch(found -> !found.members().isEmpty()))
                .exceptionally(e -> ignore(e, GroupIdNotFoundException.class, false))
                .toCompletableFuture());
    }

    /**
     * Ends the sessions and transactions that a killed process left behind, so that nobody waits for them to time out.
     * Only for a broker that no other process uses.
     */
    public void evictPredecessor() {
        for (GroupListing listed : await(admin.listGroups().all())) {
            String group = listed.groupId();
            if (hasMembers(group)) {
                await(admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
                        .all());
            }
        }
        ListTransactionsOptions open = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
        List<String> ids = await(admin.listTransactions(open).all()).stream()
                .map(TransactionListing::transactionalId)
                .toList();
        await(admin.fenceProducers(ids).all());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private Map<TopicPartition, Long> offsets(Topic topic, OffsetSpec which, IsolationLevel level) {
        String name = name(topic);
        Map<TopicPartition, OffsetSpec> wanted = IntStream.range(
                        0, described(name).partitions().size())
                .boxed()
                .collect(Collectors.toMap(index -> new TopicPartition(name, index), index -> which));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin.listOffsets(wanted, new ListOffsetsOptions(level)).all())
                .forEach((partition, info) -> offsets.put(partition, info.offset()));
        return offsets;
    }

    private void createTopics() {
        Set<String> existing = topicNames();
        String first = name(Topic.TELEMETRY);
        int partitions = existing.contains(first)
                ? describe(first).partitions().size()
                : Objects.requireNonNullElse(settings.partitions(), settings.connection() == null ? 2 : 6);
        short replicas = existing.contains(first)
                ? (short) describe(first).partitions().get(0).replicas().size()
                : newReplicas();
        List<NewTopic> missing = new ArrayList<>();
        for (Topic topic : Topic.values()) {
            if (!existing.contains(name(topic))) {
                missing.add(new NewTopic(name(topic), topic == Topic.DEAD_LETTERS ? 1 : partitions, replicas)
                        .configs(topicConfig(topic, replicas)));
            }
        }
        // Another process may be making the same topics at this moment.
        admin.createTopics(missing)
                .values()
                .values()
                .forEach(created -> await(created.toCompletionStage()
                        .thenApply(unused -> true)
                        .exceptionally(e -> ignore(e, TopicExistsException.class, false))
                        .toCompletableFuture()));
        int wanted = Objects.requireNonNullElse(settings.partitions(), partitions);
        for (Topic topic : Topic.values()) {
            TopicDescription found = describe(name(topic));
            topics.put(found.name(), found);
            if (topic != Topic.DEAD_LETTERS && found.partitions().size() != wanted) {
                throw new BadInputException(
                        "the topic " + found.name() + " has "
                                + found.partitions().size()
                                + " partitions, not " + wanted
                                + ". To change their number, give another kafka.topic-prefix too: the twin then takes its cables and open incidents from the store");
            }
        }
    }

    private short newReplicas() {
        int brokers = await(admin.describeCluster().nodes()).size();
        Integer wanted = settings.replicas();
        if (wanted != null && wanted > brokers) {
            throw new UnavailableException("kafka.replicas is " + wanted + ", but only " + brokers
                    + " brokers are up at " + address() + ": start the others");
        }
        if (wanted == null && brokers < SAFE_REPLICAS && settings.connection() != null) {
            LOG.warn(
                    "the topics get {} copies, one on each broker that is up: set kafka.replicas if more are to come",
                    brokers);
        }
        return (short) (wanted != null ? wanted : Math.min(SAFE_REPLICAS, brokers));
    }

    private Map<String, String> topicConfig(Topic topic, int replicas) {
        Duration retention = topic == Topic.DEAD_LETTERS ? Duration.ofDays(DEAD_LETTER_DAYS) : settings.retention();
        return Map.of(
                TopicConfig.RETENTION_MS_CONFIG, Long.toString(retention.toMillis()),
                TopicConfig.SEGMENT_MS_CONFIG, Long.toString(retention.toMillis() / 6),
                TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(256 << 20),
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(MAX_RECORD_BYTES),
                TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicas >= SAFE_REPLICAS ? "2" : "1",
                // A recording from years ago must not expire on arrival.
                TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
    }

    /** A broker learns of a new topic a moment after the controller has made it. */
    private TopicDescription describe(String topic) {
        for (int attempt = 1; ; attempt++) {
            try {
                return Objects.requireNonNull(
                        await(admin.describeTopics(List.of(topic)).allTopicNames())
                                .get(topic));
            } catch (RuntimeException e) {
                if (attempt * 50 > ANSWER_MS || !causedBy(e, UnknownTopicOrPartitionException.class)) {
                    throw e;
                }
                Pause.of(Duration.ofMillis(50));
            }
        }
    }

    private TopicDescription described(String topic) {
        return Objects.requireNonNull(topics.get(topic), topic);
    }

    private <T> T await(Future<T> answer) {
        return KafkaFailure.await(address(), answer);
    }

    private static <T> T ignore(Throwable failure, Class<? extends Throwable> harmless, T fallback) {
        if (causedBy(failure, harmless)) {
            return fallback;
        }
        throw new KafkaException(failure);
    }

    private static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
        return type.isInstance(failure) || (failure.getCause() != null && causedBy(failure.getCause(), type));
    }
}
