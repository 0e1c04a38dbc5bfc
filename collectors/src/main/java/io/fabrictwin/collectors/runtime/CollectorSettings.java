package io.fabrictwin.collectors.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.collectors.prometheus.PrometheusSource;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Tick;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a collector collects, and how often.
 *
 * @param name unique among a fabric's collectors, and the same after a restart
 * @param interval the sample period, which is also the length of a window
 * @param shard which of the {@code shards} collectors this is, from 0
 * @param targets those of the config itself, of all shards
 * @param aliases the devices that boxes mean by names such as {@code switch-4}, where no collector reads them
 */
public record CollectorSettings(
        String name,
        Duration interval,
        int shard,
        int shards,
        List<Target> targets,
        @Nullable TargetsFile targetsFile,
        Map<String, String> aliases) {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);
    private static final Duration MAX_INTERVAL = Duration.ofHours(1);
    private static final int MAX_SHARDS = 1024;

    public CollectorSettings {
        targets = List.copyOf(targets);
        aliases = Map.copyOf(aliases);
    }

    /**
     * Reads {@code sample-interval}, {@code collector}, {@code targets}, {@code targets-file} and targets' defaults.
     */
    public static CollectorSettings read(YamlSection root) {
        Duration interval = root.duration("sample-interval", DEFAULT_INTERVAL);
        if (interval.toNanos() < Tick.MIN_WINDOW_NS || interval.compareTo(MAX_INTERVAL) > 0) {
            throw root.error("sample-interval", "must be between 100ms and 1h");
        }
        YamlSection collector = root.section("collector");
        int shards = (int) collector.integer("shards", 1, 1, MAX_SHARDS);
        int shard = (int) collector.integer("shard", 0, 0, shards - 1);
        TargetReader reader = new TargetReader(root);
        YamlSection aliases = root.section("aliases");
        Path file = root.path("targets-file");
        List<Target> targets = new ArrayList<>(reader.read(root.section("targets"), false));
        YamlSection prometheus = root.section("prometheus");
        for (String name : prometheus.keys()) {
            if (targets.stream().anyMatch(target -> target.name().equals(name))) {
                throw prometheus.error(name, "a target has this name too; give this source another");
            }
            targets.add(new Target(name, List.of(PrometheusSource.read(prometheus.section(name)))));
        }
        return new CollectorSettings(
                collector.text("name", "collector-" + shard),
                interval,
                shard,
                shards,
                targets,
                file == null ? null : new TargetsFile(file, reader),
                aliases.keys().stream().collect(Collectors.toMap(alias -> alias, aliases::text)));
    }

    /** Whether there is anything to collect from, now or later. */
    public boolean hasTargets() {
        return !targets.isEmpty() || targetsFile != null;
    }

    /** The target of a name, in the config or in the targets file. */
    public Target target(String wanted) {
        List<Target> all = Stream.concat(
                        targets.stream(), targetsFile == null ? Stream.empty() : targetsFile.read().stream())
                .toList();
        return all.stream()
                .filter(target -> target.name().equals(wanted))
                .findFirst()
                .orElseThrow(() -> new BadInputException("the config has no target " + Text.quote(wanted)
                        + Nearest.hint(wanted, all.stream().map(Target::name).toList(), 2)));
    }

    /** Whether a target falls to this shard. It depends on the name alone, so no target moves when another is added. */
    boolean owns(Target target) {
        CRC32C hash = new CRC32C();
        hash.update(target.name().getBytes(UTF_8));
        return hash.getValue() % shards == shard;
    }
}
