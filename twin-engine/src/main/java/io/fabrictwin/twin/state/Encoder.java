package io.fabrictwin.twin.state;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;

/** Writes values in order, untagged, for {@link Decoder} to read in the same order. Whoever stores them adds a version. */
public final class Encoder {
    private byte[] bytes = new byte[64];
    private int size;

    /** A zigzag varint, so that small numbers of either sign are short. */
    public Encoder number(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    /** Exact. The bytes are reversed so that zero, NaN and round figures are short. */
    public Encoder real(double value) {
        return number(Long.reverseBytes(Double.doubleToLongBits(value)));
    }

    public Encoder flag(boolean value) {
        return number(value ? 1 : 0);
    }

    @SuppressWarnings("EnumOrdinal") // Reordering a stored enum needs a new version of the format.
    public Encoder choice(Enum<?> value) {
        return number(value.ordinal());
    }

    public Encoder text(String value) {
        return bytes(value.getBytes(StandardCharsets.UTF_8));
    }

    public Encoder bytes(byte[] value) {
        number(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
        return this;
    }

    public Encoder reals(double[] values) {
        number(values.length);
        for (double value : values) {
            real(value);
        }
        return this;
    }

    public <T> Encoder list(Collection<T> items, BiConsumer<T, Encoder> write) {
        number(items.size());
        items.forEach(item -> write.accept(item, this));
        return this;
    }

    public Encoder texts(Collection<String> items) {
        return list(items, (item, out) -> out.text(item));
    }

    public <T> Encoder map(Map<String, T> items, BiConsumer<T, Encoder> write) {
        return list(items.entrySet(), (item, out) -> write.accept(item.getValue(), out.text(item.getKey())));
    }

    public int size() {
        return size;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }
}
