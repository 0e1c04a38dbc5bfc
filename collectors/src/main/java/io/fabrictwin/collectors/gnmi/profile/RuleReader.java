package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one rule of a profile. */
final class RuleReader {

    /** The leaf that is the rule's own path. */
    private static final String SELF = ".";

    static final Pattern NOTHING = Pattern.compile("(?!)");

    private static final String LAST_EVENT = "last-event";
    private static final String FIRST_OF = "first-of";
    private static final String HIGHEST_OF = "highest-of";
    private static final String TOTAL_OF = "total-of";
    private static final String STATUS_LAG = "status-lag";
    private static final String INTERFACE = "interface";

    private final YamlSection rule;
    private final Map<String, Pattern> variablePatterns = new HashMap<>();
    private final PathStep start = new PathStep(variablePatterns);
    private final PathStep entry;
    private final Set<String> variables = new HashSet<>(Set.of(Rule.TARGET));
    private final boolean addsUp;
    private int leafCount;

    private RuleReader(YamlSection rule) {
        this.rule = rule;
        List<PathElem> path = GnmiPaths.parse(rule.text("path")).getElemList();
        if (path.isEmpty()) {
            throw rule.error("path", "needs at least one element");
        }
        path.stream()
                .flatMap(element -> Stream.concat(Stream.of(element.getName()), element.getKeyMap().values().stream()))
                .map(PathStep::variableIn)
                .filter(Objects::nonNull)
                .forEach(variables::add);
        addsUp = path.stream()
                .anyMatch(element -> element.getKeyMap().containsValue(PathStep.ANY)
                        || PathStep.namesIn(element.getName()).size() > 1);
        entry = start.follow(path);
        entry.isEntry = true;
    }

    static Rule read(YamlSection rule, boolean awaitsNames) {
        return new RuleReader(rule).read(awaitsNames);
    }

