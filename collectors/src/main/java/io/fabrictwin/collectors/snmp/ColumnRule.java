package io.fabrictwin.collectors.snmp;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.OID;

/**
 * How one column of a table becomes a metric. Rows that belong to the same interface, or to the device, are summed.
 *
 * @param ifIndexAt which part of a row's index is the ifIndex, or -1 where the column is the device's
 * @param index the numbers that each part of the index may be; none means any
 */
record ColumnRule(
        Metric metric,
        OID oid,
        int ifIndexAt,
        List<Set<Long>> index,
        long scale,
        Set<Long> trueWhen,
        Set<Long> missingWhen) {

    /** Stands for the device where an ifIndex is expected. */
    static final int DEVICE = -1;

    private static final String INTERFACE = "interface";
    private static final int MAX_OID_PARTS = 128;

    static ColumnRule read(YamlSection column) {
        Metric metric = column.value("metric", ColumnRule::metric);
        OID oid = column.value("oid", ColumnRule::oid);
        String index = column.text("index", INTERFACE);
        List<String> parts = index.equals("device") ? List.of() : List.of(index.split("\\.", -1));
        if (!parts.isEmpty()
                && (parts.stream().filter(INTERFACE::equals).count() != 1
                        || !parts.stream()
                                .allMatch(part -> part.matches("interface|\\*|\\d{1,9}(\\|\\d{1,9}){0,64}")))) {
            throw column.error("index", "write 'device', or the index's parts, such as interface.2.*.5|7");
        }
        if (parts.isEmpty() ? !metric.appliesTo(Kind.DEVICE) : !appliesToInterfaces(metric)) {
            throw column.error(
                    "metric",
                    metric.label() + " is not a metric of " + (parts.isEmpty() ? "a device" : "an interface"));
        }
        Set<Long> trueWhen = numbers(column, "true-when");
        if (trueWhen.isEmpty() == (metric.type() == Metric.Type.FLAG)) {
            throw column.error("true-when", "give this for a flag, such as up, and for no other metric");
        }
        ColumnRule rule = new ColumnRule(
                metric,
                oid,
                parts.indexOf(INTERFACE),
                parts.stream().map(ColumnRule::allowed).toList(),
                column.integer("scale", 1, 1, 1_000_000_000),
                trueWhen,
                numbers(column, "missing-when"));
        if (rule.sums() && metric.type() == Metric.Type.FLAG) {
            throw column.error("index", metric.label() + " cannot be summed over several rows");
        }
        return rule;
    }

    /** Whether several rows may make one value. */
    boolean sums() {
        return ifIndexAt < 0 || index.size() > 1;
    }

    /** The ifIndex of a row, or {@link #DEVICE}; null where the rule does not take the row. */
    @Nullable
    Integer owner(OID rowIndex) {
        if (ifIndexAt < 0) {
            return DEVICE;
        }
        if (rowIndex.size() != index.size()) {
            return null;
        }
        for (int i = 0; i < index.size(); i++) {
            if (!index.get(i).isEmpty() && !index.get(i).contains(rowIndex.getUnsigned(i))) {
                return null;
            }
        }
        return rowIndex.get(ifIndexAt) < 0 ? null : rowIndex.get(ifIndexAt);
    }

    static OID oid(String text) {
        String[] parts = text.replaceFirst("^\\.", "").split("\\.", -1);
        if (parts.length < 2
                || parts.length > MAX_OID_PARTS
                || !Arrays.stream(parts).allMatch(part -> part.matches("\\d{1,9}"))
                || !new OID(String.join(".", parts)).isValid()) {
            throw new BadInputException(Text.quote(text) + " is not an OID in numbers, such as 1.3.6.1.2.1.2.2.1.8");
        }
        return new OID(String.join(".", parts));
    }

    static Set<Long> numbers(YamlSection section, String key) {
        List<String> texts = section.texts(key);
        if (!texts.stream().allMatch(text -> text.matches("\\d{1,18}"))) {
            throw section.error(key, "expected whole numbers");
        }
        return texts.stream().map(Long::valueOf).collect(Collectors.toUnmodifiableSet());
    }

    private static boolean appliesToInterfaces(Metric metric) {
        return metric.appliesTo(Kind.PORT) || metric.appliesTo(Kind.LINK);
    }

    private static Set<Long> allowed(String part) {
        return part.equals(INTERFACE) || part.equals("*")
                ? Set.of()
                : Arrays.stream(part.split("\\|", -1)).map(Long::valueOf).collect(Collectors.toUnmodifiableSet());
    }

    private static Metric metric(String label) {
        Metric metric = Metric.byLabel(label);
        if (metric == null || metric.type() == Metric.Type.TEXT) {
            List<String> numeric = Metric.ALL.stream()
                    .filter(known -> known.type() != Metric.Type.TEXT)
                    .map(Metric::label)
                    .toList();
            throw new BadInputException(
                    Text.quote(label) + " is not a numeric metric" + Nearest.hint(label, numeric, 1));
        }
        return metric;
    }
}
