package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryEntry;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.topology.KnownFabric;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a task the state of a run: the one that was saved, brought up to date from the log, or else a new one. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** What follows from the records that are read again was committed with them the first time. */
    private static final RunState.Output SENT_BEFORE = new RunState.Output() {
        @Override
        public void results(Results results) {}

        @Override
        public void timeout(Tick tick) {}
    };

    private final KafkaCluster cluster;
    private final Store store;

    Recovery(KafkaCluster cluster, Store store) {
        this.cluster = cluster;
        this.store = store;
    }

    /** Returns null where it was saved by another release, or Kafka no longer holds the records after it. */
    @Nullable
    RunState restore(RunKey run, SavedRun saved, int partition) {
        SavedRun.Saved last = saved.get();
        RunState state = last == null ? null : last.snapshot().read();
        if (last != null
                && state != null
                && readAgain(run, last, new TopicPartition(cluster.name(Topic.TELEMETRY), partition), state)) {
            return state;
        }
        LOG.info("the saved state of {} is of another release, or too old; the twin goes on from the store", run);
        return null;
    }

    /** Throws {@link UnavailableException} while the store is away, or lacks results that an earlier twin has sent. */
    RunState start(RunKey run, @Nullable FabricSettings settings) {
        if (!run.isLive()) {
            return new RunState(run.scope(), settings, KnownFabric.NOTHING);
        }
        long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
        new Backlog(cluster).awaitStored(Topic.RESULTS, left -> {
            if (System.nanoTime() - deadlineNs > 0) {
                throw new UnavailableException("the store has yet to take " + left + " results");
            }
        });
        return new RunState(run.scope(), settings, store.run(run.scope()).known());
    }

    private boolean readAgain(RunKey run, SavedRun.Saved saved, TopicPartition partition, RunState state) {
        if (saved.lastOffset() < saved.firstOffset()) {
            return true;
        }
        Map<String, Object> properties = cluster.consumerProperties();
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
        try (Consumer<String, byte[]> log =
                new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer())) {
            log.assign(List.of(partition));
            log.seek(partition, saved.firstOffset());
            for (long next = saved.firstOffset(); next <= saved.lastOffset(); next = log.position(partition)) {
                for (ConsumerRecord<String, byte[]> record : log.poll(PATIENCE)) {
                    if (record.offset() <= saved.lastOffset() && run.recordKey().equals(record.key())) {
                        accept(record, run, state);
                    }
                }
                if (log.position(partition) == next) {
                    throw new TimeoutException("Kafka gives no records of " + partition);
                }
            }
            return true;
        } catch (OffsetOutOfRangeException e) {
            return false;
        }
    }

    private static void accept(ConsumerRecord<String, byte[]> record, RunKey run, RunState state) {
        try {
            TelemetryEntry entry = TelemetryEntry.decode(record.value(), record.headers(), record.timestamp());
            if (entry.run().equals(run)) {
                state.accept(entry, SENT_BEFORE);
            }
        } catch (BadInputException e) {
            LOG.debug("offset {} became a dead letter when it was first read", record.offset());
        }
    }
}
