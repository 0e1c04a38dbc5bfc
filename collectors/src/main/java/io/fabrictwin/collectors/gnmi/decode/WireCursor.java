package io.fabrictwin.collectors.gnmi.decode;

/** A cursor over one protobuf message's fields, which allocates nothing. It is reused from message to message. */
final class WireCursor {
    static final int VARINT = 0;
    static final int BYTES = 2;

    private static final int FIXED_64 = 1;
    private static final int FIXED_32 = 5;

    /** The current field's value, where it is a varint. */
    long number;

    /** Where the current field's bytes start and end. */
    int from;

    int to;

    private byte[] bytes = {};
    private int at;
    private int end;

    /** The bytes are not protobuf. */
    static final class MalformedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        MalformedException() {
            super(null, null, false, false);
        }
    }

    void open(byte[] message, int start, int limit) {
        bytes = message;
        at = start;
        end = limit;
    }

    /** Moves to the next field and returns its tag, which is its number times 8 plus its type, or 0 at the end. */
    int next() {
        if (at == end) {
            return 0;
        }
        long tag = varint();
        if (tag < 8 || tag > Integer.MAX_VALUE) {
            throw new MalformedException();
        }
        switch ((int) tag & 7) {
            case VARINT -> number = varint();
            case BYTES -> pass(varint());
            case FIXED_64 -> pass(Long.BYTES);
            case FIXED_32 -> pass(Integer.BYTES);
            default -> throw new MalformedException();
        }
        return (int) tag;
    }

    private void pass(long length) {
        if (length < 0 || length > end - at) {
            throw new MalformedException();
        }
        from = at;
        at += (int) length;
        to = at;
    }

    private long varint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && at < end; shift += 7) {
            byte next = bytes[at++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new MalformedException();
    }
}
