package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One partition of one of the twin's three stages, for one scope: bytes in, bytes and results out. Not thread-safe.
 *
 * <p>Whenever {@link #accept} returns, the store holds all that the stage knows: a snapshot, and a journal of the
 * records taken since. So a host that commits the store, the output and its input's offset together can stop after any
 * record, even inside a window. A new snapshot replaces the journal when a window closes and the journal has outgrown the old one.
 */
public final class Stage {
    private static final int STATE_VERSION = 2;
    private static final int PIECE_BYTES = 256 * 1024;
    /** Bounds the work of a restart where records are small. */
    private static final int MAX_JOURNAL_WINDOWS = 16;

    private static final String HEAD = "head";
    private static final String PIECE = "state/";
    private static final String JOURNAL = "journal/";

    /** Where a stage's output goes. */
    public interface Output {
        /** A record for a partition of the next stage. Records for one partition must stay in order. */
        void send(int partition, byte[] record);

        void results(Results results);

        /** Every collector has ended, and this partition has put out all that follows from their records. */
        void finished();
    }

    /** The keys and values of this stage, scope and partition alone. */
    public interface Store {
        byte @Nullable [] get(String key);

        void put(String key, byte[] value);

        void delete(String key);
    }

    private static final Output DISCARD = new Output() {
        @Override
        public void send(int partition, byte[] record) {}

        @Override
        public void results(Results results) {}

        @Override
        public void finished() {}
    };

    private final Step step;
    private final Store store;
    private final int partitions;
    private int pieces;
    private long snapshotBytes;
    private int journalRecords;
    private long journalBytes;
    private int journalWindows;

    private Stage(Step step, int partitions, Store store) {
        this.step = step;
        this.partitions = partitions;
        this.store = store;
        restore();
    }

    /** The first stage, which takes encoded telemetry: its own devices' frames and statuses, and every tick. */
    public static Stage devices(FabricSettings settings, int partition, int partitions, Store store) {
        return new Stage(new DeviceStep(settings, partition, partitions), partitions, store);
    }

    /** The second stage, which has as many partitions as the first. */
    public static Stage receivers(Scope scope, FabricSettings settings, int partition, int partitions, Store store) {
        return new Stage(new ReceiverStep(scope, settings, partition, partitions), partitions, store);
    }

    /** The third stage, which has the one partition 0 for each scope. The count is that of the stages before it. */
    public static Stage fabric(Scope scope, FabricSettings settings, int partitions, Store store) {
        return new Stage(new FabricStep(scope, settings, partitions), partitions, store);
    }

    /** The partition that holds a device, in the first stage and in the second. */
    public static int partitionOf(String device, int partitions) {
        return (int) ((((device.hashCode() * 0x9E3779B97F4A7C15L) >>> 32) * partitions) >>> 32);
    }

    /**
     * Takes the next record.
     *
     * @throws io.fabrictwin.schemas.input.BadInputException for a record that cannot be decoded, which changes nothing
     */
    public void accept(byte[] record, Output output) {
        journalWindows += step.accept(record, output);
        // A snapshot holds the waiting windows too. Saved at a fixed pace, a backlog would cost its square.
        int mostWindows = Math.max(MAX_JOURNAL_WINDOWS, step.waitingWindows() / 2);
        boolean due = journalBytes > 2 * snapshotBytes || journalWindows >= mostWindows;
        if (journalWindows > 0 && due) {
            snapshot();
        } else {
            store.put(JOURNAL + journalRecords++, record);
            journalBytes += record.length;
        }
    }

    private void snapshot() {
        Encoder state = new Encoder();
        step.save(state);
        byte[] bytes = state.toBytes();
        int count = 0;
        for (int from = 0; from < bytes.length; from += PIECE_BYTES) {
            store.put(PIECE + count++, Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + PIECE_BYTES)));
        }
        delete(PIECE, count, pieces);
        delete(JOURNAL, 0, journalRecords);
        store.put(
                HEAD,
                new Encoder()
                        .number(STATE_VERSION)
                        .number(partitions)
                        .number(count)
                        .toBytes());
        pieces = count;
        snapshotBytes = bytes.length;
        journalRecords = 0;
        journalBytes = 0;
        journalWindows = 0;
    }

    private void restore() {
        byte[] head = store.get(HEAD);
        if (head != null) {
            Decoder in = new Decoder(head);
            int version = in.version(STATE_VERSION, "saved state");
            int savedPartitions = in.integer();
            if (savedPartitions != partitions) {
                throw new IllegalStateException("the twin's state was saved for " + savedPartitions
                        + " partitions, and its topics now have " + partitions);
            }
            pieces = in.integer();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int piece = 0; piece < pieces; piece++) {
                byte[] saved = store.get(PIECE + piece);
                if (saved == null) {
                    throw new IllegalStateException("the twin's saved state lacks piece " + piece + " of " + pieces);
                }
                bytes.writeBytes(saved);
            }
            snapshotBytes = bytes.size();
            step.restore(new Decoder(bytes.toByteArray(), version));
        }
        for (byte[] record; (record = store.get(JOURNAL + journalRecords)) != null; journalRecords++) {
            journalWindows += step.accept(record, DISCARD);
            journalBytes += record.length;
        }
    }

    private void delete(String prefix, int from, int to) {
        for (int index = from; index < to; index++) {
            store.delete(prefix + index);
        }
    }
}
