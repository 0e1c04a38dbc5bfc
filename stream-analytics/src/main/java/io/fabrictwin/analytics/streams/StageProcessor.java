package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.DeadLetters;
import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.analytics.kafka.Flow;
import io.fabrictwin.analytics.kafka.FrameTraces;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.topics.Topic;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.opentelemetry.api.trace.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition of one stage, for every flow that passes through it. */
final class StageProcessor extends ContextualProcessor<byte[], byte[], String, Outgoing> {
    private static final Logger LOG = LoggerFactory.getLogger(StageProcessor.class);
    private static final Pattern NAME = Pattern.compile("[^/\\p{Cntrl}]{1,200}");

    private final Phase phase;
    private final int partitions;
    private final TwinCounters counters;
    private final Pacing pacing;
    private final FrameTraces traces = new FrameTraces();
    private final Map<Flow, HostedStage> stages = new HashMap<>();
    private final Map<Flow, CollectorWatch> watches = new HashMap<>();
    private boolean awaitsCommit;

    StageProcessor(Phase phase, int partitions, TwinCounters counters, Pacing pacing) {
        this.pacing = pacing;
        this.phase = phase;
        this.partitions = partitions;
        this.counters = counters;
    }

    /** Called again after a transaction was aborted, when only the store can be believed. */
    @Override
    public void init(ProcessorContext<String, Outgoing> context) {
        super.init(context);
        stages.clear();
        watches.clear();
        FlowStore.flowsIn(store()).forEach(this::host);
        context.schedule(Duration.ofSeconds(1), PunctuationType.WALL_CLOCK_TIME, this::everySecond);
        context.schedule(CommitPace.LOOK_EVERY, PunctuationType.WALL_CLOCK_TIME, this::commitIfDue);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        byte[] value = Objects.requireNonNullElse(record.value(), new byte[0]);
        List<Outgoing> out = new ArrayList<>();
        Span span = traces.follow("twin", record.headers());
        try {
            if (phase == Phase.DEVICES && !Envelopes.isEnvelope(record.headers())) {
                take(Incoming.peek(value, record.headers()), value, out);
            } else {
                take(Envelopes.parse(value), record.timestamp(), out);
            }
        } catch (DeadLetter e) {
            out = List.of(deadLetter(e.flow, value, e));
        } catch (BadInputException e) {
            out = List.of(deadLetter("", value, e));
        }
        pace(record, out);
        out.forEach(this::forward);
        counters.records.increment();
        // A frame whose window closes before the next commit never has to reach the changelog.
        awaitsCommit |= phase != Phase.DEVICES;

        span.end();
    }

    private void take(Incoming incoming, byte[] value, List<Outgoing> out) {
        accept(incoming.flow(), value, out);
        CollectorWatch watch = watches.get(incoming.flow());
        if (watch != null && incoming.tick() != null) {
            watch.heard(incoming.tick(), context().currentSystemTimeMs());
        }
    }

    private void take(Envelope envelope, long loggedMs, List<Outgoing> out) {
        Flow flow = Envelopes.flowOf(envelope);
        switch (envelope.getBodyCase()) {
            case SETTINGS -> host(flow).configure(envelope, out);
            case EXCHANGE -> accept(flow, envelope.getExchange().toByteArray(), out);
            case END -> {
                HostedStage stage = stages.get(flow);
                if (stage != null && !flow.isLive() && stage.end(envelope, out)) {
                    stages.remove(flow);
                }
            }
            case PROBE -> {
                CollectorWatch watch = watches.get(flow);
                if (watch != null) {
                    watch.probed(loggedMs).forEach(timeout -> logTimeout(flow, timeout, out));
                }
            }
            case BODY_NOT_SET -> throw new BadInputException("the record has no body");
        }
    }

    private void accept(Flow flow, byte[] record, List<Outgoing> out) {
        try {
            if (!flow.isLive() && !stages.containsKey(flow)) {
                throw new BadInputException("its run has ended, or Kafka no longer holds the beginning");
            }
            host(flow).accept(record, context().currentSystemTimeMs(), out);
        } catch (BadInputException e) {
            throw new DeadLetter(flow, e);
        }
    }

