package io.fabrictwin.operations.output;

import io.fabrictwin.schemas.wire.results.Estimate;
import org.jspecify.annotations.Nullable;

/** A latency in words, with what limits its meaning. */
public final class LatencyText {
    private LatencyText() {}

    /** Such as {@code 41 us (33 us to 56 us, inferred) for 88% of the traffic}. */
    public static String of(Estimate latencyNs, double coveredShare) {
        String text = Format.estimate(latencyNs, Format::duration);
        return coveredShare < 0.995 ? text + " for " + Math.round(100 * coveredShare) + "% of the traffic" : text;
    }

    /** Adds the age of the watermarks, and the model's error against what devices timed, where each is known. */
    public static String of(
            Estimate latencyNs, double coveredShare, @Nullable Double watermarkAgeS, @Nullable Double modelError) {
        return of(latencyNs, coveredShare)
                + (watermarkAgeS == null || watermarkAgeS < 1
                        ? ""
                        : ", from watermarks up to " + Math.round(watermarkAgeS) + " s old")
                + (modelError == null ? "" : "; inference alone was off by " + Math.round(100 * modelError) + "%");
    }
}
