package io.fabrictwin.analytics.sink;

import io.fabrictwin.analytics.kafka.DeadLetters;
import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.analytics.kafka.ExpiredRecords;
import io.fabrictwin.analytics.kafka.FrameTraces;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.TelemetryEntry;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.fabrictwin.schemas.wire.results.Results;
import io.opentelemetry.api.trace.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The records that the sink has read since its last insert. Not thread-safe. */
final class SinkBatch {
    private static final long FRESH_MS = 15_000;

    private final Store store;
    private final BatchWriter writer;
    private final List<ExpiredRecords.Loss> losses = new ArrayList<>();
    private final KafkaCluster cluster;
    private final String resultsTopic;
    private final List<ProducerRecord<byte[], byte[]>> deadLetters = new ArrayList<>();
    private final FrameTraces traces = new FrameTraces();
    private final List<Span> spans = new ArrayList<>();
    private long records;
    private long values;
    private long liveWindowEndNs;
    private long newestNs;

    SinkBatch(Store store, KafkaCluster cluster) {
        this.store = store;
        this.writer = store.writer();
        this.cluster = cluster;
        this.resultsTopic = cluster.name(Topic.RESULTS);
    }

    void add(ConsumerRecord<byte[], byte[]> record) {
        records++;
        if (record.topic().equals(resultsTopic)) {
            addResults(record, Objects.requireNonNullElse(record.value(), new byte[0]));
            return;
        }
        Span span = traces.follow("store", record.headers());
        if (span.isRecording()) {
            spans.add(span);
        }
        try {
            add(TelemetryEntry.decode(record.value(), record.headers(), record.timestamp()));
        } catch (BadInputException e) {
            // The twin reads the same record, and makes the dead letter.
        }
    }

    void add(ExpiredRecords.Loss loss) {
        losses.add(loss);
    }

    /** Whether it has read no record of the last few seconds. */
    boolean holdsOnlyOldData() {
        return System.currentTimeMillis() - newestNs / 1_000_000 > FRESH_MS;
    }

    boolean isFull() {
        return writer.isFull();
    }

    /** Returns the counts with this batch's added. After an {@code UnavailableException} it may be called again. */
    StoreSink.Counts flush(StoreSink.Counts before) {
        if (records == 0) {
            return before;
        }
        writer.flush();
        losses.forEach(loss -> store.losses().add("sink", loss));
        losses.clear();
        spans.forEach(Span::end);
        spans.clear();
        if (!deadLetters.isEmpty()) {
            DeadLetters.send(cluster, deadLetters);
        }
        StoreSink.Counts after = new StoreSink.Counts(
                before.records() + records,
                before.values() + values,
                before.failedInserts(),
                before.deadLetters() + deadLetters.size(),
                liveWindowEndNs == 0
                        ? before.resultDelayNs()
                        : System.currentTimeMillis() * 1_000_000 - liveWindowEndNs);
        deadLetters.clear();
        records = 0;
        values = 0;
        liveWindowEndNs = 0;
        return after;
    }

    private void add(TelemetryEntry entry) {
        Scope scope = entry.run().scope();
        Envelope envelope = entry.envelope();
        Telemetry telemetry = entry.telemetry();
        if (envelope != null && envelope.hasSettings()) {
            writer.add(scope, Envelopes.decode(envelope.getSettings()));
        } else if (telemetry != null) {
            writer.add(scope, telemetry);
            newestNs = Math.max(newestNs, telemetry.arrivalNs());
            values += telemetry instanceof Frame frame ? frame.valueCount() : 0;
        }
    }

    private void addResults(ConsumerRecord<byte[], byte[]> record, byte[] value) {
        try {
            Results results = writer.addResults(value);
            if (results.hasOverview() && results.getRun().equals(Scope.LIVE)) {
                liveWindowEndNs = results.getWindowEndNs();
            }
        } catch (BadInputException e) {
            refuse(record, String.valueOf(e.getMessage()));
        }
    }

    private void refuse(ConsumerRecord<byte[], byte[]> record, String reason) {
        deadLetters.add(new ProducerRecord<>(
                cluster.name(Topic.DEAD_LETTERS),
                0,
                new byte[0],
                DeadLetters.value(record.value()),
                DeadLetters.headers(record.topic(), record.partition(), record.offset(), reason)));
    }
}