    private HostedStage host(Flow flow) {
        long nowMs = context().currentSystemTimeMs();
        HostedStage stage = stages.get(flow);
        if (stage == null) {
            if (!isName(flow.scope().fabric())
                    || !isName(flow.scope().run())
                    || !(flow.isLive() || isName(flow.attempt()))) {
                throw new BadInputException("the record names no usable fabric and run");
            }
            FlowStore store = new FlowStore(store(), flow);
            int partition = context().taskId().partition();
            stage = new HostedStage(phase, flow, partition, partitions, store, nowMs);
            stages.put(flow, stage);
            if (phase == Phase.DEVICES && partition == 0 && flow.isLive()) {
                FlowStore ticks = store.folder("collectors");
                watches.put(flow, new CollectorWatch(flow.scope(), ticks, ticks.keys(), nowMs));
            }
        }
        return stage;
    }

    private void pace(Record<byte[], byte[]> input, List<Outgoing> out) {
        // The context's time dates from before the record, which may have taken long.
        long nowMs = System.currentTimeMillis();
        pacing.commits().worked(nowMs);
        Stride before = pacing.before(phase);
        if (before == null) {
            pacing.commits().read(input.timestamp(), nowMs);
        } else {
            before.received(input.headers(), nowMs);
        }
        Stride own = pacing.of(phase);
        for (Outgoing next : out) {
            if (own != null && next.topic() == phase.output) {
                own.sent(context().taskId().partition(), input.timestamp(), next.headers(), nowMs);
            }
        }
    }

    private void commitIfDue(long nowMs) {
        if (awaitsCommit && pacing.commits().keepsUp(nowMs)) {
            awaitsCommit = false;
            context().commit();
        }
    }

    private void everySecond(long nowMs) {
        watches.forEach((flow, watch) -> {
            if (watch.takeProbe(nowMs)) {
                byte[] probe = Envelopes.of(flow).setProbe(true).build().toByteArray();
                forward(new Outgoing(Topic.TELEMETRY, 0, flow.toString(), probe, Envelopes.envelopeHeaders()));
            }
        });
        stages.values().removeIf(stage -> stage.expire(nowMs));
    }

    private void logTimeout(Flow flow, Tick timeout, List<Outgoing> out) {
        byte[] value = TelemetryCodec.encode(flow.scope(), timeout);
        for (int partition = 0; partition < partitions; partition++) {
            out.add(new Outgoing(Topic.TELEMETRY, partition, flow + "/", value));
        }
        if (counters.takeWarning(
                "silent " + flow + timeout.collector(), context().currentSystemTimeMs())) {
            LOG.warn(
                    "collector {} of fabric {} is silent; going on without it",
                    timeout.collector(),
                    flow.scope().fabric());
        }
    }

    private Outgoing deadLetter(String flow, byte[] value, RuntimeException failure) {
        RecordMetadata source = context().recordMetadata().orElseThrow();
        String reason = String.valueOf(failure.getMessage());
        counters.deadLetters.increment();
        if (counters.takeWarning("dead letter", context().currentSystemTimeMs())) {
            LOG.warn(
                    "moved offset {} of {}/{} to the dead letters: {}",
                    source.offset(),
                    source.topic(),
                    source.partition(),
                    reason);
            LOG.debug("the dead letter's cause", failure);
        }
        return new Outgoing(
                Topic.DEAD_LETTERS,
                0,
                flow,
                value,
                DeadLetters.headers(source.topic(), source.partition(), source.offset(), reason));
    }

    private void forward(Outgoing next) {
        Record<String, Outgoing> record =
                new Record<>(next.key(), next, context().currentSystemTimeMs(), next.headers());
        context().forward(record, phase.writer(next.topic()));
        awaitsCommit = true;
    }

    private KeyValueStore<String, byte[]> store() {
        return context().getStateStore(phase.label());
    }

    private static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** A record that was refused, of a flow that is known. */
    private static final class DeadLetter extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final String flow;

        DeadLetter(Flow flow, BadInputException cause) {
            super(cause.getMessage(), cause);
            this.flow = flow.toString();
        }
    }
}
