package io.fabrictwin.app.output;

import io.fabrictwin.collectors.session.Feature;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one reading of a box showed: what was mapped, what was not, and what the twin can do with it. */
public record ProbeReport(
        String protocol,
        String identity,
        String profile,
        List<String> devices,
        long mappedValues,
        long unmappedValues,
        long badValues,
        List<ProbeReport.Mapped> mapped,
        List<String> unmappedExamples,
        List<String> badExamples,
        List<ProbeReport.Support> features,
        @Nullable LatencyOutlook latency,
        List<String> notes) {
    private static final int EXAMPLES_SHOWN = 10;

    /** How many ports, links or VOQs the box has, and the metrics that at least one of them has. */
    public record Mapped(Kind kind, long count, List<Metric> metrics) {}

    public record Support(Feature feature, boolean supported, List<String> missing) {}

    public static ProbeReport of(ProbeResult result) {
        List<Frame> frames = result.frames();
        TargetStatus.Counts counts = result.tally().counts();
        return new ProbeReport(
                result.protocol(),
                result.identity(),
                result.profile(),
                frames.stream().map(Frame::device).distinct().sorted().toList(),
                counts.mappedValues(),
                counts.unmappedValues(),
                counts.badValues(),
                Arrays.stream(Kind.values())
                        .map(kind -> mapped(kind, frames))
                        .filter(mapped -> mapped.count() > 0)
                        .toList(),
                result.tally().unmappedExamples(),
                result.tally().badExamples(),
                Arrays.stream(Feature.values())
                        .map(feature -> {
                            List<String> missing = feature.missingFrom(frames);
                            return new Support(feature, missing.isEmpty(), missing);
                        })
                        .toList(),
                LatencyOutlook.of(result),
                result.notes());
    }

    public void print(PrintWriter out) {
        long supported = features.stream().filter(Support::supported).count();
        out.println(Text.printable(
                mapped.isEmpty()
                        ? "The profile " + profile + " maps nothing of this box. Try another with --profile."
                        : "This box supports " + supported + " of the twin's " + features.size()
                                + " features, with the profile " + profile + "."));
        if (!identity.isEmpty()) {
            out.println(Text.printable(identity));
        }
        if (devices.size() > 1) {
            out.println(Text.printable("Devices: " + String.join(", ", devices)));
        }
        out.println();
        Table support = new Table("FEATURE", "SUPPORTED", "LACKS");
        features.forEach(each -> support.row(
                each.feature().description(), each.supported() ? "yes" : "no", String.join(", ", each.missing())));
        support.print(out);
        if (latency != null) {
            out.println();
            latency.print(out);
        }
        if (!mapped.isEmpty()) {
            out.println();
            Table table = new Table("MAPPED", "COUNT", "METRICS");
            mapped.forEach(each -> table.row(
                    each.kind().label(),
                    each.count(),
                    each.metrics().stream().map(Metric::label).collect(Collectors.joining(", "))));
            table.print(out);
        }
        printExamples(out, "Not mapped: " + Format.count(unmappedValues, "value") + ", such as", unmappedExamples);
        printExamples(out, "Could not be read: " + Format.count(badValues, "value") + ", such as", badExamples);
        printExamples(out, "Notes:", notes);
    }

    private static Mapped mapped(Kind kind, List<Frame> frames) {
        Set<Endpoint> names = new HashSet<>();
        for (Frame frame : frames) {
            Readings readings = frame.readings(kind);
            for (int row = 0; row < readings.rows(); row++) {
                names.add(new Endpoint(frame.device(), readings.name(row)));
            }
        }
        return new Mapped(
                kind,
                names.size(),
                Metric.of(kind).stream()
                        .filter(metric -> frames.stream()
                                .anyMatch(frame -> frame.readings(kind).has(metric)))
                        .toList());
    }

    private static void printExamples(PrintWriter out, String heading, List<String> examples) {
        if (!examples.isEmpty()) {
            out.println();
            out.println(heading);
            examples.stream().limit(EXAMPLES_SHOWN).forEach(example -> out.println("  " + Text.printable(example)));
        }
    }
}
