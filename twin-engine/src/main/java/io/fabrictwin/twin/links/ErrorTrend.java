package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One end's errors, held against its own past. Healthy links differ a hundredfold in corrected errors, so only a rise
 * counts, or a level far above its siblings'; errors that were not corrected count whenever they keep coming.
 */
final class ErrorTrend {
    private static final int WARM_SAMPLES = 6;
    private static final double BASELINE_WEIGHT = 1.0 / 400;
    /** Above this multiple of the baseline a sample is raised, and is kept out of the baseline. */
    private static final double RAISED = 3;

    /** Added to the expected count, so that a handful of errors on a clean link is no rise. */
    private static final double CHANCE_ERRORS = 4;

    private static final int RECENT_SAMPLES = 8;
    private static final double FEWEST_BAD_CELLS = 10;

    private static final double STEADY_ERRORS = 20;
    private static final int SLOPE_SAMPLES = 4;

    // Corrected errors for each bit at which RS(544,514) passes on enough to have a link isolated. Errors that come in
    // bursts get there far sooner than scattered ones.
    private static final double LOWEST_LIMIT = 1e-8;

    private static final double HIGHEST_LIMIT = 5e-4;
    /** A time over which the end was up. Any figure but {@code seconds} may be NaN. */
    record Sample(double corrected, double bad, double cells, double seconds, double speedBps, double siblingsPerS) {}

    private final FabricSettings settings;
    private int samples;
    private double usualErrors;
    private double usualSeconds;
    private double usualCells;
    private double rise = 1;
    private double correctedPerS;
    /** The smoothed growth of the logarithm of the rate, for each second. */
    private double slope;

    private int risenSamples;

    private boolean everClean;
    private double overSiblings;
    /** A bit for each of the last samples, set where it had cells that could not be corrected. */
    private int badSamples;

    private double badCells;
    private double badShare;
    private long sinceNs;
    private boolean degraded;

    ErrorTrend(FabricSettings settings) {
        this.settings = settings;
    }

    /**
     * Returns what is wrong with the sample, if anything is.
     *
     * @param graceNs how long errors must have lasted to count, where they may be the noise of a dead line
     */
    @Nullable
    Degradation add(Sample sample, long nowNs, long graceNs) {
        double cells = sample.cells();
        double bad =
                sample.bad() > 0 && !(sample.bad() < settings.of(Setting.BAD_CELL_SHARE) * cells) ? sample.bad() : 0;
        if (!Double.isNaN(sample.corrected())) {
            addCorrected(sample.corrected(), cells > 0 ? cells : 0, sample.seconds());
            overSiblings =
                    correctedPerS < LOWEST_LIMIT * sample.speedBps() ? 0 : correctedPerS / (sample.siblingsPerS() + 1);
        }
        badSamples = ((badSamples << 1) | (bad > 0 ? 1 : 0)) & ((1 << RECENT_SAMPLES) - 1);
        badCells = badSamples == 0 && !degraded ? 0 : badCells + bad;
        badShare = badSamples == 0 ? 0 : cells > 0 ? (badShare + bad / cells) / 2 : badShare;
        double overLimit = Math.max(
                rise / settings.of(Setting.ERROR_RISE),
                overSiblings > 0 ? overSiblings / settings.of(Setting.ERRORS_OVER_SIBLINGS) : 0);
        boolean raised = overLimit > 1 / RAISED || badSamples != 0;
        sinceNs = !raised ? 0 : sinceNs == 0 ? nowNs : sinceNs;
        boolean grave = overLimit > 1 || (bad > 0 && badCells >= FEWEST_BAD_CELLS);
        degraded = raised && (degraded || (grave && nowNs - sinceNs > graceNs));
        return degraded && (overLimit > 1 / RAISED || bad > 0)
                ? new Degradation(sinceNs, evidence(sample.speedBps()), badCells, (long) (sample.seconds() * 1e9))
                : null;
    }

    /** The line is out of service. Its errors were either a dead line's noise, or are told by now. */
    void forget() {
        badSamples = 0;
        badCells = 0;
        badShare = 0;
        sinceNs = 0;
        degraded = false;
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
        // Only the errors above the usual grow.
        double usualPerS = samples < WARM_SAMPLES ? 0 : usualErrors / usualSeconds;
        risenSamples =
                rise > 2 && Math.min(perS, correctedPerS) > usualPerS ? Math.min(risenSamples + 1, SLOPE_SAMPLES) : 0;
        slope = risenSamples == 0
                ? 0
                : slope
                        + (StrictMath.log((perS - usualPerS) / (correctedPerS - usualPerS)) / seconds - slope)
                                / risenSamples;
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
            double seconds = secondsToGrow(settings.of(Setting.ISOLATION_ERROR_RATE) / badShare);
            return Estimates.of(seconds, seconds / 4, 2 * (seconds + usualSeconds), Basis.PREDICTED);
        }
        double perBit = correctedPerS / speedBps;
        return Estimates.of(
                secondsToGrow(settings.of(Setting.ISOLATION_CORRECTED_RATE) / perBit),
                secondsToGrow(LOWEST_LIMIT / perBit) / 1.5,
                1.5 * secondsToGrow(HIGHEST_LIMIT / perBit) + usualSeconds,
                Basis.PREDICTED);
    }

    private double secondsToGrow(double factor) {
        return Math.max(0, StrictMath.log(factor) / slope);
    }

    /** One for each tenfold rise in corrected errors, and more where cells are being lost. */
    double risk() {
        double times = degraded && overSiblings > rise ? overSiblings : rise;
        double corrected = times > RAISED ? StrictMath.log10(times) : 0;
        return corrected + (degraded ? 1 : 0) + 0.5 * Integer.bitCount(badSamples);
    }

    private String evidence(double speedBps) {
        List<String> parts = new ArrayList<>();
        if (rise > 2 || overSiblings > RAISED) {
            parts.add(String.format(
                    Locale.ROOT,
                    "corrects %,.0f errors a second, %,.0f times %s",
                    correctedPerS,
                    rise > 2 ? rise : overSiblings,
                    rise > 2 ? "its usual rate" : "as many as the links beside it"));
        }
        if (badCells > 0) {
            parts.add(String.format(Locale.ROOT, "counted %,.0f errors that it could not correct", badCells));
        }
        Estimate left = isolationInS(speedBps);
        return String.join(", and ", parts)
                + (left == null
                        ? ""
                        : String.format(
                                Locale.ROOT,
                                "; at this pace it is isolated in %,.0f to %,.0f s",
                                left.getLow(),
                                left.getHigh()));
    }
}
