package io.fabrictwin.collectors.mapping;

import io.fabrictwin.schemas.catalogue.Kind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the entries at one path mean.
 *
 * @param start the step before the path's first element
 * @param addsUp whether places that differ only in keys given as {@code *} are one entry, their values added up
 * @param kind null for an interface, which is a port or a link by its name
 * @param refreshNs how often the box refreshes these counters, or 0 where it reads them when asked
 * @param statusLagS how long the box may take to notice a link's state, or 0
 * @param awaitsNames whether to hold back names of other devices until those have had time to introduce themselves
 * @param aliases names by which other devices know this one
 */
record Rule(
        Step start,
        int leafCount,
        boolean addsUp,
        @Nullable Kind kind,
        Template name,
        List<Rule.Rename> renames,
        Template chip,
        List<Output> outputs,
        long refreshNs,
        long statusLagS,
        boolean awaitsNames,
        List<Template> aliases,
        Rule.@Nullable Definition definition) {

    record Rename(Pattern from, String to) {}

    /** A row of a table that names are looked up in. */
    record Definition(String table, Template key, Template value) {}

    /** Whether other rules depend on what this one reads. */
    boolean teachesNames() {
        return definition != null || !aliases.isEmpty();
    }

    /** Null where the entry has no name yet, or none that the renames take. */
    @Nullable
    String nameOf(Entry entry) {
        String text = name.render(entry);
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
}
