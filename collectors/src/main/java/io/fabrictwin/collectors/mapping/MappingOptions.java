package io.fabrictwin.collectors.mapping;

import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.input.YamlSection;
import java.time.Duration;

/**
 * What a user knows of a box that its profile cannot.
 *
 * @param maxSeries how many paths of the box are kept; values at further ones are counted as bad
 * @param linkSpeedBps the usable speed of its fabric links, or 0 where that is left to the box
 * @param counterRefresh replaces the refresh period of a profile's slow counters, or zero
 */
public record MappingOptions(TimestampUnit timestampUnit, int maxSeries, long linkSpeedBps, Duration counterRefresh) {
    public static final MappingOptions DEFAULT = new MappingOptions(TimestampUnit.AUTO, 500_000, 0, Duration.ZERO);

    private static final Duration SLOW = Duration.ofSeconds(1);

    public static MappingOptions read(YamlSection section, MappingOptions defaults) {
        return new MappingOptions(
                section.choice("timestamp-unit", defaults.timestampUnit()),
                (int) section.integer("max-series", defaults.maxSeries(), 1, 100_000_000),
                section.value("link-speed", defaults.linkSpeedBps(), Quantities::bitsPerSecond),
                section.duration("counter-refresh", defaults.counterRefresh()));
    }

    /** The refresh period of counters that the profile gives this one for. */
    public Duration refresh(Duration inProfile) {
        return inProfile.compareTo(SLOW) > 0 && !counterRefresh.isZero() ? counterRefresh : inProfile;
    }
}
