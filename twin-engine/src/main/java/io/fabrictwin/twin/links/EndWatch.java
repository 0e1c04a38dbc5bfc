package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.Series;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import org.jspecify.annotations.Nullable;

/** Follows one port, or one end of a link, from window to window. */
final class EndWatch {
    /** A link that says it is up is degraded once it has missed the spray for this many samples. */
    private static final int SAMPLES_UNUSED = 5;

    /** A device that refreshes its counters more slowly than it reports may refresh its status this many times slower still. */
    private static final int STATUS_LAG = 3;

    private static final long LONGEST_LAG_NS = 60_000_000_000L;
    private static final double FALL_MEMORY_NS = 3_600e9;
    private static final double OUT_OF_SERVICE_RISK = 10;

    private final ErrorTrend errors = new ErrorTrend();
    private EndState state = EndState.UNKNOWN;
    private long sinceNs;
    private long aliveNs;
    private long stillSinceNs;
    private long lagNs;
    private int reportsWithoutCounters;
    private long cellsPerS;
    private int unusedSamples;
    private boolean disturbed;
    /** The times that it fell, each counting for less as it ages. */
    private double recentFalls;

    private long updatedNs;

    EndStatus update(Series series, int row, Flow flow, Spray.Verdict verdict, long periodNs) {
        long readNs = series.arrivalNs(row);
        double up = series.level(row, Metric.UP);
        boolean hasStatus = !Double.isNaN(up);
        boolean missedAlone = verdict == Spray.Verdict.MISSED_ALONE;
        // With neither status nor traffic to go by, the errors that a link corrects show whether it has a signal.
        boolean moved = flow.cells() > 0 || (!hasStatus && verdict == Spray.Verdict.HUMMING);
        boolean missedSpray = missedAlone
                || verdict == Spray.Verdict.MISSED
                || (verdict == Spray.Verdict.HUSHED && errors.isNeverClean());
        updateLag(series.level(row, Metric.STATUS_LAG_S), flow, periodNs);
        if (flow.isKnown()) {
            stillSinceNs = moved ? 0 : stillSinceNs == 0 ? flow.startNs() : stillSinceNs;
            unusedSamples =
                    moved ? 0 : Math.min(unusedSamples + (missedAlone && flow.steady() ? 1 : 0), SAMPLES_UNUSED);
        }
        EndState next = nextState(up, series.level(row, Metric.ISOLATED) == 1, moved, missedSpray);
        int falls = hasStatus ? series.timesSeenFalling(row) : next == EndState.STALLED && state == EndState.UP ? 1 : 0;
        if (next != state) {
            sinceNs = next == EndState.STALLED ? flow.startNs() : hasStatus ? statusNs(series, row, next) : readNs;
            state = next;
            unusedSamples = 0;
        }
        if (up == 1) {
            // A status that is sent on change may lag the counters, so then it vouches only for the sample before.
            boolean fresh = series.isFresh(row, Metric.UP);
            aliveNs = Math.max(aliveNs, (fresh ? series.arrivalNs(row, Metric.UP) : readNs - periodNs) - lagNs);
        }
        if (moved && up != 0) {
            // Counters that wait for a refresh are up to a sample older than their arrival.
            aliveNs = Math.max(aliveNs, flow.startNs() - (lagNs > 0 ? periodNs : 0));
        }
        if (flow.cells() > 0 && flow.steady()) {
            cellsPerS = Math.round(flow.cells() / flow.seconds());
        }
        // A dead line counts errors too, and a status that lags may have yet to say that it is dead.
        boolean mayBeDown = lagNs > 0 && stillSinceNs != 0 && readNs - stillSinceNs <= lagNs + periodNs;
        if (flow.steady() && state != EndState.STALLED && !mayBeDown) {
            addErrors(series, row, flow, lagNs > 0 && stillSinceNs != 0 ? lagNs + periodNs : 0);
        }
        if (state == EndState.DOWN && lagNs > 0) {
            errors.forgetUnproven();
        }
        boolean counted =
                flow.isKnown() || series.isFresh(row, Metric.CRC_ERRORS) || series.isFresh(row, Metric.FEC_CORRECTED);
        disturbed = state.isDown() || state == EndState.ISOLATED || (!flow.steady() && !counted);
        int flaps = flaps(series, row);
        if (recentFalls > 0) {
            recentFalls = recentFalls < 0.01 ? 0 : recentFalls * StrictMath.exp((updatedNs - readNs) / FALL_MEMORY_NS);
        }
        recentFalls += flaps < 0 ? falls : flaps;
        updatedNs = readNs;
        return new EndStatus(
                state, hasStatus, sinceNs, aliveNs, stillSinceNs, lagNs, flaps, falls, cellsPerS, decay(series, row));
    }

