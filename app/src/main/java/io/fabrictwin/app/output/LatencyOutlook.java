package io.fabrictwin.app.output;

import io.fabrictwin.collectors.session.Advice;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.results.Tier;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * How sharp the twin's latency will be for a leaf.
 *
 * @param narrowWith the reading that would do most for it; empty where it lacks none
 * @param settings what to change, on the box or in the config
 */
public record LatencyOutlook(String tier, String answer, String narrowWith, List<String> settings) {
    /** Null for a box without ports, which has no queues to tell of. */
    static @Nullable LatencyOutlook of(ProbeResult result) {
        List<Frame> frames = result.frames();
        if (frames.stream().allMatch(frame -> frame.readings(Kind.PORT).rows() == 0)) {
            return null;
        }
        BiPredicate<Kind, Metric> reports = (kind, metric) ->
                frames.stream().anyMatch(frame -> frame.readings(kind).has(metric));
        Tier tier = Tier.of(reports);
        return new LatencyOutlook(
                tier.label(),
                answer(tier, reports.test(Kind.BIN, Metric.PACKETS)),
                Tier.narrowWith(reports),
                result.advice().stream()
                        .filter(advice -> advice.appliesTo(frames))
                        .map(Advice::setting)
                        .toList());
    }

    void print(PrintWriter out) {
        out.println("Latency (" + tier + "): " + answer + ".");
        if (!narrowWith.isEmpty()) {
            out.println("  It would gain most from " + narrowWith + ".");
        }
        settings.forEach(setting -> out.println("  " + Text.printable(setting)));
    }

    private static String answer(Tier tier, boolean hasHistogram) {
        return switch (tier) {
            case LINK_STATE -> "no value, only the longest wait that the hardware allows";
            case COUNTERS -> "no value, only a wide band";
            case VOQ_BYTES -> "a value only where one port feeds another over links with room, and else a wide band";
            case PAUSE_TIME -> "a value wherever senders are paused, and else a wide band";
            case SAMPLED_DEPTHS -> "a value with a wide band, since samples miss bursts";
            case INGRESS_WATERMARKS -> "a value with a band, from what each port held for all VOQs";
            case WATERMARKS -> "a value with a narrow band, from each VOQ's peak";
            case MEASURED ->
                hasHistogram
                        ? "measured by the box, to the width of a bin"
                        : "a value with a band, under the longest latency that the box measured";
        };
    }
}
