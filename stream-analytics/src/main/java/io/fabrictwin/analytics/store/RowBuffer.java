package io.fabrictwin.analytics.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.telemetry.Scope;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values as ClickHouse's binary formats spell them, waiting to be inserted. Not thread-safe. */
final class RowBuffer {
    private ByteBuffer bytes = ByteBuffer.allocate(1 << 10).order(ByteOrder.LITTLE_ENDIAN);

    RowBuffer int8(int value) {
        room(1).put((byte) value);
        return this;
    }

    RowBuffer int16(int value) {
        room(2).putShort((short) value);
        return this;
    }

    RowBuffer int32(int value) {
        room(4).putInt(value);
        return this;
    }

    RowBuffer int64(long value) {
        room(8).putLong(value);
        return this;
    }

    RowBuffer nullableInt64(@Nullable Long value) {
        return value == null ? int8(1) : int8(0).int64(value);
    }

    RowBuffer float32(double value) {
        room(4).putFloat((float) value);
        return this;
    }

    RowBuffer float64(double value) {
        room(8).putDouble(value);
        return this;
    }

    /** What is not finite is NULL. */
    RowBuffer nullableFloat64(double value) {
        return Double.isFinite(value) ? int8(0).float64(value) : int8(1);
    }

    /** The length of a string or an array. */
    RowBuffer length(int length) {
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            int8(rest | 0x80);
        }
        return int8(rest);
    }

    RowBuffer text(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        length(utf8.length).room(utf8.length).put(utf8);
        return this;
    }

    RowBuffer texts(List<String> texts) {
        length(texts.size());
        texts.forEach(this::text);
        return this;
    }

    RowBuffer scope(Scope scope) {
        return text(scope.fabric()).text(scope.run());
    }

    /** Adds columns that were encoded once for many rows. */
    RowBuffer append(RowBuffer columns) {
        return append(columns.bytes.array(), 0, columns.size());
    }

    RowBuffer append(byte[] encoded, int from, int to) {
        room(to - from).put(encoded, from, to - from);
        return this;
    }

    /** Forgets what was added since it had this size. */
    void cutTo(int size) {
        bytes.position(size);
    }

    /** Holds until more is added. */
    byte[] array() {
        return bytes.array();
    }

    ByteBuffer view() {
        return ByteBuffer.wrap(bytes.array(), 0, size()).order(ByteOrder.LITTLE_ENDIAN);
    }

    int size() {
        return bytes.position();
    }

    RowBuffer clear() {
        bytes.clear();
        return this;
    }

    InputStream read() {
        return new ByteArrayInputStream(bytes.array(), 0, size());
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
