package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaFailure;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.schemas.input.UnavailableException;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This process's share of the twin: one Kafka Streams instance. Thread-safe. */
public final class TwinStreams implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TwinStreams.class);
    /** A twin that keeps up commits each window at once. */
    private static final long COMMIT_MS = 1000;

    /** Just over the time that Kafka's client gives one request. */
    private static final long LEAST_DELIVERY_MS = 31_000;

    /** A thread that reads nothing for this long loses its partitions to the others. */
    private static final int STUCK_AFTER_MS = 300_000;

    /** Totals since the start. A record that is worked again after a takeover counts again. */
    public record Counts(long records, long deadLetters) {}

    private final TwinCounters counters = new TwinCounters();
    private final StallWatch stall = new StallWatch(System.nanoTime());
    private final String group;
    private final KafkaStreams streams;
    private volatile @Nullable Throwable failure;

    private TwinStreams(KafkaCluster cluster, Store store) {
        group = cluster.twinGroup();
        streams = new KafkaStreams(TwinTopology.build(cluster, store, counters), properties(cluster));
    }

    /** State lives in memory and in Kafka. The store is read only for a live run that has none. */
    public static TwinStreams start(KafkaCluster cluster, Store store) {
        TwinStreams twin = new TwinStreams(cluster, store);
        twin.streams.setUncaughtExceptionHandler(twin::onFailure);
        twin.streams.start();
        return twin;
    }

    /** Whether it has its partitions and their state. */
    public boolean isRunning() {
        return streams.state() == KafkaStreams.State.RUNNING;
    }

    /** Throws {@link UnavailableException} once it has stopped for good, and warns where it is long held up. */
    public void check() {
        Throwable cause = failure;
        if (cause != null) {
            throw new UnavailableException("the twin stopped: " + KafkaFailure.reason(cause), cause);
        }
        if (stall.isDue(isRunning(), System.nanoTime())) {
            LOG.warn(
                    "the twin has waited over {} minutes for its partitions or their state, and gives no results"
                            + " meanwhile. If Kafka's brokers are up, restart the one that coordinates the group {}",
                    StallWatch.PATIENCE.toMinutes(),
                    group);
        }
    }

    public Counts counts() {
        return new Counts(counters.records.sum(), counters.deadLetters.sum());
    }

    @Override
    public void close() {
        streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(Duration.ofSeconds(20)));
    }

    /** An outage of Kafka or the store is waited out by a new thread, which starts from what was committed. */
    private StreamThreadExceptionResponse onFailure(Throwable thrown) {
        if (KafkaFailure.mayPass(thrown)) {
            String reason = KafkaFailure.reason(thrown);
            if (counters.takeWarning(reason, System.currentTimeMillis())) {
                LOG.warn("the twin starts again from its last commit: {}", reason);
            }
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        failure = thrown;
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }

    private static Properties properties(KafkaCluster cluster) {
        Properties properties = new Properties();
        properties.putAll(cluster.producerProperties());
        properties.putAll(cluster.consumerProperties());
        properties.put(StreamsConfig.APPLICATION_ID_CONFIG, cluster.twinGroup());
        properties.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        properties.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, COMMIT_MS);
        properties.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, cluster.replicas());
        properties.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 4L << 20);
        properties.put(
                StreamsConfig.NUM_STREAM_THREADS_CONFIG,
                Math.max(1, Math.min(cluster.partitions(), Runtime.getRuntime().availableProcessors() / 2)));
        properties.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 200);
        properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 200);
        // A task moves at once to a process that joins, with no warm-up: its state is small.
        properties.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, Long.MAX_VALUE);
        // Streams would retry a send for ever, and its thread wait for that, though the transaction has long been
        // aborted.
        properties.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, (int)
                Math.max(LEAST_DELIVERY_MS, cluster.settings().takeoverAfter().toMillis()));
        // After a broker's restart, requests behind one that must be retried are refused as out of order.
        properties.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        properties.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, STUCK_AFTER_MS);
        properties.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, (int)
                cluster.settings().takeoverAfter().toMillis());
        return properties;
    }
}
