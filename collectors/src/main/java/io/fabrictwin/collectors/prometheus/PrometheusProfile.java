package io.fabrictwin.collectors.prometheus;

import io.fabrictwin.collectors.session.ProfileRegistry;
import io.fabrictwin.formats.yaml.YamlSection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which series become which readings. Thread-safe. */
public final class PrometheusProfile {
    public static final ProfileRegistry<PrometheusProfile> REGISTRY = new ProfileRegistry<>(
            "prometheus", List.of("dcgm", "nccl-inspector", "node-exporter", "rpingmesh"), (name, part) -> read(part));

    /** All the built-in profiles as one. */
    public static final PrometheusProfile BUILT_IN = new PrometheusProfile(
            REGISTRY.all().stream().flatMap(profile -> profile.rules.stream()).toList());

    private static final int MAX_CACHED_NAMES = 100_000;

    private final List<SeriesRule> rules;
    private final Map<String, Optional<SeriesRule>> byName = new ConcurrentHashMap<>();

    private PrometheusProfile(List<SeriesRule> rules) {
        this.rules = rules;
    }

    /** These rules, and then the built-in ones for the names that these do not take. */
    public PrometheusProfile beforeBuiltIn() {
        return new PrometheusProfile(Stream.concat(rules.stream(), BUILT_IN.rules.stream())
                .distinct()
                .toList());
    }

    List<SeriesRule> rules() {
        return rules;
    }

    /** The first rule that takes a name. */
    @Nullable
    SeriesRule ruleFor(String name) {
        Optional<SeriesRule> rule = byName.get(name);
        if (rule == null) {
            rule = rules.stream()
                    .filter(each -> each.from().matcher(name).matches())
                    .findFirst();
            if (byName.size() < MAX_CACHED_NAMES) {
                byName.put(name, rule);
            }
        }
        return rule.orElse(null);
    }

    private static PrometheusProfile read(YamlSection part) {
        List<String> hostLabels = part.texts("host");
        return new PrometheusProfile(part.sections("rules").stream()
                .flatMap(rule -> SeriesRule.read(rule, hostLabels).stream())
                .toList());
    }
}
