package io.fabrictwin.emulator.cells.events;

/** The engine's unit of time, in which a cell on the fastest link still lasts thousands. */
public final class Picos {
    public static final long NEVER = Long.MAX_VALUE;
    public static final long PER_NS = 1000;

    private Picos() {}

    public static long of(long ns) {
        return ns > NEVER / PER_NS ? NEVER : ns * PER_NS;
    }

    public static long toNs(long ps) {
        return ps / PER_NS;
    }

    /** The later of two times, without the branch of {@link Math#max}, which busy links make unpredictable. */
    public static long later(long aPs, long bPs) {
        long lead = aPs - bPs;
        return aPs - (lead & (lead >> 63));
    }

    public static double perByte(double bps) {
        return 8e12 / bps;
    }
}
