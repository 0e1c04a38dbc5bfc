package io.fabrictwin.collectors.prometheus;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/**
 * How the series of some names become one metric.
 *
 * @param hostLabels those that may name the host, best first
 * @param name of the NIC, GPU or collective: texts and labels' names in turn, beginning with a text
 * @param unless series with one of these labels' values are passed over
 * @param label for a text metric, the label that holds it
 * @param below a value from this on stands for none
 */
record SeriesRule(
        Pattern from,
        List<String> hostLabels,
        Kind kind,
        List<String> name,
        Map<String, Pattern> unless,
        Metric metric,
        String label,
        double scale,
        double below) {

    /** Reads one of a profile's rules. */
    static List<SeriesRule> read(YamlSection rule, List<String> hostLabels) {
        Kind kind = rule.value("kind", SeriesRule::kind);
        List<String> name = kind == Kind.HOST ? List.of("") : rule.value("name", SeriesRule::template);
        YamlSection excluded = rule.section("unless");
        Map<String, Pattern> unless = new HashMap<>();
        excluded.keys().forEach(label -> unless.put(label, excluded.value(label, SeriesRule::pattern)));
        YamlSection values = rule.section("values");
        List<SeriesRule> rules = new ArrayList<>();
        for (String key : values.keys()) {
            Metric metric = Metric.byLabel(key);
            if (metric == null || !metric.appliesTo(kind)) {
                throw values.error(
                        key,
                        "is no metric of the kind " + kind.label()
                                + Nearest.hint(
                                        key,
                                        Metric.of(kind).stream()
                                                .map(Metric::label)
                                                .toList(),
                                        1));
            }
            if (values.isSection(key)) {
                YamlSection options = values.section(key);
                rules.add(new SeriesRule(
                        options.value("from", SeriesRule::pattern),
                        hostLabels,
                        kind,
                        name,
                        unless,
                        metric,
                        metric.type() == Metric.Type.TEXT ? options.text("label") : "",
                        options.number("scale", 1, 1e-12, 1e12),
                        options.number("below", Double.POSITIVE_INFINITY, 0, 1e20)));
            } else if (metric.type() == Metric.Type.TEXT) {
                throw values.error(key, "is text: write {from: SERIES, label: LABEL}");
            } else {
                rules.add(new SeriesRule(
                        values.value(key, SeriesRule::pattern),
                        hostLabels,
                        kind,
                        name,
                        unless,
                        metric,
                        "",
                        1,
                        Double.POSITIVE_INFINITY));
            }
        }
        return rules;
    }

    boolean passesOver(Map<String, String> labels) {
        for (Map.Entry<String, Pattern> each : unless.entrySet()) {
            if (each.getValue().matcher(labels.getOrDefault(each.getKey(), "")).matches()) {
                return true;
            }
        }
        return false;
    }

    /** As in Prometheus, a label that is absent is empty. */
    String nameOf(Map<String, String> labels) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < name.size(); i++) {
            text.append(i % 2 == 0 ? name.get(i) : labels.getOrDefault(name.get(i), ""));
        }
        return text.toString();
    }

    private static Kind kind(String label) {
        Kind kind = Kind.byLabel(label);
        if (kind == null || !kind.isOfHost()) {
            throw new BadInputException(Text.quote(label) + " is not one of "
                    + Arrays.stream(Kind.values())
                            .filter(Kind::isOfHost)
                            .map(Kind::label)
                            .collect(Collectors.joining(", ")));
        }
        return kind;
    }

    private static List<String> template(String text) {
        if (text.replaceAll("\\{\\w+}", "").matches("(?s).*[{}].*")) {
            throw new BadInputException("write each label as {name}");
        }
        return List.of(text.split("[{}]", -1));
    }

    private static Pattern pattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new BadInputException(Text.quote(text) + " is no regular expression: " + e.getDescription(), e);
        }
    }
}
