package io.fabrictwin.collectors.fboss;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.collectors.importers.BadMessage;
import io.fabrictwin.collectors.importers.Documents;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The structs in what {@code fboss2} printed of one box at one time. Each is known by its fields and not by its place, so that any
 * FSDB path above it will do.
 */
final class AgentSample {
    /** These hold structs with a port's fields, which are no ports. */
    private static final Set<String> NOT_PORTS = Set.of("hwTrunkStats", "hwRouterInterfaceStats", "cpuPortStatsMap");

    private final Map<Struct, Map<String, JsonNode>> structs = new EnumMap<>(Struct.class);

    /** A Thrift struct. */
    enum Struct {
        PORT_STATS("portName_", "inBytes_", "outBytes_"),
        SYSTEM_PORT_STATS("portName_", "queueOutBytes_", "queueWatermarkBytes_"),
        PORT_STATE("portName", "portOperState"),
        FABRIC_ENTRY("localPort", "remoteSwitchName"),
        SETTINGS("", "switchIdToSwitchInfo"),
        CHIP_DROPS("", "globalReachabilityDrops", "packetIntegrityDrops"),
        PHY_STATS("", "linkFlapCount");

        private final String nameField;

        @SuppressWarnings("ImmutableEnumChecker") // List.of
        private final List<String> marks;

        Struct(String nameField, String... marks) {
            this.nameField = nameField;
            this.marks = List.of(marks);
        }
    }

    /** Reads the next document. Returns null at the end. After a bad one, the next can be read. */
    static @Nullable AgentSample read(Documents documents) throws IOException, BadMessage {
        JsonNode json = documents.nextJson();
        if (json == null) {
            return null;
        }
        AgentSample sample = new AgentSample();
        sample.collect(json, "", "");
        // A box without neighbours has an empty list.
        if (sample.isEmpty() && json.findValue("fabricEntries") == null) {
            throw new BadMessage(
                    "JSON with none of the agent's ports, system ports or settings: " + Text.quote(json.toString()));
        }
        return sample;
    }

    /** Whether it is about one of the lines with FSDB's times, which {@code fboss2} writes to its standard error. */
    static boolean isFsdbTime(String problem) {
        return Stream.of("confirmed", "published", "served").anyMatch(word -> problem.contains("Last " + word + " at"));
    }

    /** By name. A system port's is {@code chip|switch:port}, since each chip has VOQs for it. */
    Map<String, JsonNode> all(Struct struct) {
        return structs.getOrDefault(struct, Map.of());
    }

    boolean isEmpty() {
        return structs.isEmpty();
    }

    /** Whether the other tells of something again, and so belongs to the next sample. */
    boolean overlaps(AgentSample other) {
        return other.structs.entrySet().stream()
                .anyMatch(each -> each.getValue().keySet().stream().anyMatch(all(each.getKey())::containsKey));
    }

    int size() {
        return structs.values().stream().mapToInt(Map::size).sum();
    }

    void add(AgentSample other) {
        other.structs.forEach((struct, byName) -> own(struct).putAll(byName));
    }

    /** Empty where the box's settings are not in it. */
    String hostname() {
        return all(Struct.SETTINGS).values().stream()
                .map(settings -> settings.path("hostname").asText(""))
                .findFirst()
                .orElse("");
    }

    /** The time of the agent's latest pass over its counters, or 0. */
    long stampNs() {
        return Stream.of(Struct.PORT_STATS, Struct.SYSTEM_PORT_STATS)
                .flatMap(struct -> all(struct).values().stream())
                .mapToLong(AgentSample::stampNs)
                .max()
                .orElse(0);
    }

    static long stampNs(JsonNode stats) {
        long stampNs = TimeUnit.SECONDS.toNanos(stats.path("timestamp_").asLong(0));
        return stampNs < 0 || stampNs > StampedFrames.MAX_STAMP_NS ? 0 : stampNs;
    }

    private void collect(JsonNode node, String key, String parentKey) {
        for (Struct struct : Struct.values()) {
            if (struct.marks.stream().anyMatch(node::has)) {
                String given = node.path(struct.nameField).asText("");
                String name = given.isEmpty() ? key : given;
                own(struct).put(struct == Struct.SYSTEM_PORT_STATS ? parentKey + "|" + name : name, node);
                return;
            }
        }
        if (node.isArray()) {
            node.forEach(item -> collect(item, "", key));
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            // The flat map repeats the first chip's.
            boolean repeats = member.getKey().equals("sysPortStats")
                    && !node.path("sysPortStatsMap").isEmpty();
            if (member.getValue().isContainerNode() && !repeats && !NOT_PORTS.contains(member.getKey())) {
                collect(member.getValue(), member.getKey(), key);
            }
        }
    }

    private Map<String, JsonNode> own(Struct struct) {
        return structs.computeIfAbsent(struct, unused -> new LinkedHashMap<>());
    }
}
