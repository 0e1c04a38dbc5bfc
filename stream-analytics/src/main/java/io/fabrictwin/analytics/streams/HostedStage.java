package io.fabrictwin.analytics.streams;

import com.google.protobuf.UnsafeByteOperations;
import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.analytics.kafka.Flow;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.topics.Topic;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Stage;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** One flow in one task: its stage, the settings that came with it, and where its output goes. */
final class HostedStage {
    private static final String SETTINGS = "settings";
    private static final String ENDS = "ends";
    private static final String USED = "used";
    private static final long MINUTE_MS = 60_000;
    private static final long ABANDONED_AFTER_MS = 60 * MINUTE_MS;

    private final Phase phase;
    private final Flow flow;
    private final int partition;
    private final int partitions;
    private final FlowStore store;
    private final List<Integer> successors;
    private final long hostedMs;
    private long usedMs;
    private @Nullable Stage stage;

    HostedStage(Phase phase, Flow flow, int partition, int partitions, FlowStore store, long nowMs) {
        this.phase = phase;
        this.flow = flow;
        this.partition = partition;
        this.partitions = partitions;
        this.store = store;
        this.successors = phase.successors(flow, partitions);
        this.hostedMs = nowMs;
        byte[] used = store.get(USED);
        this.usedMs = used == null ? 0 : ByteBuffer.wrap(used).getLong();
    }

    /** Takes an envelope of settings. New ones apply from here on, and are handed to the next stage. */
    void configure(Envelope settings, List<Outgoing> out) {
        byte[] bytes = settings.toByteArray();
        if (!Arrays.equals(bytes, store.get(SETTINGS))) {
            Envelopes.decode(settings.getSettings());
            store.put(SETTINGS, bytes);
            stage = null;
            handOn(bytes, out);
        }
    }

    /** Throws {@link BadInputException} for a record that the stage cannot use, which then leaves no trace in it. */
    void accept(byte[] record, long nowMs, List<Outgoing> out) {
        if (!flow.isLive() && nowMs - usedMs > MINUTE_MS) {
            usedMs = nowMs;
            store.put(USED, ByteBuffer.allocate(Long.BYTES).putLong(nowMs).array());
        }
        Stage open = open();
        try {
            open.accept(record, new Routes(out));
        } catch (BadInputException | KafkaException e) {
            throw e;
        } catch (RuntimeException e) {
            // The stage may be half changed. The store still holds it as it was before this record.
            stage = null;
            throw new BadInputException("the twin failed on this record: " + e, e);
        }
    }

    /** Takes one sender's last record. Once all have come, erases the state and returns true. */
    boolean end(Envelope end, List<Outgoing> out) {
        byte[] saved = store.get(ENDS);
        int ends = 1 + (saved == null ? 0 : ByteBuffer.wrap(saved).getInt());
        if (ends < phase.senders(partitions)) {
            store.put(ENDS, ByteBuffer.allocate(Integer.BYTES).putInt(ends).array());
            return false;
        }
        store.clear();
        handOn(end.toByteArray(), out);
        return true;
    }

    /** An attempt whose sender was killed never ends. After an hour without a record, erases it and returns true. */
    boolean expire(long nowMs) {
        // A task that has just started may have its records still to read.
        boolean abandoned = !flow.isLive()
                && nowMs - (usedMs == 0 ? hostedMs : usedMs) > ABANDONED_AFTER_MS
                && nowMs - hostedMs > MINUTE_MS;
        if (abandoned) {
            store.clear();
        }
        return abandoned;
    }

    private Stage open() {
        if (stage == null) {
            byte[] saved = store.get(SETTINGS);
            try {
                FabricSettings settings = saved == null
                        ? FabricSettings.DEFAULT
                        : Envelopes.decode(Envelopes.parse(saved).getSettings());
                stage = phase.open(flow, settings, partition, partitions, store.folder("stage"));
            } catch (BadInputException e) {
                // No record is at fault, so none may be set aside for it.
                throw new IllegalStateException(
                        "the twin's saved state for " + flow + " cannot be read: " + e.getMessage());
            }
        }
        return stage;
    }

    private void handOn(byte[] envelope, List<Outgoing> out) {
        successors.forEach(next -> out.add(new Outgoing(phase.output, next, flow.toString(), envelope)));
    }

    private final class Routes implements Stage.Output {
        private final List<Outgoing> out;

        Routes(List<Outgoing> out) {
            this.out = out;
        }

        @Override
        public void send(int next, byte[] record) {
            Envelope envelope = Envelopes.of(flow)
                    .setExchange(UnsafeByteOperations.unsafeWrap(record))
                    .build();
            out.add(new Outgoing(phase.output, successors.get(next), flow.toString(), envelope.toByteArray()));
        }

        @Override
        public void results(Results results) {
            String key = results.getFabric() + "/" + results.getRun() + "/" + results.getDevice();
            out.add(new Outgoing(Topic.RESULTS, partition, key, results.toByteArray()));
        }

        /** A recording may hold a collector's stop and its next start, so only the attempt's end erases state. */
        @Override
        public void finished() {}
    }
}
