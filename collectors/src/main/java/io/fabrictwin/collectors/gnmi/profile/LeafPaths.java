package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every leaf that a profile reads, to find the whole path of one that a tool has named by its end alone. */
public final class LeafPaths {
    private final Map<String, List<Leaf>> byLastName = new HashMap<>();

    /** @param meaning equal for leaves that give the same metrics of the same kind */
    private record Leaf(List<String> names, List<PathStep> steps, List<Object> meaning) {}

    public LeafPaths(GnmiProfile profile) {
        profile.rules().forEach(rule -> collect(rule, rule.start(), List.of(), List.of()));
    }

    /** The names of the one leaf whose path starts and ends so and whose keys are all known, or null. */
    @Nullable
    public List<String> find(List<String> start, List<String> end, PathKeys keys) {
        List<Leaf> fitting = byLastName.getOrDefault(end.get(end.size() - 1), List.of()).stream()
                .filter(leaf -> Collections.indexOfSubList(leaf.names(), start) == 0)
                .filter(leaf -> leaf.names().size() >= end.size()
                        && Collections.lastIndexOfSubList(leaf.names(), end)
                                == leaf.names().size() - end.size())
                .filter(leaf -> !start.isEmpty() || hasKeys(leaf, keys))
                .toList();
        return fitting.stream().map(Leaf::meaning).distinct().count() == 1
                ? fitting.get(0).names()
                : null;
    }

    /** An index that the leaf has no use for marks a subinterface, whose counters are named as a port's are. */
    private static boolean hasKeys(Leaf leaf, PathKeys keys) {
        boolean usesIndex = leaf.steps().stream().anyMatch(step -> step.keys.containsKey("index"));
        return (usesIndex || keys.find("subinterface", "index") == null)
                && leaf.steps().stream()
                        .allMatch(step ->
                                step.keys.keySet().stream().allMatch(key -> keys.find(step.names.get(0), key) != null));
    }

    private void collect(Rule rule, PathStep step, List<PathStep> path, List<String> names) {
        if (step.leaf != PathStep.NO_LEAF) {
            List<Metric> metrics = rule.outputs().stream()
                    .filter(output -> Arrays.stream(output.leaves).anyMatch(leaf -> leaf == step.leaf))
                    .map(output -> output.metric)
                    .toList();

            byLastName
                    .computeIfAbsent(GnmiPaths.plain(names.get(names.size() - 1)), unused -> new ArrayList<>())
                    .add(new Leaf(names, path, Arrays.asList(rule.kind(), metrics)));
        }
        for (PathStep next : step.all()) {
            if (next.variable == null) {
                next.names.forEach(name -> collect(rule, next, with(path, next), with(names, name)));
            }
        }
    }

    private static <T> List<T> with(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
