package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.PendingRows;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Encodes a scenario as its one row. */
final class ScenarioRow {
    private ScenarioRow() {}

    static PendingRows of(Scope recorded, StoredScenario scenario) {
        PendingRows row = PendingRows.of(
                "scenarios",
                Stream.of(
                        "name",
                        "changes",
                        "verdict",
                        "reason",
                        "since",
                        "until",
                        "slowdown",
                        "slowdown_low",
                        "slowdown_high",
                        "slowdown_basis",
                        "leaves",
                        "leaf_slowdown",
                        "leaf_baseline_p99_ns",
                        "leaf_p99_ns",
                        "leaf_baseline_headroom",
                        "leaf_headroom",
                        "leaf_baseline_capacity_bps",
                        "leaf_capacity_bps"));
        RowBuffer out = row.rows()
                .scope(recorded)
                .text(scenario.name())
                .texts(scenario.changes())
                .text(scenario.verdict())
                .text(scenario.reason())
                .int64(scenario.range().fromNs())
                .int64(scenario.range().toNs());
        Estimate slowdown = scenario.overall().slowdown();
        band(slowdown, out);
        out.text(slowdown == null ? "" : slowdown.getBasis().name().toLowerCase(Locale.ROOT));

        List<StoredScenario.Comparison> all = Stream.concat(Stream.of(scenario.overall()), scenario.leaves().stream())
                .toList();
        out.texts(all.stream().map(StoredScenario.Comparison::leaf).toList());
        array(all, out, leaf -> band(leaf.slowdown(), out));
        array(all, out, leaf -> band(leaf.baselineP99Ns(), out));
        array(all, out, leaf -> band(leaf.p99Ns(), out));
        array(all, out, leaf -> band(leaf.baselineHeadroom(), out));
        array(all, out, leaf -> band(leaf.headroom(), out));
        array(all, out, leaf -> out.nullableFloat64(leaf.baselineCapacityBps()));
        array(all, out, leaf -> out.nullableFloat64(leaf.capacityBps()));
        return row;
    }

    private static <T> void array(List<T> items, RowBuffer out, Consumer<T> element) {
        out.length(items.size());
        items.forEach(element);
    }

    private static void band(@Nullable Estimate estimate, RowBuffer out) {
        out.nullableFloat64(estimate != null && estimate.hasValue() ? estimate.getValue() : Double.NaN)
                .nullableFloat64(estimate != null ? estimate.getLow() : Double.NaN)
                .nullableFloat64(estimate != null && estimate.hasHigh() ? estimate.getHigh() : Double.NaN);
    }
}
