package io.fabrictwin.formats.recording;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.wire.telemetry.RecordingBlock;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads and checks the blocks of a recording, and tells a file that was cut short from one that is damaged. */
final class BlockReader {
    private final String name;
    private final InputStream in;
    private long blockOffset;
    private long offset;

    BlockReader(String name, InputStream in) {
        this.name = name;
        this.in = in;
    }

    void readVersion() throws IOException {
        byte[] start = read(RecordingFormat.MAGIC.length + Integer.BYTES);
        if (!RecordingFormat.matches(start) || start.length < RecordingFormat.MAGIC.length + Integer.BYTES) {
            throw new BadInputException(name + ": is not a recording, or was cut short before its header");
        }
        int version = ByteBuffer.wrap(start).getInt(RecordingFormat.MAGIC.length);
        if (version != RecordingFormat.VERSION) {
            throw new BadInputException(name + ": is a recording of format version " + Integer.toUnsignedString(version)
                    + ", and this release reads version " + RecordingFormat.VERSION + "; upgrade Fabric Twin");
        }
    }

    /** Returns null where the file ends before the block does. */
    @Nullable
    RecordingBlock next() throws IOException {
        blockOffset = offset;
        byte[] prefixBytes = read(RecordingFormat.PREFIX_BYTES);
        if (prefixBytes.length < RecordingFormat.PREFIX_BYTES) {
            return null;
        }
        ByteBuffer prefix = ByteBuffer.wrap(prefixBytes);
        int storedLength = prefix.getInt();
        int rawLength = prefix.getInt();
        int contentChecksum = prefix.getInt();
        if (RecordingFormat.checksum(prefixBytes, prefix.position()) != prefix.getInt()) {
            return unwrittenTail(prefixBytes);
        }
        if (Math.min(storedLength, rawLength) < 0
                || Math.max(storedLength, rawLength) > RecordingFormat.MAX_BLOCK_BYTES) {
            throw damaged("it is larger than the limit of " + (RecordingFormat.MAX_BLOCK_BYTES >> 20) + " MiB");
        }
        byte[] stored = read(storedLength);
        if (stored.length < storedLength) {
            return null;
        }
        if (RecordingFormat.checksum(stored, storedLength) != contentChecksum) {
            return unwrittenTail(stored);
        }
        try {
            return RecordingBlock.parseFrom(Zstd.decompress(stored, rawLength));
        } catch (ZstdException | InvalidProtocolBufferException e) {
            throw damaged("it does not decode");
        }
    }

    void requireEnd() throws IOException {
        if (in.read() >= 0) {
            throw new BadInputException(name + ": goes on after its end, at byte " + offset
                    + "; recordings cannot be joined into one file, so name each of them");
        }
    }

    long offset() {
        return offset;
    }

    BadInputException damaged(String why) {
        return new BadInputException(name + ": the block at byte " + blockOffset + " is damaged (" + why
                + "); copy the file again, or keep what is before it with 'head -c " + blockOffset + "'");
    }

    /** After a power cut, a file can end in zeros where its last writes never reached the disk. */
    private @Nullable RecordingBlock unwrittenTail(byte[] failed) throws IOException {
        boolean zeros = failed.length > 0 && failed[failed.length - 1] == 0;
        for (byte[] rest = read(1 << 16); zeros && rest.length > 0; rest = read(1 << 16)) {
            for (byte b : rest) {
                zeros &= b == 0;
            }
        }
        if (!zeros) {
            throw damaged("its checksum is wrong");
        }
        return null;
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        offset += bytes.length;
        return bytes;
    }
}
