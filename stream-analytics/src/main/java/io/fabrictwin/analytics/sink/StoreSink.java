package io.fabrictwin.analytics.sink;

import io.fabrictwin.analytics.kafka.ExpiredRecords;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaFailure;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.schemas.input.UnavailableException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads committed telemetry and results, and inserts them. Offsets are committed only after an insert is acknowledged,
 * and the store ignores a row that it already has, so each record is stored once. While the store is away or refuses,
 * the sink holds one batch and the rest waits in Kafka. Thread-safe.
 */
public final class StoreSink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreSink.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration FLUSH_EVERY = Duration.ofSeconds(1);
    /** Each insert has a fixed cost, so a sink that is behind waits this much longer for its batch to fill. */
    private static final Duration CATCHING_UP = Duration.ofSeconds(14);

    private static final Duration QUIET = Duration.ofMillis(1300);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

    /**
     * Totals since the start. What is read again after a takeover counts again.
     *
     * @param resultDelayNs from the end of the newest live window to its insert; 0 before the first
     */
    public record Counts(long records, long values, long failedInserts, long deadLetters, long resultDelayNs) {}

    private final KafkaCluster cluster;
    private final Store store;
    private final Consumer<byte[], byte[]> consumer;
    private final Thread thread = new Thread(this::run, "store-sink");
    private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
    private final Map<TopicPartition, ExpiredRecords> expired = new HashMap<>();
    private SinkBatch batch;
    private long readNs = System.nanoTime();
    private long dueNs = System.nanoTime();
    private Duration retryAfter = FLUSH_EVERY;
    private volatile Counts counts = new Counts(0, 0, 0, 0, 0);
    private volatile boolean joined;
    private volatile @Nullable String storeProblem;
    private volatile @Nullable RuntimeException failure;

    private StoreSink(KafkaCluster cluster, Store store) {
        this.cluster = cluster;
        this.store = store;
        this.batch = new SinkBatch(store, cluster);
        Map<String, Object> properties = cluster.consumerProperties();
        properties.put(ConsumerConfig.GROUP_ID_CONFIG, cluster.sinkGroup());
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        properties.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, RangeAssignor.class.getName());
        properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 100);
        // Nothing is inserted sooner for being fetched record by record.
        properties.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 1 << 20);
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 150);
        this.consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    public static StoreSink start(KafkaCluster cluster, Store store) {
        StoreSink sink = new StoreSink(cluster, store);
        sink.thread.setDaemon(true);
        sink.thread.start();
        return sink;
    }

    /** Why nothing is being stored, or null where all is well. */
    public @Nullable String problem() {
        return joined ? storeProblem : "the sink has not yet been given its partitions";
    }

    /** Throws {@link UnavailableException} once it has stopped for good. */
    public void check() {
        RuntimeException cause = failure;
        if (cause != null) {
            throw new UnavailableException("the sink stopped: " + KafkaFailure.reason(cause), cause);
        }
    }

    public Counts counts() {
        return counts;
    }

    /** What was read and not yet stored stays in Kafka for the next sink. */
    @Override
    public void close() {
        consumer.wakeup();
        try {
            thread.join(Duration.ofSeconds(20).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            consumer.subscribe(List.of(cluster.name(Topic.TELEMETRY), cluster.name(Topic.RESULTS)), new Handover());
            while (true) {
                step();
            }
        } catch (WakeupException closed) {
            LOG.debug("the sink stops");
        } catch (RuntimeException e) {
            failure = e;
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
        }
    }

    private void step() {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        records.forEach(this::add);
        readNs = records.isEmpty() ? readNs : System.nanoTime();
        long lateNs = System.nanoTime() - dueNs;
        boolean due = lateNs >= 0 && (lateNs >= CATCHING_UP.toNanos() || !isBehind());
        if (!due && (storeProblem != null || !batch.isFull())) {
            return;
        }
        dueNs = System.nanoTime() + FLUSH_EVERY.toNanos();
        if (insert()) {
            commit();
        }
    }

    private void add(ConsumerRecord<byte[], byte[]> record) {
        Topic topic = record.topic().equals(cluster.name(Topic.RESULTS)) ? Topic.RESULTS : Topic.TELEMETRY;
        try {
            ExpiredRecords.Loss loss = expired.computeIfAbsent(
                            new TopicPartition(record.topic(), record.partition()),
                            partition -> new ExpiredRecords(cluster, cluster.sinkGroup(), topic, record.partition()))
                    .before(record.offset());
            if (loss != null) {
                batch.add(loss);
            }
        } catch (UnavailableException e) {
            LOG.debug("the next record will tell whether any have expired: {}", e.getMessage());
        }
        batch.add(record);
    }

    /** Live data is stored within a second. Only a backlog, or results that follow from one, can wait. */
    private boolean isBehind() {
        return batch.holdsOnlyOldData() && System.nanoTime() - readNs < QUIET.toNanos();
    }

    private boolean insert() {
        try {
            counts = batch.flush(counts);
        } catch (UnavailableException e) {
            if (storeProblem == null) {
                LOG.warn("{}; data waits in Kafka meanwhile", e.getMessage());
            }
            storeProblem = e.getMessage();
            counts = new Counts(
                    counts.records(),
                    counts.values(),
                    counts.failedInserts() + 1,
                    counts.deadLetters(),
                    counts.resultDelayNs());
            consumer.pause(consumer.assignment());
            dueNs = System.nanoTime() + retryAfter.toNanos();
            retryAfter = retryAfter.compareTo(LONGEST_RETRY) < 0 ? retryAfter.plusSeconds(1) : LONGEST_RETRY;
            return false;
        }
        if (storeProblem != null) {
            LOG.info("storing again");
        }
        storeProblem = null;
        retryAfter = FLUSH_EVERY;
        consumer.resume(consumer.paused());
        return true;
    }

    /** Commits the positions rather than the last records, so that the marks of transactions count as read. */
    private void commit() {
        try {
            Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
            for (TopicPartition partition : consumer.assignment()) {
                positions.put(partition, new OffsetAndMetadata(consumer.position(partition)));
            }
            if (!positions.equals(committed)) {
                consumer.commitSync(positions);
                committed.putAll(positions);
            }
        } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
            LOG.debug("the sink's offsets wait for the next commit: {}", e.toString());
        }
    }

    /** Every partition is taken away at a rebalance, and comes back at its committed offset. */
    private final class Handover implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            joined = false;
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            batch = new SinkBatch(store, cluster);
            expired.clear();
            committed.clear();
            storeProblem = null;
            joined = true;
        }
    }
}
