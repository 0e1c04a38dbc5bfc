package io.fabrictwin.benchmarks.faults;

import static io.fabrictwin.benchmarks.faults.RandomFabric.SECOND;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.schemas.catalogue.Kind;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * How a case's telemetry reaches the twin: as a vendor's gNMI, through that vendor's profile.
 *
 * @param intervalNs the collector's sample interval
 * @param plain whether every path is sampled at just that interval, as gnmic and Telegraf do
 */
record Voicing(Dialect dialect, long intervalNs, boolean plain) {
    private static final List<Long> INTERVALS_S = List.of(1L, 2L, 5L, 10L, 10L, 15L, 30L);
    private static final long SONIC_COUNTERS_NS = 10 * SECOND;
    private static final long SONIC_STATUS_NS = 30 * SECOND;

    static Voicing draw(Dialect dialect, RandomGenerator random) {
        return new Voicing(dialect, new RandomFabric(random).oneOf(INTERVALS_S) * SECOND, random.nextInt(3) == 0);
    }

    /** The time in which a counter has news. */
    long periodNs() {
        return Math.max(intervalNs, dialect == Dialect.SONIC ? SONIC_COUNTERS_NS : 0);
    }

    /** How long the box itself may take to notice a link's state. */
    long statusLagNs() {
        return dialect == Dialect.SONIC ? SONIC_STATUS_NS : 0;
    }

    /** The vendor's name for a device's port or link, given its place among them. */
    String name(Kind kind, int place) {
        if (dialect == Dialect.SONIC) {
            return kind == Kind.LINK ? "PORT" + place : "Ethernet" + 4 * place;
        }
        return kind == Kind.LINK ? Integer.toString(place) : "Ethernet" + (place + 1) + "/1";
    }

    /** The dialect decides what is left out and what is stale. */
    TelemetryQuality telemetry(long clockSkewNs) {
        return new TelemetryQuality(periodNs(), TelemetryQuality.Tier.FULL, false, SECOND / 5, clockSkewNs, 0, 0);
    }
}
