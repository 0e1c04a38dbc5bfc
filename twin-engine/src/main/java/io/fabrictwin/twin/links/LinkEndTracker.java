package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.twin.rates.EntityTable;
import org.jspecify.annotations.Nullable;

/** Follows one port, or one end of a link, from window to window. */
final class LinkEndTracker {
    /** A link that says it is up is degraded once it has missed the spray for this many samples. */
    private static final int SAMPLES_UNUSED = 5;

    /** A device that refreshes its counters more slowly than it reports may refresh its status this many times slower still. */
    private static final int STATUS_LAG = 3;

    private static final long LONGEST_LAG_NS = 60_000_000_000L;
    private final ErrorTrend errors;
    private EndState state = EndState.UNKNOWN;
    private long sinceNs;
    private long aliveNs;
    private long stillSinceNs;
    private long lagNs;
    private int reportsWithoutCounters;
    private long cellsPerS;
    private int unusedSamples;
    private boolean disturbed;

    LinkEndTracker(FabricSettings settings) {
        errors = new ErrorTrend(settings);
    }

    /** Takes a window. {@code siblingErrorsPerS} is what the links beside it usually correct. */
    EndStatus update(
            EntityTable series,
            int row,
            CellCounts flow,
            SprayShares.Verdict verdict,
            double siblingErrorsPerS,
            long periodNs) {
        long readNs = series.arrivalNs(row);
        boolean shut = series.level(row, Metric.ENABLED) == 0;
        double up = shut ? 0 : series.level(row, Metric.UP);
        boolean hasStatus = !Double.isNaN(up);
        boolean missedAlone = verdict == SprayShares.Verdict.MISSED_ALONE;
        // With neither status nor traffic to go by, the errors that a link corrects show whether it has a signal.
        boolean moved = flow.cells() > 0 || (!hasStatus && verdict == SprayShares.Verdict.HUMMING);
        boolean missedSpray = missedAlone
                || verdict == SprayShares.Verdict.MISSED
                || (verdict == SprayShares.Verdict.HUSHED && errors.isNeverClean());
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
        Degradation decay = flow.steady() && state != EndState.STALLED && !mayBeDown
                ? addErrors(series, row, flow, siblingErrorsPerS, lagNs > 0 && stillSinceNs != 0 ? lagNs + periodNs : 0)
                : null;
        if (state == EndState.UP && missedAlone && unusedSamples == SAMPLES_UNUSED) {
            decay = new Degradation(
                    stillSinceNs, "is up, but carries nothing while the links beside it do", Double.NaN, 0);
        } else if (state.isOut()) {
            errors.forget();
        }
        boolean counted =
                flow.isKnown() || series.isFresh(row, Metric.CRC_ERRORS) || series.isFresh(row, Metric.FEC_CORRECTED);
        disturbed = state.isOut() || (!flow.steady() && !counted);
        return new EndStatus(
                state,
                hasStatus,
                shut,
                series.rate(row, Metric.CRC_ERRORS) >= 0
                        || series.rate(row, Metric.FEC_CORRECTED) >= 0
                        || series.rate(row, Metric.FEC_UNCORRECTED) >= 0,
                sinceNs,
                aliveNs,
                stillSinceNs,
                lagNs,
                flaps(series, row),
                falls,
                cellsPerS,
                decay);
    }

    /** Where the source does not say how slow the status is, slow counters are the only sign of it. */
    private void updateLag(double saidS, CellCounts flow, long periodNs) {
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

    private static long statusNs(EntityTable series, int row, EndState state) {
        return series.arrivalNs(row, state == EndState.ISOLATED ? Metric.ISOLATED : Metric.UP);
    }

    private static int flaps(EntityTable series, int row) {
        boolean counted = !Double.isNaN(series.level(row, Metric.FLAPS));
        return counted ? (int) Math.min(1_000_000, series.delta(row, Metric.FLAPS)) : -1;
    }

    private @Nullable Degradation addErrors(
            EntityTable series, int row, CellCounts flow, double siblingErrorsPerS, long graceNs) {
        double corrected = series.delta(row, Metric.FEC_CORRECTED);
        double crc = series.delta(row, Metric.CRC_ERRORS);
        double uncorrected = series.delta(row, Metric.FEC_UNCORRECTED);
        // A block that FEC gave up on also fails its CRC, so the two are not added.
        double bad = Double.isNaN(crc) || uncorrected > crc ? uncorrected : crc;
        if (Double.isNaN(corrected) && Double.isNaN(bad)) {
            return null;
        }
        double seconds = series.seconds(
                row,
                !Double.isNaN(corrected)
                        ? Metric.FEC_CORRECTED
                        : Double.isNaN(crc) ? Metric.FEC_UNCORRECTED : Metric.CRC_ERRORS);
        return errors.add(
                new ErrorTrend.Sample(
                        corrected, bad, flow.in(), seconds, series.level(row, Metric.SPEED_BPS), siblingErrorsPerS),
                series.arrivalNs(row),
                graceNs);
    }

    /** Whether it has been up since its counters were last read. */
    boolean wasUp() {
        return !disturbed;
    }

    ErrorTrend errors() {
        return errors;
    }
}