    static Pattern regex(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new BadInputException(Text.quote(text) + " is not a regular expression: " + e.getDescription(), e);
        }
    }

    private Rule read(boolean awaitsNames) {
        Kind kind = kind();
        List<Rule.Condition> conditions = conditions(rule.section("where"));
        Template name = kind == Kind.DEVICE ? Template.EMPTY : choices(rule, "name", this::name);
        Template platform = rule.has("platform") ? choices(rule, "platform", this::template) : Template.EMPTY;
        Template chip = rule.value("chip", Template.EMPTY, this::template);
        YamlSection values = rule.section("values");
        List<MetricRule> outputs =
                values.keys().stream().map(label -> output(values, label, kind)).toList();
        List<Template> aliases = rule.texts("aliases").stream()
                .map(text -> parsed(rule, "aliases", text, this::template))
                .toList();
        Rule.Definition definition = rule.has("defines") ? definition(rule.section("defines")) : null;
        List<Rule.Rename> renames = renames(rule.section("rename"));
        Rule.Timing timing = new Rule.Timing(
                rule.duration("refresh", Duration.ZERO).toNanos(), statusLagS(kind, outputs),
                rule.value("polled-at", PathStep.NO_LEAF, this::leaf),
                        rule.value("event-at", PathStep.NO_LEAF, this::leaf));
        rule.texts("also-read").forEach(this::leaf);
        rule.rejectUnknownKeys();
        if (outputs.isEmpty() && aliases.isEmpty() && definition == null) {
            throw rule.error("a rule needs 'values', 'aliases' or 'defines'");
        }
        return new Rule(
                start,
                leafCount,
                addsUp,
                kind,
                conditions,
                name,
                renames,
                chip,
                platform,
                outputs,
                timing,
                awaitsNames,
                aliases,
                definition);
    }

    private List<Rule.Condition> conditions(YamlSection where) {
        List<Rule.Condition> onLeaves = new ArrayList<>();
        for (String name : where.keys()) {
            Pattern value = where.value(name, RuleReader::regex);
            if (variables.contains(name)) {
                variablePatterns.put(name, value);
            } else {
                onLeaves.add(new Rule.Condition(leaf(name), value));
            }
        }
        return List.copyOf(onLeaves);
    }

    /** One template, or a list of which the first that can be filled is taken. */
    private static Template choices(YamlSection section, String key, Function<String, Template> parser) {
        List<String> texts = section.texts(key);
        return texts.isEmpty()
                ? section.value(key, parser)
                : Template.firstOf(texts.stream()
                        .map(text -> parsed(section, key, text, parser))
                        .toList());
    }

    private static Template parsed(YamlSection section, String key, String text, Function<String, Template> parser) {
        try {
            return parser.apply(text);
        } catch (BadInputException e) {
            throw section.error(key, String.valueOf(e.getMessage()));
        }
    }

    private long statusLagS(@Nullable Kind kind, List<MetricRule> outputs) {
        Duration lag = rule.duration(STATUS_LAG, Duration.ZERO);
        boolean hasStatus =
                (kind == null || kind == Kind.LINK) && outputs.stream().anyMatch(output -> output.metric == Metric.UP);
        if (!lag.isZero() && !hasStatus) {
            throw rule.error(STATUS_LAG, "belongs in the rule that gives a link's 'up'");
        }
        if (lag.toSeconds() > Metric.LONGEST_STATUS_LAG_S) {
            throw rule.error(STATUS_LAG, "can be at most " + Metric.LONGEST_STATUS_LAG_S + "s");
        }
        return lag.plusMillis(999).toSeconds();
    }

    private @Nullable Kind kind() {
        String label = rule.text("kind", Kind.DEVICE.label());
        Kind kind = Kind.byLabel(label);
        if (kind == null && !label.equals(INTERFACE)) {
            throw rule.error(
                    "kind",
                    Text.quote(label) + " is not one of device, port, link, voq, bin, optic, fec_bin, interface");
        }
        return kind;
    }

    private Template name(String text) {
        if (rule.text("kind").equals(Kind.VOQ.label()) && !rule.has("rename") && VoqName.parse(text) == null) {
            throw new BadInputException("a VOQ's name is 'egress device|port|class'");
        }
        return template(text);
    }

    private MetricRule output(YamlSection values, String label, @Nullable Kind kind) {
        List<Metric> known = kind != null
                ? Metric.of(kind)
                : Stream.concat(Metric.of(Kind.PORT).stream(), Metric.of(Kind.LINK).stream())
                        .toList();
        Metric metric = Metric.byLabel(label);
        if (metric == null || !known.contains(metric)) {
            List<String> labels = known.stream().map(Metric::label).toList();
            throw values.error(
                    label,
                    "is no metric of the kind " + (kind == null ? INTERFACE : kind.label())
                            + Nearest.hint(label, labels, 1));
        }
        boolean isLong = values.isSection(label);
        YamlSection options = isLong ? values.section(label) : values;
        String from = isLong
                ? Stream.of(FIRST_OF, HIGHEST_OF, TOTAL_OF, LAST_EVENT)
                        .filter(options::has)
                        .findFirst()
                        .orElse("from")
                : label;
        MetricRule.Method method = switch (from) {
            case FIRST_OF -> MetricRule.Method.FIRST;
            case HIGHEST_OF -> MetricRule.Method.HIGHEST;
            case TOTAL_OF -> MetricRule.Method.TOTAL;
            case LAST_EVENT -> MetricRule.Method.EVENT_COUNT;
            default -> MetricRule.Method.SUM;
        };
        if (method == MetricRule.Method.EVENT_COUNT
                && (metric.type() != Metric.Type.COUNTER || options.texts(from).size() > 1)) {
            throw options.error(from, "takes one leaf, and makes a counter of it");
        }
        if (options.texts(from).isEmpty()) {
            throw options.error(from, "name the leaf that it comes from");
        }
        Template text = metric.type() == Metric.Type.TEXT
                ? options.value(from, source -> template(source.contains("{") ? source : "{" + source + "}"))
                : Template.EMPTY;
        int[] leaves = metric.type() == Metric.Type.TEXT
                ? text.leaves()
                : options.texts(from).stream().mapToInt(this::leaf).toArray();
        if (isLong && metric.type() == Metric.Type.TEXT && (options.has("absent") || options.has("scale"))) {
            throw options.error("is text, so it takes neither absent nor scale");
        }
        if (!isLong) {
            return new MetricRule(metric, leaves, method, text, Map.of(), null, null, false);
        }
        return new MetricRule(
                metric,
                leaves,
                method,
                text,
                map(options.section("map")),
                options.has("scale") ? BigDecimal.valueOf(options.number("scale", 1, 1e-12, 1e12)) : null,
                options.has("absent") ? options.integer("absent", 0, 0, 1) : null,
                options.flag("unless-zero", false));
    }

    private static Map<String, String> map(YamlSection section) {
        Map<String, String> map = new HashMap<>();
        for (String key : section.keys()) {
            map.put(key, section.text(key));
            map.put(MetricRule.mapKey(key), section.text(key));
        }
        return map;
    }

    private static List<Rule.Rename> renames(YamlSection section) {
        List<Rule.Rename> renames = new ArrayList<>();
        for (String key : section.keys()) {
            renames.add(section.value(key, to -> {
                Pattern from = regex(key);
                if (!to.matches(
                        "([^$\\\\]|\\$[0-" + Math.min(9, from.matcher("").groupCount()) + "])*+")) {
                    throw new BadInputException("may refer only to the groups of its expression, as $1");
                }
                return new Rule.Rename(from, to);
            }));
        }
        return List.copyOf(renames);
    }

    private Rule.Definition definition(YamlSection section) {
        return new Rule.Definition(
                section.text("table"),
                section.value("key", this::template),
                renames(section.section("rename")),
                choices(section, "value", this::template),
                section.flag("lowest", false));
    }

    private Template template(String text) {
        return Template.parse(text, variables, this::leaf);
    }

    private int leaf(String path) {
        PathStep step =
                path.equals(SELF) ? entry : entry.follow(GnmiPaths.parse(path).getElemList());
        if (step.leaf == PathStep.NO_LEAF) {
            step.leaf = leafCount++;
        }
        return step.leaf;
    }
}
