package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.gnmi.wire.PathElem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One element of a rule's path, and the elements that may follow it. Not changed once its profile is read. */
public final class PathStep {
    public static final String ANY = "*";
    public static final int NO_LEAF = -1;

    /** The names that fit, without their modules. Mostly there is one. */
    final List<String> names;

    /** The variable that takes the element's name, where any name fits. */
    public final @Nullable String variable;

    /** For each key, a {@code {variable}}, {@link #ANY} or the value that it must have. */
    public final Map<String, String> keys;

    boolean isEntry;

    int leaf = NO_LEAF;

    private final Map<String, Pattern> patterns;
    private final Map<PathElem, PathStep> byElement = new LinkedHashMap<>();
    private final Map<String, List<PathStep>> byName = new HashMap<>();
    private final List<PathStep> unnamed = new ArrayList<>();

    /** The patterns are what variables must fit, which the rule's reader fills in. */
    PathStep(Map<String, Pattern> patterns) {
        this(PathElem.getDefaultInstance(), patterns);
    }

    private PathStep(PathElem element, Map<String, Pattern> patterns) {
        this.patterns = patterns;
        names = namesIn(element.getName());
        variable = variableIn(element.getName());
        keys = element.getKeyMap().entrySet().stream()
                .collect(Collectors.toMap(key -> GnmiPaths.plain(key.getKey()), Map.Entry::getValue, (a, b) -> a));
    }

    public static @Nullable String variableIn(String text) {
        return text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : null;
    }

    /** One name, or the choices of {@code (one|other)}. */
    static List<String> namesIn(String element) {
        boolean isChoice = element.startsWith("(") && element.endsWith(")");
        return isChoice
                ? List.of(element.substring(1, element.length() - 1).split("\\|"))
                : List.of(GnmiPaths.withoutModule(element));
    }

    /** Whether a variable may have this value. */
    public boolean allows(String variableName, String value) {
        Pattern pattern = patterns.get(variableName);
        return pattern == null || pattern.matcher(value).matches();
    }

    /** The step at the end of a path from here, made where it is new. */
    PathStep follow(List<PathElem> path) {
        PathStep step = this;
        for (PathElem element : path) {
            step = step.byElement.computeIfAbsent(element, step::add);
        }
        return step;
    }

    public boolean hasNext() {
        return !byElement.isEmpty();
    }

    public boolean leadsToAnyName() {
        return !unnamed.isEmpty();
    }

    Collection<PathStep> all() {
        return byElement.values();
    }

    /** The steps that an element of this name, without its module, may take. */
    public List<PathStep> next(String name) {
        List<PathStep> named = byName.getOrDefault(name, List.of());
        return unnamed.isEmpty()
                ? named
                : Stream.concat(named.stream(), unnamed.stream()).toList();
    }

    private PathStep add(PathElem element) {
        PathStep step = new PathStep(element, patterns);
        if (step.variable != null) {
            unnamed.add(step);
        } else {
            step.names.stream()
                    .flatMap(name -> Stream.of(name, name.replace('-', '_')))
                    .distinct()
                    .forEach(spelling -> byName.computeIfAbsent(spelling, unused -> new ArrayList<>())
                            .add(step));
        }
        return step;
    }

    /** Whether the rule's own path ends here. */
    public boolean isEntry() {
        return isEntry;
    }

    /** The index of the leaf that this is, or {@link #NO_LEAF}. */
    public int leaf() {
        return leaf;
    }
}
