package io.fabrictwin.formats.recording;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The layout of a recording. Integers are big-endian.
 *
 * <pre>
 * file:  "FTWINREC" | version u32 | header block | records block ... | end block
 * block: stored length u32 | raw length u32 | CRC-32C of the content u32 | CRC-32C of these 12 bytes u32 | content
 * </pre>
 *
 * <p>The content is a {@code RecordingBlock} message, compressed with Zstandard. The lengths have a checksum of their own,
 * so that a damaged length is not taken for a file that was cut short.
 */
public final class RecordingFormat {
    public static final int VERSION = 1;

    static final byte[] MAGIC = "FTWINREC".getBytes(StandardCharsets.US_ASCII);
    static final int PREFIX_BYTES = 16;
    static final int MAX_BLOCK_BYTES = 64 << 20;

    private RecordingFormat() {}

    /** Whether a file that begins with these bytes, eight or more of them, is a recording. */
    public static boolean matches(byte[] start) {
        return start.length >= MAGIC.length && Arrays.equals(start, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
