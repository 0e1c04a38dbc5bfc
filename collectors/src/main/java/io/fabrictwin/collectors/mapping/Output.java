package io.fabrictwin.collectors.mapping;

import io.fabrictwin.schemas.catalogue.Metric;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a rule makes one metric of its leaves. Several leaves are added up; of a flag's, any one that is set sets it. */
final class Output {
    /** In a map of values: the device says that it does not know. */
    static final String NONE = "none";

    /** In a map of values: whatever is not listed. */
    static final String OTHERWISE = "*";

    final Metric metric;
    final int[] leaves;

    /** Whether the leaves are alternatives, of which the first that the box has is taken. */
    final boolean takesFirst;

    /** For a text metric. */
    final Template text;

    /** What to report where the entry lacks the leaves. */
    final @Nullable Long absent;

    private final Map<String, String> map;
    private final @Nullable BigDecimal scale;

    Output(
            Metric metric,
            int[] leaves,
            boolean takesFirst,
            Template text,
            Map<String, String> map,
            @Nullable BigDecimal scale,
            @Nullable Long absent) {
        this.metric = metric;
        this.leaves = leaves;
        this.takesFirst = takesFirst;
        this.text = text;
        this.map = map;
        this.scale = scale;
        this.absent = absent;
    }

    /** A value as a map's keys are kept: in lower case, and without the module of an identity. */
    static String mapKey(String value) {
        return GnmiPaths.withoutModule(value).toLowerCase(Locale.ROOT);
    }

    /** Whether the leaf's number can be taken as it is, which nearly all can. */
    boolean takesAsItIs(Node leaf) {
        return leaf.text == null
                && scale == null
                && map.isEmpty()
                && (metric.type() != Metric.Type.FLAG || leaf.number >>> 1 == 0);
    }

    /** The value after the map, or null where it stands for no value. */
    @Nullable
    String translate(String value) {
        if (map.isEmpty()) {
            return value;
        }
        String mapped = map.get(value);
        if (mapped == null) {
            mapped = map.getOrDefault(mapKey(value), map.getOrDefault(OTHERWISE, value));
        }
        return mapped.equals(NONE) ? null : mapped;
    }

    /** @throws NumberFormatException where the value cannot be one of this metric */
    long number(String value) {
        return metric.type() == Metric.Type.FLAG
                ? Numbers.flag(value)
                : Numbers.unsigned(value, scale, metric.type() == Metric.Type.COUNTER);
    }
}
