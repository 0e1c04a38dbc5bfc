package io.fabrictwin.twin.state;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.fabrictwin.schemas.input.BadInputException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reads what {@link Encoder} wrote. Throws {@link BadInputException} where the bytes end too soon. */
public final class Decoder {
    private final byte[] bytes;
    private final int version;
    private int position;

    public Decoder(byte[] bytes) {
        this(bytes, Integer.MAX_VALUE);
    }

    /** For bytes that an earlier version of their format may have written. */
    public Decoder(byte[] bytes, int version) {
        this.bytes = bytes;
        this.version = version;
    }

    /** Whether the bytes hold what the given version added. */
    public boolean isAtLeast(int addedIn) {
        return version >= addedIn;
    }

    public long number() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE && position < bytes.length; shift += 7) {
            byte next = bytes[position++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw damaged();
    }

    public int integer() {
        return (int) number();
    }

    public double real() {
        return Double.longBitsToDouble(Long.reverseBytes(number()));
    }

    public boolean flag() {
        return number() != 0;
    }

    public <E extends Enum<E>> E choice(List<E> constants) {
        long ordinal = number();
        if (ordinal < 0 || ordinal >= constants.size()) {
            throw damaged();
        }
        return constants.get((int) ordinal);
    }

    public String text() {
        int length = length();
        position += length;
        return length == 0 ? "" : new String(bytes, position - length, length, StandardCharsets.UTF_8);
    }

    public byte[] bytes() {
        int length = length();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    /** A protobuf message that was written with {@link Encoder#bytes}. */
    public <T> T message(Parser<T> parser) {
        try {
            return parser.parseFrom(bytes());
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException("damaged record of the twin: " + e.getMessage(), e);
        }
    }

    public double[] reals() {
        double[] values = new double[length()];
        Arrays.setAll(values, index -> real());
        return values;
    }

    public <T> List<T> list(Function<Decoder, T> read) {
        int count = length();
        List<T> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(read.apply(this));
        }
        return items;
    }

    public List<String> texts() {
        return list(Decoder::text);
    }

    public <T> void map(Map<String, T> into, BiFunction<String, Decoder, T> read) {
        for (int left = length(); left > 0; left--) {
            String key = text();
            into.put(key, read.apply(key, this));
        }
    }

    public boolean hasMore() {
        return position < bytes.length;
    }

    /** Reads a format's version, and refuses one that is later than the one given. */
    public int version(int known, String format) {
        long found = number();
        if (found < 1 || found > known) {
            throw new BadInputException(
                    format + " of format version " + found + ", but this release reads up to version " + known);
        }
        return (int) found;
    }

    private int length() {
        long length = number();
        if (length < 0 || length > bytes.length - position) {
            throw damaged();
        }
        return (int) length;
    }

    private static BadInputException damaged() {
        return new BadInputException("damaged record of the twin: it is cut short, or holds a value out of range");
    }
}
