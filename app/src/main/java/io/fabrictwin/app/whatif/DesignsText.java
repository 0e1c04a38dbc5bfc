package io.fabrictwin.app.whatif;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.io.PrintWriter;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/** Prints the designs side by side, for people. */
public final class DesignsText {
    static final List<String> HEADINGS = List.of("Design", "Collectives", "Iterations", "p50 latency", "p99 latency");

    private DesignsText() {}

    public static void print(DesignComparison comparison, PrintWriter out) {
        out.println(headline(comparison));
        out.println();
        Table table = new Table(HEADINGS.stream()
                .map(heading -> heading.toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
        rows(comparison).forEach(row -> table.row(row.toArray()));
        table.print(out);
        out.println();
        refusals(comparison).forEach(refusal -> out.println(Text.printable(refusal)));
        comparison.doubts().forEach(doubt -> out.println("These figures are in doubt: " + Text.printable(doubt) + "."));
        comparison.notes().forEach(out::println);
        out.println(AnswerText.extent(comparison.data()));
    }

    static String headline(DesignComparison comparison) {
        DoubleSummaryStatistics slowdowns = ran(comparison)
                .mapToDouble(design -> design.slowdown().getValue())
                .summaryStatistics();
        return slowdowns.getCount() == 0
                ? "No design can carry these jobs"
                : "Collectives are predicted to take " + Format.number(slowdowns.getMin()) + " to "
                        + Format.number(slowdowns.getMax()) + " times as long as they did on "
                        + comparison.recordedOn();
    }

    static List<List<String>> rows(DesignComparison comparison) {
        DoubleFunction<String> times = factor -> Format.number(factor) + "x";
        return ran(comparison)
                .map(design -> List.of(
                        design.name(),
                        figure(design.slowdown(), times),
                        figure(design.iterationSlowdown(), times),
                        Format.duration(design.latency().p50Ns().getValue()),
                        figure(design.latency().p99Ns(), Format::duration)))
                .toList();
    }

    static List<String> refusals(DesignComparison comparison) {
        return comparison.designs().stream()
                .filter(design -> design.refused() != null)
                .map(design -> "Not run on " + design.name() + ": " + design.refused() + ".")
                .toList();
    }

    private static Stream<DesignComparison.Design> ran(DesignComparison comparison) {
        return comparison.designs().stream().filter(design -> design.refused() == null);
    }

    /** All are predicted, which the headline says once. */
    private static String figure(Estimate estimate, DoubleFunction<String> unit) {
        return unit.apply(estimate.getValue())
                + (estimate.getLow() < estimate.getHigh()
                        ? " (" + unit.apply(estimate.getLow()) + " to " + unit.apply(estimate.getHigh()) + ")"
                        : "");
    }
}
