package io.fabrictwin.formats.recording;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.telemetry.RecordingBlock;
import io.fabrictwin.schemas.wire.telemetry.TelemetryRecord;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Streams a recording, a block at a time. A file that was cut short gives up all its whole blocks, with a warning; one
 * that is damaged is refused at the damage. Collectors that the file leaves running are ended where it ends.
 */
public final class RecordingReader implements TelemetrySource {
    private final String name;
    private final InputStream in;
    private final long sizeBytes;
    private final BlockReader blocks;
    private final RecordingInfo info;
    private final FrameDeltas deltas = FrameDeltas.toTotals();
    private final Deque<Telemetry> ready = new ArrayDeque<>();
    private final Map<String, Tick> running = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();
    private long records;
    private long latestNs = Long.MIN_VALUE;
    private boolean ended;

    private RecordingReader(String name, InputStream in, long sizeBytes, BlockReader blocks, RecordingInfo info) {
        this.name = name;
        this.in = in;
        this.sizeBytes = sizeBytes;
        this.blocks = blocks;
        this.info = info;
    }

    /**
     * Reads the header. The reader owns the stream once this returns.
     *
     * @param name what messages call the file
     * @param sizeBytes for progress; 0 where it is not known
     */
    public static RecordingReader open(String name, InputStream in, long sizeBytes) throws IOException {
        BlockReader blocks = new BlockReader(name, in);
        blocks.readVersion();
        RecordingBlock first = blocks.next();
        if (first == null || !first.hasHeader()) {
            throw new BadInputException(name + ": was cut short before the end of its header, and holds no data");
        }
        return new RecordingReader(name, in, sizeBytes, blocks, RecordingInfo.of(first.getHeader()));
    }

    public RecordingInfo info() {
        return info;
    }

    @Override
    public FabricSettings settings() {
        return info.settings();
    }

    @Override
    public Map<String, String> hostByPort() {
        return info.hostByPort();
    }

    @Override
    public @Nullable Telemetry next() throws IOException {
        while (ready.isEmpty() && !ended) {
            readBlock();
        }
        return ready.poll();
    }

    @Override
    public double progress() {
        return sizeBytes > 0 ? (double) blocks.offset() / sizeBytes : Double.NaN;
    }

    @Override
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private void readBlock() throws IOException {
        RecordingBlock block = blocks.next();
        if (block == null) {
            warnings.add(name + ": was cut short; "
                    + (records == 0
                            ? "it holds no whole block"
                            : "its whole blocks were read, up to " + Instant.ofEpochSecond(0, latestNs)));
            end();
        } else if (block.hasRecords()) {
            if (block.getRecords().getFresh()) {
                deltas.clear();
            }
            block.getRecords().getRecordsList().forEach(this::take);
        } else if (block.hasEndAfterRecords() && block.getEndAfterRecords() == records) {
            blocks.requireEnd();
            end();
        } else {
            throw blocks.damaged("blocks are missing or out of place");
        }
    }

    private void take(TelemetryRecord record) {
        Telemetry telemetry;
        try {
            telemetry = TelemetryCodec.fromMessage(record, deltas).telemetry();
        } catch (BadInputException e) {
            throw blocks.damaged(String.valueOf(e.getMessage()));
        }
        if (telemetry instanceof Tick tick) {
            if (tick.type() == Tick.Type.REGULAR) {
                running.put(tick.collector(), tick);
            } else {
                running.remove(tick.collector());
            }
        }
        latestNs = Math.max(latestNs, telemetry.arrivalNs());
        records++;
        ready.add(telemetry);
    }

    private void end() {
        ended = true;
        for (Tick last : running.values()) {
            ready.add(new Tick(last.collector(), latestNs, last.windowNs(), Tick.Type.END));
        }
    }
}
