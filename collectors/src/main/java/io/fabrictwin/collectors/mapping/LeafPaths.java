package io.fabrictwin.collectors.mapping;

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
final class LeafPaths {
    private final Map<String, List<Leaf>> byLastName = new HashMap<>();

    /** @param meaning equal for leaves that give the same metrics of the same kind */
    private record Leaf(List<String> names, List<Step> steps, List<Object> meaning) {}

    LeafPaths(GnmiProfile profile) {
        profile.rules().forEach(rule -> collect(rule, rule.start(), List.of()));
    }

    /** The names of the one leaf whose path starts and ends so and whose keys are all known, or null. */
    @Nullable
    List<String> find(List<String> start, List<String> end, PathTree.Keys keys) {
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
    private static boolean hasKeys(Leaf leaf, PathTree.Keys keys) {
        boolean usesIndex = leaf.steps().stream().anyMatch(step -> step.keys.containsKey("index"));
        return (usesIndex || keys.find("subinterface", "index") == null)
                && leaf.steps().stream()
                        .allMatch(
                                step -> step.keys.keySet().stream().allMatch(key -> keys.find(step.name, key) != null));
    }

    private void collect(Rule rule, Step step, List<Step> path) {
        if (step.leaf != Step.NO_LEAF) {
            List<Metric> metrics = rule.outputs().stream()
                    .filter(output -> Arrays.stream(output.leaves).anyMatch(leaf -> leaf == step.leaf))
                    .map(output -> output.metric)
                    .toList();
            List<String> names = path.stream().map(each -> each.name).toList();
            byLastName
                    .computeIfAbsent(GnmiPaths.plain(step.name), unused -> new ArrayList<>())
                    .add(new Leaf(names, path, Arrays.asList(rule.kind(), metrics)));
        }
        for (Step next : step.all()) {
            if (next.variable == null) {
                collect(
                        rule,
                        next,
                        Stream.concat(path.stream(), Stream.of(next)).toList());
            }
        }
    }
}
