package io.fabrictwin.analytics.store.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.telemetry.Scope;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values as ClickHouse's binary formats spell them, waiting to be inserted. Not thread-safe. */
public final class RowBuffer {
    private ByteBuffer bytes = ByteBuffer.allocate(1 << 10).order(ByteOrder.LITTLE_ENDIAN);

    public RowBuffer int8(int value) {
        room(1).put((byte) value);
        return this;
    }

    public RowBuffer int16(int value) {
        room(2).putShort((short) value);
        return this;
    }

    public RowBuffer int32(int value) {
        room(4).putInt(value);
        return this;
    }

    public RowBuffer int64(long value) {
        room(8).putLong(value);
        return this;
    }

    void int64s(long[] numbers) {
        room(8 * numbers.length).asLongBuffer().put(numbers);
        bytes.position(size() + 8 * numbers.length);
    }

    void floats(double[] numbers, int count, int width) {
        ByteBuffer out = room(count * width);
        int start = size();
        for (int i = 0; i < count; i++) {
            if (width == Float.BYTES) {
                out.putFloat(start + i * Float.BYTES, (float) numbers[i]);
            } else {
                out.putDouble(start + i * Double.BYTES, numbers[i]);
            }
        }
        out.position(start + count * width);
    }

    public RowBuffer nullableInt64(@Nullable Long value) {
        return value == null ? int8(1) : int8(0).int64(value);
    }

    public RowBuffer float32(double value) {
        room(4).putFloat((float) value);
        return this;
    }

    public RowBuffer float64(double value) {
        room(8).putDouble(value);
        return this;
    }

    /** What is not finite is NULL. */
    public RowBuffer nullableFloat64(double value) {
        return Double.isFinite(value) ? int8(0).float64(value) : int8(1);
    }

    /** The length of a string or an array. */
    public RowBuffer length(int length) {
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            int8(rest | 0x80);
        }
        return int8(rest);
    }

    public RowBuffer text(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        length(utf8.length).room(utf8.length).put(utf8);
        return this;
    }

    public RowBuffer texts(List<String> texts) {
        length(texts.size());
        texts.forEach(this::text);
        return this;
    }

    public RowBuffer scope(Scope scope) {
        return text(scope.fabric()).text(scope.run());
    }

    public RowBuffer append(byte[] encoded, int from, int to) {
        room(to - from).put(encoded, from, to - from);
        return this;
    }

    public int size() {
        return bytes.position();
    }

    public RowBuffer clear() {
        bytes.clear();
        return this;
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(bytes.array(), 0, size());
    }

    private ByteBuffer room(int needed) {
        if (bytes.remaining() < needed) {
            bytes = ByteBuffer.allocate(Math.max(2 * bytes.capacity(), size() + needed))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(bytes.flip());
        }
        return bytes;
    }
}
