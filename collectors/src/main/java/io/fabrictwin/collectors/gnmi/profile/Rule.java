package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the entries at one path mean.
 *
 * @param start the step before the path's first element
 * @param addsUp whether places that differ only in keys given as {@code *}, or in the choice of an element, are one entry,
 *     their values added up
 * @param kind null for an interface, which is a port or a link by its name
 * @param conditions on its leaves; those on its variables are in its steps
 * @param platform the model of the card or box that a link is on
 * @param awaitsNames whether to hold back names of other devices until those have had time to introduce themselves
 * @param aliases names by which other devices know this one
 */
public record Rule(
        PathStep start,
        int leafCount,
        boolean addsUp,
        @Nullable Kind kind,
        List<Rule.Condition> conditions,
        Template name,
        List<Rule.Rename> renames,
        Template chip,
        Template platform,
        List<MetricRule> outputs,
        Rule.Timing timing,
        boolean awaitsNames,
        List<Template> aliases,
        Rule.@Nullable Definition definition) {
    /** The variable that holds the target's name. */
    public static final String TARGET = "target";

    /** An entry counts only where this leaf fits the expression. */
    public record Condition(int leaf, Pattern value) {}

    /** Names that fit the expression are replaced. */
    public record Rename(Pattern from, String to) {}

    /**
     * A row of a table that names are looked up in.
     *
     * @param keepsLowest whether the lowest of several values for one key stands, in place of the latest
     */
    public record Definition(String table, Template key, List<Rename> keyRenames, Template value, boolean keepsLowest) {
        /** Null where it is not known yet, or no rename takes it. */
        public @Nullable String keyOf(Template.Scope entry) {
            return renamed(key.render(entry), keyRenames);
        }
    }

    /**
     * How its readings are dated, where the box's timestamps will not do.
     *
     * @param refreshNs how often the box refreshes these counters, or 0 where it reads them when asked
     * @param statusLagS how long the box may take to notice a link's state, or 0
     * @param polledAt the leaf that says when the box read these counters, or {@link PathStep#NO_LEAF}
     * @param eventAt where the entry is the newest of a series of events, the leaf that says when it began
     */
    public record Timing(long refreshNs, long statusLagS, int polledAt, int eventAt) {}

    /** Whether other rules depend on what this one reads. */
    public boolean teachesNames() {
        return definition != null || !aliases.isEmpty();
    }

    public boolean appliesTo(Template.Scope entry) {
        for (Condition condition : conditions) {
            String value = entry.leaf(condition.leaf());
            if (value == null || !condition.value().matcher(value).matches()) {
                return false;
            }
        }
        return true;
    }

    /** Null where the entry has no name yet, or none that the renames take. */
    public @Nullable String nameOf(Template.Scope entry) {
        return renamed(name.render(entry), renames);
    }

    private static @Nullable String renamed(@Nullable String text, List<Rename> renames) {
        if (text == null || renames.isEmpty()) {
            return text;
        }
        for (Rename rename : renames) {
            Matcher matcher = rename.from().matcher(text);
            if (matcher.matches()) {
                StringBuilder renamed = new StringBuilder();
                matcher.appendReplacement(renamed, rename.to());
                return renamed.toString();
            }
        }
        return null;
    }

    boolean hasOnlyCounters() {
        return !outputs.isEmpty() && outputs.stream().allMatch(output -> output.metric.type() == Metric.Type.COUNTER);
    }

    Rule refreshedEvery(long refreshNs) {
        Timing slower = new Timing(refreshNs, timing.statusLagS(), timing.polledAt(), timing.eventAt());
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
                slower,
                awaitsNames,
                aliases,
                definition);
    }
}
