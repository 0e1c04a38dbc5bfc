package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.operations.output.Format;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** One part of the scorecard. */
interface Card {

    List<Verdict> verdicts();

    /** With {@code eachRun}, a line for every run as well. */
    void print(PrintWriter out, boolean eachRun);

    static String percent(double share) {
        return Double.isFinite(share) ? String.format(Locale.ROOT, "%.1f%%", 100 * share) : "-";
    }

    static String ratio(double ratio) {
        return Double.isFinite(ratio) ? Format.number(ratio) : "-";
    }

    /** The groups that a table has a row for: each family, then the sums. */
    static <T> Map<String, List<T>> groups(List<T> runs, Function<T, Family> family) {
        Map<String, List<T>> groups = new LinkedHashMap<>();
        for (T run : runs) {
            Family own = family.apply(run);
            groups.computeIfAbsent(own.label() + (own.isHeldOut() ? " *" : ""), unused -> new ArrayList<>())
                    .add(run);
        }
        groups.put(
                "held out *",
                runs.stream().filter(run -> family.apply(run).isHeldOut()).toList());
        groups.put("all", runs);
        groups.values().removeIf(List::isEmpty);
        return groups;
    }
}
