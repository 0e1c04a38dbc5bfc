package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.DeadLetters;
import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.analytics.kafka.ExpiredRecords;
import io.fabrictwin.analytics.kafka.FrameTraces;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryEntry;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.fabrictwin.schemas.wire.results.Results;
import io.opentelemetry.api.trace.Span;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The twins of the runs on one partition. It writes nothing but topics and its state store. */
final class TwinProcessor extends ContextualProcessor<String, byte[], String, byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(TwinProcessor.class);

    /** A twin that is further behind leaves its commits to Streams' interval, and so has more time to catch up. */
    private static final long BEHIND_MS = 1000;

    /** An attempt whose sender was killed never ends. */
    private static final long ABANDONED_AFTER_MS = Duration.ofHours(1).toMillis();

    private final KafkaCluster cluster;
    private final Store store;
    private final Recovery recovery;
    private final TwinCounters counters;
    private final FrameTraces traces = new FrameTraces();
    private final Map<RunKey, HostedRun> runs = new HashMap<>();
    private @Nullable ExpiredRecords expired;
    private long startedMs;

    TwinProcessor(KafkaCluster cluster, Store store, TwinCounters counters) {
        this.cluster = cluster;
        this.store = store;
        this.recovery = new Recovery(cluster, store);
        this.counters = counters;
    }

    @Override
    public void init(ProcessorContext<String, byte[]> context) {
        if (expired != null) {
            // Streams 4.4.0 may refill the store of a task that it revives from the wrong offset. A new thread makes a
            // new task.
            throw new UnavailableException("a transaction was aborted");
        }
        super.init(context);
        int partition = context.taskId().partition();
        expired = new ExpiredRecords(cluster, cluster.twinGroup(), Topic.TELEMETRY, partition);
        startedMs = System.currentTimeMillis();
        for (RunKey run : SavedRun.runsIn(state())) {
            SavedRun saved = new SavedRun(state(), run);
            RunState restored = recovery.restore(run, saved, partition);
            if (restored != null) {
                runs.put(run, new HostedRun(saved, restored, startedMs));
            }
        }
        context.schedule(Duration.ofSeconds(1), PunctuationType.WALL_CLOCK_TIME, this::probe);
        context.schedule(Duration.ofMinutes(1), PunctuationType.WALL_CLOCK_TIME, this::forgetAbandoned);
    }

    @Override
    public void process(Record<String, byte[]> record) {
        RecordMetadata source = context().recordMetadata().orElseThrow();
        ExpiredRecords.Loss loss = Objects.requireNonNull(expired).before(source.offset());
        if (loss != null) {
            store.losses().add("twin", loss);
        }
        Span span = traces.follow("twin", record.headers());
        String run = "";
        try {
            TelemetryEntry entry = TelemetryEntry.decode(record.value(), record.headers(), record.timestamp());
            run = entry.run().toString();
            if (entry.run().recordKey().equals(record.key())) {
                take(entry, source.offset());
            } else if (counters.takeWarning("layout", context().currentSystemTimeMs())) {
                LOG.warn(
                        "a collector of 0.1.0 still sends to fabric {}. Its readings are stored, but the twin cannot use them: upgrade it",
                        entry.run().scope().fabric());
            }
        } catch (BadInputException e) {
            deadLetter(run, record.value(), source, String.valueOf(e.getMessage()));
        }
        counters.records.increment();
        span.end();
    }

    private void take(TelemetryEntry entry, long offset) {
        RunKey run = entry.run();
        Envelope envelope = entry.envelope();
        if (envelope != null && envelope.hasEnd() && !run.isLive()) {
            runs.remove(run);
            new SavedRun(state(), run).clear();
            context().commit();
            return;
        }
        HostedRun hosted = runs.get(run);
        (hosted != null ? hosted : host(entry, offset))
                .accept(entry, offset, context().currentSystemTimeMs(), new Outputs(run));
    }

    private HostedRun host(TelemetryEntry first, long offset) {
        RunKey run = first.run();
        Envelope envelope = first.envelope();
        if (!run.isLive() && (envelope == null || !envelope.hasSettings())) {
            throw new BadInputException("its run has ended, or Kafka no longer holds the beginning");
        }
        SavedRun saved = new SavedRun(state(), run);
        long nowMs = context().currentSystemTimeMs();
        HostedRun hosted = new HostedRun(saved, recovery.start(run, saved.settings()), nowMs);
        hosted.save(offset, nowMs);
        runs.put(run, hosted);
        return hosted;
    }

    private void probe(long nowMs) {
        runs.forEach((run, hosted) -> {
            if (hosted.takeProbe(nowMs)) {
                send(
                        Topic.TELEMETRY,
                        run.recordKey(),
                        Envelopes.of(run).setProbe(true).build().toByteArray(),
                        Envelopes.envelopeHeaders());
                context().commit();
            }
        });
    }

    /** A task that has just started may have an attempt's records still to read. */
    private void forgetAbandoned(long nowMs) {
        for (RunKey run : SavedRun.runsIn(state())) {
            SavedRun saved = new SavedRun(state(), run);
            if (!run.isLive()
                    && nowMs - Math.max(saved.usedMs(), startedMs - ABANDONED_AFTER_MS / 2) > ABANDONED_AFTER_MS) {
                saved.clear();
                runs.remove(run);
            }
        }
    }

    private void deadLetter(String run, byte @Nullable [] value, RecordMetadata source, String reason) {
        counters.deadLetters.increment();
        if (counters.takeWarning("dead letter", context().currentSystemTimeMs())) {
            LOG.warn(
                    "moved offset {} of {}/{} to the dead letters: {}",
                    source.offset(),
                    source.topic(),
                    source.partition(),
                    reason);
        }
        send(
                Topic.DEAD_LETTERS,
                run,
                DeadLetters.value(value),
                DeadLetters.headers(source.topic(), source.partition(), source.offset(), reason));
    }

    private void send(Topic topic, String key, byte[] value, Headers headers) {
        context().forward(new Record<>(key, value, context().currentSystemTimeMs(), headers), topic.name());
    }

    private KeyValueStore<String, byte[]> state() {
        return context().getStateStore(TwinTopology.STORE);
    }

    private final class Outputs implements RunState.Output {
        private final RunKey run;

        Outputs(RunKey run) {
            this.run = run;
        }

        @Override
        public void results(Results results) {
            for (Results part : ResultRecords.of(results)) {
                send(Topic.RESULTS, ResultRecords.key(part), part.toByteArray(), new RecordHeaders());
            }
            for (String warning : results.getOverview().getWarningsList()) {
                if (counters.takeWarning(run + warning, context().currentSystemTimeMs())) {
                    LOG.warn("fabric {}: {}", run.scope().fabric(), warning);
                }
            }
            if (results.hasOverview()
                    && context().currentSystemTimeMs() - results.getWindowEndNs() / 1_000_000 < BEHIND_MS) {
                context().commit();
            }
        }

        @Override
        public void timeout(Tick tick) {
            send(Topic.TELEMETRY, run.recordKey(), TelemetryCodec.encode(run.scope(), tick), new RecordHeaders());
            if (counters.takeWarning(
                    "silent " + run + tick.collector(), context().currentSystemTimeMs())) {
                LOG.warn(
                        "collector {} of fabric {} is silent; going on without it",
                        tick.collector(),
                        run.scope().fabric());
            }
        }
    }
}
