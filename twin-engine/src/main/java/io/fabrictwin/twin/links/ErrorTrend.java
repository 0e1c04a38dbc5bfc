package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One end's errors, held against its own past. Healthy links differ a hundredfold in corrected errors, so only a rise
 * counts; errors that were not corrected count whenever they keep coming.
 */
final class ErrorTrend {
    private static final int WARM_SAMPLES = 6;
    private static final double BASELINE_WEIGHT = 1.0 / 400;
    /** Above this multiple of the baseline a sample is raised, and is kept out of the baseline. */
    private static final double RAISED = 3;

    private static final double DEGRADED = 8;
    /** Added to the expected count, so that a handful of errors on a clean link is no rise. */
    private static final double CHANCE_ERRORS = 4;

    private static final int SAMPLES_TO_OPEN = 3;
    private static final int SAMPLES_TO_CLEAR = 8;
    private static final double FEWEST_BAD_CELLS = 10;
    private static final double LEAST_BAD_SHARE = 1e-9;
    private static final double STEADY_ERRORS = 20;
    private static final double SLOPE_WEIGHT = 0.25;

    // Corrected errors for each bit at which RS(544,514) passes on enough to have a link isolated. Errors that come in
    // bursts get there far sooner than scattered ones.
    private static final double LOWEST_LIMIT = 1e-8;
    private static final double LIKELY_LIMIT = 1e-4;
    private static final double HIGHEST_LIMIT = 5e-4;
    /** SONiC isolates a link at one bad cell in this many. */
    private static final double ISOLATING_CELLS = 61_035_156;

    private int samples;
    private double usualErrors;
    private double usualSeconds;
    private double usualCells;
    private double rise = 1;
    private double correctedPerS;
    /** The smoothed growth of the logarithm of the rate, for each second. */
    private double slope;

    private boolean everClean;
    private int highSamples;
    private int cleanSamples;
    /** A bit for each of the last samples, set where it had cells that could not be corrected. */
    private int badSamples;

    private double badCells;
    private double badShare;
    private long sinceNs;
    private boolean degraded;

    /**
     * Takes a sample over which the end was up. Any of the counts may be NaN.
     *
     * @param graceNs how long errors must have lasted to be a warning, where they may be the noise of a dead line
     */
    void add(double corrected, double bad, double cells, double seconds, long nowNs, long graceNs) {
        if (!Double.isNaN(corrected)) {
            addCorrected(corrected, cells > 0 ? cells : 0, seconds);
        }
        badSamples = ((badSamples << 1) | (bad > 0 ? 1 : 0)) & ((1 << SAMPLES_TO_CLEAR) - 1);
        badCells = badSamples == 0 && !degraded ? 0 : badCells + (bad > 0 ? bad : 0);
        badShare = badSamples == 0 ? 0 : cells > 0 ? (badShare + (bad > 0 ? bad : 0) / cells) / 2 : badShare;
        boolean corrupting = bad > 0
                && Integer.bitCount(badSamples) >= SAMPLES_TO_OPEN
                && badCells >= FEWEST_BAD_CELLS
                && !(bad < LEAST_BAD_SHARE * cells);
        highSamples = rise > DEGRADED ? Math.min(highSamples + 1, SAMPLES_TO_OPEN) : 0;
        boolean clean = rise <= RAISED && !(bad > 0 && !(bad < LEAST_BAD_SHARE * cells));
        cleanSamples = clean ? Math.min(cleanSamples + 1, SAMPLES_TO_CLEAR) : 0;
        boolean lasted = graceNs == 0 || (sinceNs != 0 && nowNs - sinceNs > graceNs);
        degraded = (lasted && (corrupting || highSamples == SAMPLES_TO_OPEN))
                || (degraded && cleanSamples < SAMPLES_TO_CLEAR);
        if (cleanSamples == SAMPLES_TO_CLEAR) {
            sinceNs = 0;
        } else if (!clean && sinceNs == 0) {
            sinceNs = nowNs;
        }
    }

    /** The line has proved dead, so errors that were no warning yet were its noise. */
    void forgetUnproven() {
        if (!degraded) {
            badSamples = 0;
            badCells = 0;
            badShare = 0;
            highSamples = 0;
            sinceNs = 0;
        }
    }

