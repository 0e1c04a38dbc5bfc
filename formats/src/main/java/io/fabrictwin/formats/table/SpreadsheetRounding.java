package io.fabrictwin.formats.table;

/** Watches for counters that went through a spreadsheet, which keeps 15 digits and writes zeros for the rest. */
final class SpreadsheetRounding {
    private static final long SIXTEEN_DIGITS = 1_000_000_000_000_000L;
    private static final int ENOUGH_COUNTERS = 8;

    private long longCounters;
    private long usingFifteenDigits;
    private boolean sawMoreDigits;

    void note(long counter) {
        if (sawMoreDigits || Long.compareUnsigned(counter, SIXTEEN_DIGITS) < 0) {
            return;
        }
        long kept = counter;
        while (Long.compareUnsigned(kept, SIXTEEN_DIGITS) >= 0) {
            sawMoreDigits |= Long.remainderUnsigned(kept, 10) != 0;
            kept = Long.divideUnsigned(kept, 10);
        }
        longCounters++;
        usingFifteenDigits += kept % 10 == 0 ? 0 : 1;
    }

    /** Numbers that are merely round end in zeros too, but most do not use the fifteenth digit. */
    boolean isLikely() {
        return !sawMoreDigits && longCounters >= ENOUGH_COUNTERS && 2 * usingFifteenDigits > longCounters;
    }
}
