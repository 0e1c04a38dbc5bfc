package io.fabrictwin.formats.recording;

import com.github.luben.zstd.Zstd;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.wire.telemetry.RecordingBlock;
import io.fabrictwin.schemas.wire.telemetry.RecordingRecords;
import io.fabrictwin.schemas.wire.telemetry.TelemetryRecord;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Writes a recording. Only {@link #finish()} marks it whole: one that is merely closed, as after a failure, reads as cut
 * short. Not thread-safe.
 */
public final class RecordingWriter implements Closeable {
    private static final int BLOCK_BYTES = 2 << 20;
    private static final int COMPRESSION_LEVEL = 3;

    /** The header has the scope, so the records leave it out. */
    private static final Scope IN_HEADER = new Scope("", "");

    private final OutputStream out;
    private final FrameDeltas deltas = FrameDeltas.toDifferences();
    private final RecordingRecords.Builder pending =
            RecordingRecords.newBuilder().setFresh(true);
    private int pendingBytes;
    private long records;

    private RecordingWriter(OutputStream out) {
        this.out = out;
    }

    /** Writes the header. The writer owns the stream. */
    public static RecordingWriter start(OutputStream out, RecordingInfo info) throws IOException {
        RecordingWriter writer = new RecordingWriter(out);
        out.write(ByteBuffer.allocate(RecordingFormat.MAGIC.length + Integer.BYTES)
                .put(RecordingFormat.MAGIC)
                .putInt(RecordingFormat.VERSION)
                .array());
        writer.writeBlock(RecordingBlock.newBuilder().setHeader(info.toMessage()));
        return writer;
    }

    public void write(Telemetry telemetry) throws IOException {
        TelemetryRecord record = TelemetryCodec.toMessage(IN_HEADER, telemetry, deltas);
        pending.addRecords(record);
        pendingBytes += record.getSerializedSize();
        records++;
        if (pendingBytes >= BLOCK_BYTES || deltas.isFull()) {
            flush();
        }
    }

    /** Ends the block, so that a crash from here on loses nothing written so far. */
    public void flush() throws IOException {
        if (pending.getRecordsCount() == 0) {
            return;
        }
        writeBlock(RecordingBlock.newBuilder().setRecords(pending));
        pending.clear();
        pendingBytes = 0;
        if (deltas.isFull()) {
            deltas.clear();
            pending.setFresh(true);
        }
    }

    public void finish() throws IOException {
        flush();
        writeBlock(RecordingBlock.newBuilder().setEndAfterRecords(records));
    }

    @Override
    public void close() throws IOException {
        try (out) {
            flush();
        }
    }

    private void writeBlock(RecordingBlock.Builder block) throws IOException {
        byte[] raw = block.build().toByteArray();
        if (raw.length > RecordingFormat.MAX_BLOCK_BYTES) {
            throw new IOException(
                    "a frame is larger than the limit of " + (RecordingFormat.MAX_BLOCK_BYTES >> 20) + " MiB");
        }
        byte[] stored = Zstd.compress(raw, COMPRESSION_LEVEL);
        ByteBuffer bytes = ByteBuffer.allocate(RecordingFormat.PREFIX_BYTES + stored.length)
                .putInt(stored.length)
                .putInt(raw.length)
                .putInt(RecordingFormat.checksum(stored, stored.length));
        bytes.putInt(RecordingFormat.checksum(bytes.array(), bytes.position())).put(stored);
        out.write(bytes.array());
        out.flush();
    }
}
