package io.fabrictwin.emulator.cells.hosts;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each sprayed packet's entropy, and so its path. It reuses the values whose packets came through unmarked, and
 * otherwise walks through all of them, passing once over any that met congestion or loss.
 */
final class EntropySelector {
    static final int VALUES = 256;

    /** The oldest of the reusable values is in the lowest byte. */
    private long reusable;

    private int reusableCount;
    private int cursor;
    private @Nullable BitSet avoided;

    int next() {
        if (reusableCount > 0) {
            int value = (int) reusable & (VALUES - 1);
            reusable >>>= Byte.SIZE;
            reusableCount--;
            return value;
        }
        cursor = (cursor + 1) % VALUES;
        while (avoided != null && avoided.get(cursor)) {
            avoided.clear(cursor);
            cursor = (cursor + 1) % VALUES;
        }
        return cursor;
    }

    void report(int value, boolean congested) {
        if (congested) {
            if (avoided == null) {
                avoided = new BitSet(VALUES);
            }
            avoided.set(value);
        } else if (reusableCount < Long.BYTES) {
            reusable |= (long) value << (Byte.SIZE * reusableCount++);
        }
    }
}
