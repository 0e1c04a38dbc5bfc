package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.Quantities;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * What a user knows of a box that its profile cannot.
 *
 * @param maxSeries how many paths of the box are kept; values at further ones are counted as bad
 * @param linkSpeedBps the usable speed of its fabric links, or 0 where that is left to the box
 * @param linkSpeedsByPlatform the same by the name of the platform, ahead of the built-in table
 * @param counterRefresh replaces the refresh period of a profile's slow counters, or zero
 * @param latencyBins the upper edge of each bin of a latency histogram, as a bin's name has it, by the box's id for the bin
 */
public record MappingOptions(
        TimestampUnit timestampUnit,
        int maxSeries,
        long linkSpeedBps,
        Map<String, Long> linkSpeedsByPlatform,
        Duration counterRefresh,
        Map<String, String> latencyBins) {
    /** The key of the config, and the table that profiles look bins up in. */
    public static final String LATENCY_BINS = "latency-bins";

    public static final MappingOptions DEFAULT =
            new MappingOptions(TimestampUnit.AUTO, 1_000_000, 0, Map.of(), Duration.ZERO);

    private static final String ENDLESS = "inf";
    private static final Duration SLOW = Duration.ofSeconds(1);

    public MappingOptions(
            TimestampUnit timestampUnit,
            int maxSeries,
            long linkSpeedBps,
            Map<String, Long> linkSpeedsByPlatform,
            Duration counterRefresh) {
        this(timestampUnit, maxSeries, linkSpeedBps, linkSpeedsByPlatform, counterRefresh, Map.of());
    }

    public static MappingOptions read(YamlSection section, MappingOptions defaults) {
        YamlSection platforms = section.section("platform-link-speeds");
        Map<String, Long> byPlatform = new HashMap<>(defaults.linkSpeedsByPlatform());
        platforms.keys().forEach(name -> byPlatform.put(name, platforms.value(name, Quantities::bitsPerSecond)));
        return new MappingOptions(
                section.choice("timestamp-unit", defaults.timestampUnit()),
                (int) section.integer("max-series", defaults.maxSeries(), 1, 100_000_000),
                section.value("link-speed", defaults.linkSpeedBps(), Quantities::bitsPerSecond),
                Map.copyOf(byPlatform),
                section.duration("counter-refresh", defaults.counterRefresh()),
                section.has(LATENCY_BINS) ? latencyBins(section) : defaults.latencyBins());
    }

    /** A histogram without its last bin would hide the slowest packets. */
    private static Map<String, String> latencyBins(YamlSection parent) {
        YamlSection section = parent.section(LATENCY_BINS);
        Map<String, String> edges = new HashMap<>();
        for (String id : section.keys()) {
            String edge = section.value(
                    id,
                    text -> text.equals(ENDLESS)
                            ? text
                            : Long.toString(Quantities.duration(text).toNanos()));
            if (edge.equals("0") || edges.containsValue(edge)) {
                throw section.error(id, "each bin needs an upper edge of its own, above 0");
            }
            edges.put(id, edge);
        }
        if (!edges.isEmpty() && !edges.containsValue(ENDLESS)) {
            throw parent.error(
                    LATENCY_BINS,
                    "give every bin of the box its upper edge, and the last one inf, such as {0: 10us, 1: 100us, 2: inf}");
        }
        return Map.copyOf(edges);
    }

    /** The refresh period of counters that the profile gives this one for. */
    public Duration refresh(Duration inProfile) {
        return inProfile.compareTo(SLOW) > 0 && !counterRefresh.isZero() ? counterRefresh : inProfile;
    }
}
