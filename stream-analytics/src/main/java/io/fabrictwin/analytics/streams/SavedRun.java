package io.fabrictwin.analytics.streams;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.fabrictwin.schemas.wire.pipeline.SavedTwin;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * One run's share of a task's state store: a snapshot, the offset of the last record that was taken since, and the
 * settings. A key is {@code fabric/run/attempt/} and a name.
 */
final class SavedRun {
    private static final int VERSION = 3;
    private static final int PIECE_BYTES = 512 << 10;
    private static final String HEAD = "head";
    private static final String PIECE = "piece/";
    private static final String PROGRESS = "progress";
    private static final String SETTINGS = "settings";

    /** A snapshot, and the offsets of the records that follow it, both included. */
    record Saved(Snapshot snapshot, long firstOffset, long lastOffset) {}

    private final KeyValueStore<String, byte[]> store;
    private final String prefix;

    SavedRun(KeyValueStore<String, byte[]> store, RunKey run) {
        this.store = store;
        prefix = run.recordKey() + "/" + run.attempt() + "/";
    }

    static Set<RunKey> runsIn(KeyValueStore<String, byte[]> store) {
        Set<RunKey> runs = new LinkedHashSet<>();
        try (KeyValueIterator<String, byte[]> all = store.all()) {
            all.forEachRemaining(entry -> {
                String[] parts = entry.key.split("/", 4);
                runs.add(new RunKey(new Scope(parts[0], parts[1]), parts[2]));
            });
        }
        return runs;
    }

    void put(Snapshot snapshot, long nextOffset) {
        int before = head().getPieces();
        int pieces = 0;
        ByteString bytes = snapshot.bytes();
        for (int from = 0; from < bytes.size(); from += PIECE_BYTES) {
            store.put(
                    prefix + PIECE + pieces++,
                    bytes.substring(from, Math.min(bytes.size(), from + PIECE_BYTES))
                            .toByteArray());
        }
        IntStream.range(pieces, before).forEach(piece -> store.delete(prefix + PIECE + piece));
        store.put(
                prefix + HEAD,
                SavedTwin.newBuilder()
                        .setVersion(VERSION)
                        .setPieces(pieces)
                        .setNextOffset(nextOffset)
                        .addAllClasses(snapshot.classes())
                        .setLayout(snapshot.layout())
                        .build()
                        .toByteArray());
    }

    void putProgress(long offset, long nowMs) {
        store.put(
                prefix + PROGRESS,
                ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(offset)
                        .putLong(nowMs)
                        .array());
    }

    void putSettings(Envelope envelope) {
        store.put(prefix + SETTINGS, envelope.toByteArray());
    }

    /** Returns null where there is none of this version. */
    @Nullable
    Saved get() {
        SavedTwin head = head();
        if (head.getVersion() != VERSION) {
            return null;
        }
        List<ByteString> pieces = IntStream.range(0, head.getPieces())
                .mapToObj(piece ->
                        UnsafeByteOperations.unsafeWrap(Objects.requireNonNull(store.get(prefix + PIECE + piece))))
                .toList();
        return new Saved(
                new Snapshot(head.getClassesList(), head.getLayout(), ByteString.copyFrom(pieces)),
                head.getNextOffset(),
                progress().getLong(0));
    }

    /** When its last record was taken, by the wall clock. */
    long usedMs() {
        return progress().getLong(Long.BYTES);
    }

    @Nullable
    FabricSettings settings() {
        byte[] saved = store.get(prefix + SETTINGS);
        return saved == null ? null : Envelopes.decode(Envelopes.parse(saved).getSettings());
    }

    void clear() {
        IntStream.range(0, head().getPieces()).forEach(piece -> store.delete(prefix + PIECE + piece));
        List.of(HEAD, PROGRESS, SETTINGS).forEach(name -> store.delete(prefix + name));
    }

    private ByteBuffer progress() {
        return ByteBuffer.wrap(Objects.requireNonNullElse(store.get(prefix + PROGRESS), new byte[2 * Long.BYTES]));
    }

    private SavedTwin head() {
        try {
            return SavedTwin.parseFrom(Objects.requireNonNullElse(store.get(prefix + HEAD), new byte[0]));
        } catch (InvalidProtocolBufferException e) {
            return SavedTwin.getDefaultInstance();
        }
    }
}
