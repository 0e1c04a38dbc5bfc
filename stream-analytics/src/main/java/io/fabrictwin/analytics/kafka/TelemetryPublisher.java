package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.fabrictwin.schemas.wire.pipeline.HostsBody;
import io.opentelemetry.api.trace.Span;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends one collector's stream to Kafka, in order, on its run's partition.
 *
 * <p>What Kafka has not yet acknowledged is held, however long that takes, up to {@link KafkaSettings#bufferBytes()}.
 * Past that, new frames are dropped and counted. Ticks have a quarter as much again to themselves, so the twin still
 * sees the windows that stayed empty, and reports a gap. Thread-safe.
 */
public final class TelemetryPublisher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TelemetryPublisher.class);
    private static final int RECORD_OVERHEAD_BYTES = 200;
    private static final Duration STALL_LIMIT = Duration.ofMinutes(2);
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(10);
    private static final long ANNOUNCE_EVERY_NS = Duration.ofMinutes(5).toNanos();
    private static final long WARN_EVERY_NS = Duration.ofMinutes(1).toNanos();

    /** Totals since the start, and what is held now. */
    public record Counts(long sentRecords, long sentValues, long droppedFrames, long bufferedBytes) {}

    private record Pending(ProducerRecord<byte[], byte[]> record, int values, Span span) {
        Pending(ProducerRecord<byte[], byte[]> record) {
            this(record, 0, Span.getInvalid());
        }

        long bytes() {
            return (long) record.value().length + RECORD_OVERHEAD_BYTES;
        }
    }

    private final KafkaCluster cluster;
    private final RunKey run;
    private final Envelope settings;
    private final long limitBytes;
    private final Producer<byte[], byte[]> producer;
    private final FrameTraces traces = new FrameTraces();
    private final BlockingQueue<Pending> queue = new LinkedBlockingQueue<>();
    private final Thread sender = new Thread(this::sendAll, "telemetry-publisher");
    private final AtomicLong bufferedBytes = new AtomicLong();
    private final AtomicLong sentRecords = new AtomicLong();
    private final AtomicLong sentValues = new AtomicLong();
    private final AtomicLong droppedFrames = new AtomicLong();
    private final AtomicLong nextAnnouncementNs = new AtomicLong(System.nanoTime());
    private final AtomicLong nextWarningNs = new AtomicLong(System.nanoTime());
    private volatile boolean announced;
    private volatile @Nullable Exception refusal;

    private TelemetryPublisher(KafkaCluster cluster, RunKey run, FabricSettings settings) {
        this.cluster = cluster;
        this.run = run;
        this.settings =
                Envelopes.of(run).setSettings(Envelopes.encode(settings)).build();
        this.limitBytes = cluster.settings().bufferBytes();
        Map<String, Object> properties = cluster.producerProperties();
        properties.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
        // A request costs more than a frame's values do, and a tenth of a second is little beside a sample.
        properties.put(ProducerConfig.LINGER_MS_CONFIG, 100);
        properties.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, (long) Integer.MAX_VALUE);
        this.producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** The settings travel with the data, so that one pipeline can serve fabrics that it was never told of. */
    public static TelemetryPublisher start(KafkaCluster cluster, RunKey run, FabricSettings settings) {
        TelemetryPublisher publisher = new TelemetryPublisher(cluster, run, settings);
        publisher.sender.setDaemon(true);
        publisher.sender.start();
        return publisher;
    }

    /** Tells the twin which host is on which port, for the records that follow. */
    public void putHosts(Map<String, String> hostByPort) {
        announce();
        hold(Envelopes.of(run)
                .setHosts(HostsBody.newBuilder().putAllHostByPort(hostByPort))
                .build());
    }

    /** Never blocks. Returns false where the record was dropped. */
    public boolean offer(Telemetry telemetry) {
        long roomBytes = telemetry instanceof Tick ? limitBytes + limitBytes / 4 : limitBytes;
        if (bufferedBytes.get() >= roomBytes) {
            if (telemetry instanceof Frame) {
                countDrop("it has not taken the " + limitBytes / 1000 + " kB that kafka.buffer-size holds");
            }
            return false;
        }
        enqueue(telemetry);
        return true;
    }

    /** Waits for room, and never drops. Throws {@link UnavailableException} where Kafka refuses or stays away. */
    public void put(Telemetry telemetry) {
        awaitKafka(() -> bufferedBytes.get() < limitBytes);
        enqueue(telemetry);
    }

    /** Waits until Kafka has everything. Throws as {@link #put} does. */
    public void flush() {
        awaitKafka(() -> bufferedBytes.get() == 0);
    }

    public Counts counts() {
        return new Counts(sentRecords.get(), sentValues.get(), droppedFrames.get(), bufferedBytes.get());
    }

    /** Gives Kafka a few seconds to take what is held. Unless the run is live, the twin then forgets it. */
    @Override
    public void close() {
        if (!run.isLive()) {
            hold(Envelopes.of(run).setEnd(true).build());
        }
        long deadlineNs = System.nanoTime() + CLOSE_LIMIT.toNanos();
        while (bufferedBytes.get() > 0
                && System.nanoTime() - deadlineNs < 0
                && !Thread.currentThread().isInterrupted()) {
            Pause.of(Duration.ofMillis(10));
        }
        if (bufferedBytes.get() > 0) {
            LOG.warn(
                    "stopping with {} kB that Kafka at {} has not taken",
                    bufferedBytes.get() / 1000,
                    cluster.address());
        }
        sender.interrupt();
        producer.close(Duration.ZERO);
    }

    /** The settings come first. Live ones are repeated, for a twin that starts after Kafka has forgotten the first. */
    private void announce() {
        if (isDue(nextAnnouncementNs, run.isLive() ? ANNOUNCE_EVERY_NS : Long.MAX_VALUE / 2)) {
            hold(settings.toBuilder().setRepeated(announced).build());
            announced = true;
        }
    }

    private void enqueue(Telemetry telemetry) {
        announce();
        byte[] value = TelemetryCodec.encode(run.scope(), telemetry);
        Headers headers = Envelopes.telemetryHeaders(run);
        if (telemetry instanceof Frame frame) {
            Span span = traces.begin(run.scope().fabric(), frame.device(), frame.valueCount(), headers);
            hold(new Pending(record(value, headers), frame.valueCount(), span));
        } else {
            hold(new Pending(record(value, headers)));
        }
    }

    private void hold(Envelope envelope) {
        hold(new Pending(record(envelope.toByteArray(), Envelopes.envelopeHeaders())));
    }

    private void hold(Pending pending) {
        bufferedBytes.addAndGet(pending.bytes());
        queue.add(pending);
    }

    private ProducerRecord<byte[], byte[]> record(byte[] value, Headers headers) {
        return new ProducerRecord<>(
                cluster.name(Topic.TELEMETRY),
                RunKey.partition(run.scope(), cluster.partitions()),
                run.recordKey().getBytes(StandardCharsets.UTF_8),
                value,
                headers);
    }

    // The callback reports the outcome.
    @SuppressWarnings("FutureReturnValueIgnored")
    private void sendAll() {
        try {
            while (!sender.isInterrupted()) {
                Pending pending = queue.take();
                try {
                    producer.send(pending.record(), (unused, failure) -> settle(pending, failure));
                } catch (RuntimeException e) {
                    settle(pending, e);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void settle(Pending pending, @Nullable Exception failure) {
        if (failure == null) {
            sentRecords.incrementAndGet();
            sentValues.addAndGet(pending.values());
        } else {
            refusal = failure;
            if (pending.values() > 0 && !sender.isInterrupted()) {
                countDrop(KafkaFailure.reason(failure));
            }
        }
        pending.span().end();
        bufferedBytes.addAndGet(-pending.bytes());
    }

    private void countDrop(String reason) {
        long dropped = droppedFrames.incrementAndGet();
        if (isDue(nextWarningNs, WARN_EVERY_NS)) {
            LOG.warn("dropping frames for Kafka at {}, {} so far: {}", cluster.address(), dropped, reason);
        }
    }

    private void awaitKafka(BooleanSupplier done) {
        long sent = -1;
        long deadlineNs = 0;
        while (!done.getAsBoolean() && refusal == null) {
            if (sent != sentRecords.get()) {
                sent = sentRecords.get();
                deadlineNs = System.nanoTime() + STALL_LIMIT.toNanos();
            } else if (System.nanoTime() - deadlineNs > 0) {
                throw new UnavailableException("Kafka at " + cluster.address() + " has taken nothing for "
                        + STALL_LIMIT.toMinutes() + " minutes");
            }
            Pause.of(Duration.ofMillis(5));
        }
        Exception failure = refusal;
        if (failure != null) {
            throw KafkaFailure.explain(cluster.address(), failure);
        }
    }

    private static boolean isDue(AtomicLong nextNs, long everyNs) {
        long dueNs = nextNs.get();
        long nowNs = System.nanoTime();
        return nowNs - dueNs >= 0 && nextNs.compareAndSet(dueNs, nowNs + everyNs);
    }
}
