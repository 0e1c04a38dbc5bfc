package io.fabrictwin.twin.rates;

import java.util.Arrays;

/** One numeric metric of every row of a {@link EntityTable}: its last reading, and what this window has added. */
final class MetricColumn {
    private static final byte SEEN = 1;
    /** The last reading repeated the one before, stamp and all. */
    private static final byte REPEATED = 2;
    /** It was read in this window. */
    private static final byte FRESH = 4;
    /** The counter began anew in this window. */
    private static final byte RESET = 8;
    /** The elapsed time is still being added up. */
    private static final byte CARRIED = 16;

    /** It rose in the last window in which any counter of its table did. */
    private static final byte ROSE = 32;

    /** Readings that go backwards are taken for stale ones for this many periods, and then believed. */
    private static final int STALE_PERIODS = 3;

    // Two protocols have their own clocks and caches, so a counter follows one until that misses a sample.
    private static final double DUE_PERIODS = 0.9;
    private static final double OVERDUE_PERIODS = 1.5;
    private static final double CLOCK_PERIODS = 0.05;

    private static final double HELD_PERIODS = 3.5;
    private static final long LONGEST_PERIOD_NS = 60_000_000_000L;

    private byte[] flags = {};
    /** Which kind of frame gave a counter's last reading. */
    private short[] sources = {};

    private long[] values = {};
    private long[] timesNs = {};
    private long[] arrivalsNs = {};
    /** In this window: a counter's rise, a level's highest reading, or how often a flag fell. */
    private double[] amounts = {};

    /** The time that a counter's last rise took, in whichever window that was. */
    private long[] elapsedNs = {};

    private double[] rates = {};

    void resize(int rows) {
        int old = flags.length;
        flags = Arrays.copyOf(flags, rows);
        sources = Arrays.copyOf(sources, rows);
        values = Arrays.copyOf(values, rows);
        timesNs = Arrays.copyOf(timesNs, rows);
        arrivalsNs = Arrays.copyOf(arrivalsNs, rows);
        amounts = Arrays.copyOf(amounts, rows);
        elapsedNs = Arrays.copyOf(elapsedNs, rows);
        rates = Arrays.copyOf(rates, rows);
        Arrays.fill(rates, Math.min(old, rows), rows, Double.NaN);
    }

    void move(int from, int to) {
        flags[to] = flags[from];
        sources[to] = sources[from];
        values[to] = values[from];
        timesNs[to] = timesNs[from];
        arrivalsNs[to] = arrivalsNs[from];
        amounts[to] = amounts[from];
        elapsedNs[to] = elapsedNs[from];
        rates[to] = rates[from];
    }

    /** Starts a window. Time over which the counters were not refreshed is carried into it. */
    void open(boolean carryTime) {
        for (int row = 0; row < flags.length; row++) {
            flags[row] = (byte) (flags[row] & (SEEN | REPEATED | ROSE | (carryTime ? CARRIED : 0)));
        }
        Arrays.fill(amounts, 0);
    }

    /** Returns whether the level differs from the one before. */
    boolean level(int row, long value, long timeNs, Sampling at) {
        if (isOvertaken(row, timeNs, at)) {
            return false;
        }
        boolean changed = !is(row, SEEN) || value != values[row];
        amounts[row] = Math.max(amounts[row], unsigned(value));
        keep(row, value, timeNs, at);
        return changed;
    }

    void flag(int row, long value, long timeNs, Sampling at) {
        if (!isOvertaken(row, timeNs, at)) {
            amounts[row] += is(row, SEEN) && values[row] != 0 && value == 0 ? 1 : 0;
            keep(row, value == 0 ? 0 : 1, timeNs, at);
        }
    }

    private boolean isOvertaken(int row, long timeNs, Sampling at) {
        return is(row, SEEN) && (at.arrivalNs() < arrivalsNs[row] || (timeNs < timesNs[row] && isRecent(row, at, 0.5)));
    }