    /** Errors may follow time or traffic, so the expected count is the greater of what either would give. */
    private void addCorrected(double errors, double cells, double seconds) {
        if (samples >= WARM_SAMPLES) {
            double expected =
                    Math.max(usualErrors * seconds / usualSeconds, (usualErrors + 1) * cells / (usualCells + 1));
            rise = errors / (expected + CHANCE_ERRORS);
        }
        everClean |= errors == 0;
        double perS = (errors + 1) / seconds;
        if (samples > 0) {
            slope += SLOPE_WEIGHT * (StrictMath.log(perS / correctedPerS) / seconds - slope);
        }
        correctedPerS = perS;
        if (rise <= RAISED) {
            // Traffic far above the usual teaches quickly what the errors for each cell are.
            boolean busier = cells > RAISED * usualCells;
            double weight =
                    samples < WARM_SAMPLES ? 1.0 / (samples + 1) : busier ? 1.0 / WARM_SAMPLES : BASELINE_WEIGHT;
            usualErrors += weight * (errors - usualErrors);
            usualSeconds += weight * (seconds - usualSeconds);
            usualCells += weight * (cells - usualCells);
            samples = Math.min(samples + 1, WARM_SAMPLES);
        }
    }

    /** Whether it has corrected so many errors in every sample that none at all means that there is no signal. */
    boolean isNeverClean() {
        return samples == WARM_SAMPLES && !everClean && usualErrors >= STEADY_ERRORS;
    }

    /** The factor by which corrected errors grow in a minute; NaN until there is a baseline. */
    double growthPerMin() {
        return samples < WARM_SAMPLES ? Double.NaN : rise > RAISED ? Math.min(1e6, StrictMath.exp(60 * slope)) : 1;
    }

    /** The time until the hardware takes the link out, if its errors go on growing as they have. */
    @Nullable
    Estimate isolationInS(double speedBps) {
        if (!degraded || rise <= RAISED || !(slope > 0) || !(speedBps > 0)) {
            return null;
        }
        if (badShare > 0) {
            // Bad cells grow at least as fast as corrected errors, and often much faster.
            double seconds = secondsToGrow(1 / (badShare * ISOLATING_CELLS));
            return Estimates.of(seconds, seconds / 4, 2 * (seconds + usualSeconds), Basis.PREDICTED);
        }
        double perBit = correctedPerS / speedBps;
        return Estimates.of(
                secondsToGrow(LIKELY_LIMIT / perBit),
                secondsToGrow(LOWEST_LIMIT / perBit) / 1.5,
                1.5 * secondsToGrow(HIGHEST_LIMIT / perBit) + usualSeconds,
                Basis.PREDICTED);
    }

    private double secondsToGrow(double factor) {
        return Math.max(0, StrictMath.log(factor) / slope);
    }

    /** One for each tenfold rise in corrected errors, and more where cells are being lost. */
    double risk() {
        double corrected = rise > RAISED ? StrictMath.log10(rise) : 0;
        return corrected + (degraded ? 1 : 0) + 0.5 * Integer.bitCount(badSamples);
    }

    @Nullable
    Decay decay(double speedBps) {
        if (!degraded) {
            return null;
        }
        StringBuilder evidence = new StringBuilder();
        if (rise > RAISED) {
            evidence.append(String.format(
                    Locale.ROOT, "corrects %,.0f errors a second, %,.0f times its usual rate", correctedPerS, rise));
        }
        if (badCells > 0) {
            evidence.append(evidence.isEmpty() ? "" : ", and ")
                    .append(String.format(Locale.ROOT, "counted %,.0f errors that it could not correct", badCells));
        }
        Estimate left = isolationInS(speedBps);
        if (left != null && speedBps > 0) {
            evidence.append(String.format(
                    Locale.ROOT, "; at this pace it is isolated in %,.0f to %,.0f s", left.getLow(), left.getHigh()));
        }
        return new Decay(
                sinceNs, evidence.isEmpty() ? "had raised errors until lately" : evidence.toString(), badCells);
    }

    void save(Encoder out) {
        out.number(samples)
                .real(usualErrors)
                .real(usualSeconds)
                .real(usualCells)
                .real(rise);
        out.real(correctedPerS)
                .real(slope)
                .number(highSamples)
                .number(cleanSamples)
                .number(badSamples);
        out.real(badCells).real(badShare).number(sinceNs).flag(degraded).flag(everClean);
    }

    void restore(Decoder in) {
        samples = in.integer();
        usualErrors = in.real();
        usualSeconds = in.real();
        usualCells = in.real();
        rise = in.real();
        correctedPerS = in.real();
        slope = in.real();
        highSamples = in.integer();
        cleanSamples = in.integer();
        badSamples = in.integer();
        badCells = in.real();
        badShare = in.real();
        sinceNs = in.number();
        degraded = in.flag();
        everClean = in.flag();
    }
}
