package io.fabrictwin.twin.optics;

import java.time.Duration;
import java.util.Arrays;
import java.util.OptionalInt;

/** A port's codewords by the number of symbols that had to be corrected in them. Its tail shows the margin that is left. */
final class FecHistogram {
    /** The most that RS(544,514) corrects. Some boxes have a bin beyond it. */
    static final int MOST_SYMBOLS = 15;

    private static final long RECENT_NS = Duration.ofMinutes(10).toNanos();

    private long[] codewords = {};
    private long[] roseNs = {};
    private int seen;

    void add(int symbols, long count, long arrivalNs) {
        if (symbols < 0 || symbols > MOST_SYMBOLS) {
            return;
        }
        if (symbols >= codewords.length) {
            codewords = Arrays.copyOf(codewords, symbols + 1);
            roseNs = Arrays.copyOf(roseNs, symbols + 1);
        }
        if ((seen & (1 << symbols)) != 0 && Long.compareUnsigned(count, codewords[symbols]) > 0) {
            roseNs[symbols] = arrivalNs;
        }
        seen |= 1 << symbols;
        codewords[symbols] = count;
    }

    /** The highest bin that has risen of late. */
    OptionalInt worstSymbols(long nowNs) {
        for (int symbols = roseNs.length - 1; symbols >= 0; symbols--) {
            if (roseNs[symbols] != 0 && nowNs - roseNs[symbols] <= RECENT_NS) {
                return OptionalInt.of(symbols);
            }
        }
        return OptionalInt.empty();
    }
}