    /** Where the source does not say how slow the status is, slow counters are the only sign of it. */
    private void updateLag(double saidS, Flow flow, long periodNs) {
        if (!Double.isNaN(saidS)) {
            lagNs = saidS == 0 ? 0 : (long) (Math.min(saidS, Metric.LONGEST_STATUS_LAG_S) * 1e9) + periodNs;
        } else if (flow.isKnown()) {
            lagNs = reportsWithoutCounters < 2
                    ? 0
                    : Math.min(LONGEST_LAG_NS, (long) (STATUS_LAG * flow.seconds() * 1e9) + periodNs);
        }
        reportsWithoutCounters = flow.isKnown() ? 0 : Math.min(2, reportsWithoutCounters + 1);
    }

    private EndState nextState(double up, boolean isolated, boolean moved, boolean missedSpray) {
        if (up == 0) {
            return EndState.DOWN;
        }
        if (isolated) {
            return EndState.ISOLATED;
        }
        if (up == 1 || moved || state == EndState.ISOLATED) {
            return EndState.UP;
        }
        return missedSpray ? EndState.STALLED : state;
    }

    private static long statusNs(Series series, int row, EndState state) {
        return series.arrivalNs(row, state == EndState.ISOLATED ? Metric.ISOLATED : Metric.UP);
    }

    private static int flaps(Series series, int row) {
        boolean counted = !Double.isNaN(series.level(row, Metric.FLAPS));
        return counted ? (int) Math.min(1_000_000, series.delta(row, Metric.FLAPS)) : -1;
    }

    private void addErrors(Series series, int row, Flow flow, long graceNs) {
        double corrected = series.delta(row, Metric.FEC_CORRECTED);
        double crc = series.delta(row, Metric.CRC_ERRORS);
        double uncorrected = series.delta(row, Metric.FEC_UNCORRECTED);
        // A block that FEC gave up on also fails its CRC, so the two are not added.
        double bad = Double.isNaN(crc) || uncorrected > crc ? uncorrected : crc;
        if (!Double.isNaN(corrected) || !Double.isNaN(bad)) {
            errors.add(
                    corrected,
                    bad,
                    flow.in(),
                    series.seconds(row, Metric.FEC_CORRECTED),
                    series.arrivalNs(row),
                    graceNs);
        }
    }

    private @Nullable Decay decay(Series series, int row) {
        if (state == EndState.UP && unusedSamples == SAMPLES_UNUSED) {
            return new Decay(stillSinceNs, "is up, but carries nothing while the links beside it do", Double.NaN);
        }
        return errors.decay(series.level(row, Metric.SPEED_BPS));
    }

    /** Whether it has been up since its counters were last read. */
    boolean wasUp() {
        return !disturbed;
    }

    ErrorTrend errors() {
        return errors;
    }

    double risk() {
        boolean failed = aliveNs != 0 && (state.isDown() || state == EndState.ISOLATED);
        return (failed || unusedSamples == SAMPLES_UNUSED ? OUT_OF_SERVICE_RISK : 0)
                + errors.risk()
                + Math.min(recentFalls, OUT_OF_SERVICE_RISK);
    }

    void save(Encoder out) {
        out.choice(state).number(sinceNs).number(aliveNs).number(stillSinceNs).number(cellsPerS);
        out.number(lagNs)
                .number(reportsWithoutCounters)
                .flag(disturbed)
                .number(unusedSamples)
                .real(recentFalls)
                .number(updatedNs - aliveNs);
        errors.save(out);
    }

    static EndWatch read(Decoder in) {
        EndWatch watch = new EndWatch();
        watch.state = in.choice(EndState.ALL);
        watch.sinceNs = in.number();
        watch.aliveNs = in.number();
        watch.stillSinceNs = in.number();
        watch.cellsPerS = in.number();
        watch.lagNs = in.number();
        watch.reportsWithoutCounters = in.integer();
        watch.disturbed = in.flag();
        watch.unusedSamples = in.integer();
        watch.recentFalls = in.real();
        watch.updatedNs = in.number() + watch.aliveNs;
        watch.errors.restore(in);
        return watch;
    }
}
