package io.fabrictwin.emulator.cells;

/** The engine's unit of time, in which a cell on the fastest link still lasts thousands. */
final class Picos {
    static final long NEVER = Long.MAX_VALUE;
    static final long PER_NS = 1000;

    private Picos() {}

    static long of(long ns) {
        return ns > NEVER / PER_NS ? NEVER : ns * PER_NS;
    }

    static long toNs(long ps) {
        return ps / PER_NS;
    }

    static double perByte(double bps) {
        return 8e12 / bps;
    }
}