    /** Returns whether the counter rose. */
    boolean count(int row, long value, long timeNs, short source, Sampling at) {
        if (!is(row, SEEN)) {
            sources[row] = source;
            keep(row, value, timeNs, at);
            return false;
        }
        long waitedNs = at.arrivalNs() - arrivalsNs[row];
        long stepNs = timeNs - timesNs[row];
        boolean sameSource = CounterSource.areSame(source, sources[row]);
        boolean sameClock = sameSource || Math.abs(stepNs - waitedNs) < CLOCK_PERIODS * at.periodNs();
        boolean takesOver = !isRecent(row, at, sameClock ? DUE_PERIODS : OVERDUE_PERIODS);
        if (waitedNs < 0 || (!sameSource && !takesOver)) {
            return false;
        }
        sources[row] = source;
        if (Long.compareUnsigned(value, values[row]) < 0) {
            if (!isStale(row, value, stepNs, at)) {
                restart(row);
                keep(row, value, timeNs, at);
            }
            return false;
        }
        // A stamp that stands still, goes back or leaps is the time of a last change, or a clock that was set.
        boolean trustStamp = sameClock && stepNs > 0 && !is(row, REPEATED) && stepNs <= waitedNs + 2 * at.periodNs();
        long rise = value - values[row];
        amounts[row] += unsigned(rise);
        elapsedNs[row] = (is(row, CARRIED) ? elapsedNs[row] : 0) + (trustStamp ? stepNs : waitedNs);
        keep(row, value, timeNs, at);
        flags[row] |= CARRIED;
        if (stepNs == 0 && rise == 0 && waitedNs > 0) {
            flags[row] |= REPEATED;
        }
        return rise != 0;
    }

    /** An older, smaller reading is no reset: it was overtaken, or came from a second protocol's cache. */
    private boolean isStale(int row, long value, long stepNs, Sampling at) {
        double fall = unsigned(values[row] - value);
        boolean slight = fall < unsigned(value) / 4;
        boolean overtaken = stepNs < 0 && stepNs > -STALE_PERIODS * at.periodNs();
        return (slight || overtaken) && isRecent(row, at, STALE_PERIODS);
    }

    private boolean isRecent(int row, Sampling at, double periods) {
        return at.arrivalNs() - arrivalsNs[row] < periods * at.periodNs();
    }

    /** Forgets the last reading, so that the next one only sets a new base. */
    void restart(int row) {
        flags[row] = is(row, SEEN) ? RESET : flags[row];
        refuse(row);
    }

    /** Forgets what this window added. */
    void refuse(int row) {
        amounts[row] = 0;
        elapsedNs[row] = 0;
        rates[row] = Double.NaN;
    }

    private void keep(int row, long value, long timeNs, Sampling at) {
        values[row] = value;
        timesNs[row] = timeNs;
        arrivalsNs[row] = at.arrivalNs();
        flags[row] = (byte) ((flags[row] & (RESET | ROSE)) | SEEN | FRESH);
    }

    /** Ends a window in which the counter was refreshed. Where a refresh interval is given, time passes in those. */
    void settle(int row, long refreshNs) {
        if (hasDelta(row)) {
            if (refreshNs > 0) {
                elapsedNs[row] = refreshNs * Math.max(1, Math.round((double) elapsedNs[row] / refreshNs - 0.25));
            }
            rates[row] = amounts[row] * 1e9 / elapsedNs[row];
        }
    }

    /** Ends a window in which some counter of the table rose. */
    void noteRise(int row) {
        flags[row] = (byte) (amounts[row] > 0 ? flags[row] | ROSE : flags[row] & ~ROSE);
    }

    boolean roseLast(int row) {
        return is(row, ROSE);
    }

    void stretch(int row, long toNs) {
        elapsedNs[row] = Math.max(elapsedNs[row], toNs);
    }

    boolean hasDelta(int row) {
        return is(row, FRESH) && elapsedNs[row] > 0;
    }

    boolean isFresh(int row) {
        return is(row, FRESH);
    }

    boolean wasReset(int row) {
        return is(row, RESET);
    }

    double value(int row) {
        return is(row, SEEN) ? unsigned(values[row]) : Double.NaN;
    }

    double amount(int row) {
        return amounts[row];
    }

    long elapsedNs(int row) {
        return elapsedNs[row];
    }

    long arrivalNs(int row) {
        return arrivalsNs[row];
    }

    /** NaN once it has outlived its sample by a few of the device's periods, or of its own where those are longer. */
    double rate(int row, long nowNs, long periodNs) {
        return nowNs - arrivalsNs[row] <= HELD_PERIODS * Math.max(periodNs, Math.min(elapsedNs[row], LONGEST_PERIOD_NS))
                ? rates[row]
                : Double.NaN;
    }

    private boolean is(int row, byte flag) {
        return (flags[row] & flag) != 0;
    }

    private static double unsigned(long value) {
        return value >= 0 ? (double) value : 0x1p64 + (double) value;
    }
}
