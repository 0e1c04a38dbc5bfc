package io.fabrictwin.benchmarks.fuzz;

import com.github.luben.zstd.Zstd;
import io.fabrictwin.formats.recording.RecordingFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** Takes a recording's blocks apart and packs them, since no mutation gets past their checksums. See {@link RecordingFormat}. */
final class Blocks {
    private static final int START_BYTES = 12;
    private static final int PREFIX_BYTES = 16;
    private static final byte[] RECORDING = Seeds.recording();
    private static final List<byte[]> CONTENTS = unpack();
    private static final byte[] HEADER = pack(CONTENTS.get(0));
    private static final byte[] RECORDS = pack(CONTENTS.get(1));

    private Blocks() {}

    static List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(CONTENTS);
        seeds.add(RECORDING);
        return seeds;
    }

    /** The bytes as they are, as a header, and as a block that follows a good one. */
    static List<byte[]> filesAround(byte[] bytes) {
        byte[] block = pack(bytes);
        return List.of(bytes, file(block), file(HEADER, block), file(HEADER, RECORDS, block));
    }

    private static byte[] file(byte[]... blocks) {
        ByteBuffer file = ByteBuffer.allocate(START_BYTES
                        + Arrays.stream(blocks).mapToInt(block -> block.length).sum())
                .put(RECORDING, 0, START_BYTES);
        Arrays.stream(blocks).forEach(file::put);
        return file.array();
    }

    private static byte[] pack(byte[] content) {
        byte[] stored = Zstd.compress(content, 1);
        ByteBuffer block = ByteBuffer.allocate(PREFIX_BYTES + stored.length)
                .putInt(stored.length)
                .putInt(content.length)
                .putInt(checksum(stored, stored.length));
        return block.putInt(checksum(block.array(), block.position()))
                .put(stored)
                .array();
    }

    private static List<byte[]> unpack() {
        List<byte[]> contents = new ArrayList<>();
        ByteBuffer file = ByteBuffer.wrap(RECORDING).position(START_BYTES);
        while (file.hasRemaining()) {
            byte[] stored = new byte[file.getInt()];
            int rawLength = file.getInt();
            file.position(file.position() + 2 * Integer.BYTES).get(stored);
            contents.add(Zstd.decompress(stored, rawLength));
        }
        return contents;
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
