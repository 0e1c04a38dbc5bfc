package io.fabrictwin.collectors.mapping;

import io.fabrictwin.schemas.wire.gnmi.PathElem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One element of a rule's path, and the elements that may follow it. Not changed once its profile is read. */
final class Step {
    static final String ANY = "*";
    static final int NO_LEAF = -1;

    /** Without its module. */
    final String name;

    /** The variable that takes the element's name, where any name fits. */
    final @Nullable String variable;

    /** For each key, a {@code {variable}}, {@link #ANY} or the value that it must have. */
    final Map<String, String> keys;

    /** Whether the rule's own path ends here. */
    boolean isEntry;

    int leaf = NO_LEAF;

    private final Map<PathElem, Step> byElement = new LinkedHashMap<>();
    private final Map<String, List<Step>> byName = new HashMap<>();
    private final List<Step> unnamed = new ArrayList<>();

    Step() {
        this(PathElem.getDefaultInstance());
    }

    private Step(PathElem element) {
        name = GnmiPaths.withoutModule(element.getName());
        variable = variableIn(element.getName());
        keys = element.getKeyMap().entrySet().stream()
                .collect(Collectors.toMap(key -> GnmiPaths.plain(key.getKey()), Map.Entry::getValue, (a, b) -> a));
    }

    static @Nullable String variableIn(String text) {
        return text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : null;
    }

    /** The step at the end of a path from here, made where it is new. */
    Step follow(List<PathElem> path) {
        Step step = this;
        for (PathElem element : path) {
            step = step.byElement.computeIfAbsent(element, step::add);
        }
        return step;
    }

    boolean hasNext() {
        return !byElement.isEmpty();
    }

    Collection<Step> all() {
        return byElement.values();
    }

    /** The steps that an element of this name, without its module, may take. */
    List<Step> next(String name) {
        List<Step> named = byName.getOrDefault(name, List.of());
        return unnamed.isEmpty()
                ? named
                : Stream.concat(named.stream(), unnamed.stream()).toList();
    }

    private Step add(PathElem element) {
        Step step = new Step(element);
        if (step.variable != null) {
            unnamed.add(step);
        } else {
            Stream.of(step.name, step.name.replace('-', '_'))
                    .distinct()
                    .forEach(spelling -> byName.computeIfAbsent(spelling, unused -> new ArrayList<>())
                            .add(step));
        }
        return step;
    }
}
