package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.schemas.catalogue.Metric;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a rule makes one metric of its leaves. */
public final class MetricRule {
    /** In a map of values: the device says that it does not know. */
    static final String NONE = "none";

    /** In a map of values: whatever is not listed. */
    static final String OTHERWISE = "*";

    public final Metric metric;
    public final int[] leaves;

    public final Method method;

    /** For a text metric. */
    public final Template text;

    /** What to report where the entry lacks the leaves. */
    public final @Nullable Long absent;

    /** Whether 0 is what the box gives when it has no reading. */
    public final boolean zeroIsUnknown;

    private final Map<String, String> map;
    private final @Nullable BigDecimal scale;

    /** How the leaves make the value. */
    public enum Method {
        /** They are added up. Of a flag's, any one that is set sets it. */
        SUM,
        /** The highest of them is taken. */
        HIGHEST,
        /** They are added up over all the rule's entries that have the same name, such as a port's queues. */
        TOTAL,
        /** They are alternatives, of which the first that the box has is taken. */
        FIRST,
        /** The leaf is the time of the last event, and each new time counts as one. */
        EVENT_COUNT
    }

    MetricRule(
            Metric metric,
            int[] leaves,
            Method method,
            Template text,
            Map<String, String> map,
            @Nullable BigDecimal scale,
            @Nullable Long absent,
            boolean zeroIsUnknown) {
        this.zeroIsUnknown = zeroIsUnknown || metric == Metric.SPEED_BPS;
        this.metric = metric;
        this.leaves = leaves;
        this.method = method;
        this.text = text;
        this.map = map;
        this.scale = scale;
        this.absent = absent;
    }

    /** A value as a map's keys are kept: in lower case, and without the module of an identity. */
    static String mapKey(String value) {
        return GnmiPaths.withoutModule(value).toLowerCase(Locale.ROOT);
    }

    /** Whether a number can be taken as it is, which nearly all can. */
    public boolean takesAsItIs(long number) {
        return scale == null
                && map.isEmpty()
                && metric.type() != Metric.Type.DECIMAL
                && (metric.type() != Metric.Type.FLAG || number >>> 1 == 0);
    }

    /** The value after the map, or null where it stands for no value. */
    @Nullable
    public String translate(String value) {
        if (map.isEmpty()) {
            return value;
        }
        String mapped = map.get(value);
        if (mapped == null) {
            mapped = map.getOrDefault(mapKey(value), map.getOrDefault(OTHERWISE, value));
        }
        return mapped.equals(NONE) ? null : mapped;
    }

    /** Throws a {@link NumberFormatException} where the value cannot be one of this metric. */
    public long number(String value) {
        if (metric.type() == Metric.Type.DECIMAL) {
            return Numbers.fixedPoint(value, scale);
        }
        return metric.type() == Metric.Type.FLAG
                ? Numbers.flag(value)
                : Numbers.unsigned(
                        metric == Metric.SPEED_BPS && scale == null ? Numbers.namedSpeed(value) : value,
                        scale,
                        metric.type() == Metric.Type.COUNTER);
    }
}
