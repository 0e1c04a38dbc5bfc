package io.fabrictwin.analytics.store.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Reads ClickHouse's RowBinary format as it arrives. An answer that is cut short is an error. Not thread-safe. */
public final class RowStream implements Closeable {
    private static final int MAX_TEXT_BYTES = 64 << 20;

    private final InputStream in;
    private ByteBuffer bytes =
            ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN).limit(0);

    public RowStream(InputStream in) {
        this.in = in;
    }

    public boolean hasRow() throws IOException {
        return fill(1);
    }

    public long int64() throws IOException {
        return need(8).getLong();
    }

    public @Nullable Long nullableInt64() throws IOException {
        return need(1).get() == 0 ? int64() : null;
    }

    public String text() throws IOException {
        int length = 0;
        byte part;
        int shift = 0;
        do {
            part = need(1).get();
            length |= (part & 0x7f) << shift;
            shift += 7;
        } while (part < 0);
        if (length < 0 || length > MAX_TEXT_BYTES) {
            throw new IOException("ClickHouse's answer is damaged");
        }
        byte[] utf8 = new byte[length];
        need(length).get(utf8);
        return new String(utf8, UTF_8);
    }

    private ByteBuffer need(int count) throws IOException {
        if (!fill(count)) {
            throw new EOFException("ClickHouse's answer ends within a row");
        }
        return bytes;
    }

    private boolean fill(int count) throws IOException {
        if (bytes.remaining() >= count) {
            return true;
        }
        bytes = count > bytes.capacity()
                ? ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN).put(bytes)
                : bytes.compact();
        int read = 0;
        while (bytes.position() < count && read >= 0) {
            read = in.read(bytes.array(), bytes.position(), bytes.remaining());
            bytes.position(bytes.position() + Math.max(0, read));
        }
        return bytes.flip().remaining() >= count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
