package io.fabrictwin.benchmarks.faults;

import static io.fabrictwin.benchmarks.faults.RandomFabric.SECOND;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * How a case's telemetry reaches the twin: as a vendor's gNMI, through that vendor's profile.
 *
 * @param intervalNs the collector's sample interval
 * @param plain whether every path is sampled at just that interval, as gnmic and Telegraf do
 */
public record VendorDialect(Dialect dialect, long intervalNs, boolean plain) {
    private static final List<Long> INTERVALS_S = List.of(1L, 2L, 5L, 10L, 10L, 15L, 30L);
    private static final long SONIC_STATUS_NS = 30 * SECOND;

    static VendorDialect draw(Dialect dialect, RandomGenerator random) {
        return new VendorDialect(dialect, new RandomFabric(random).oneOf(INTERVALS_S) * SECOND, random.nextInt(3) == 0);
    }

    /** The time in which the slowest counter has news. */
    long periodNs() {
        long slowestS = switch (dialect) {
            case SONIC -> 10;
            case EOS -> 2;
            case IOSXR -> 30;
            case FBOSS -> 60;
            case NATIVE, SRLINUX -> 0;
        };
        return Math.max(intervalNs, slowestS * SECOND);
    }

    /** How long the box itself may take to notice a link's state. */
    long statusLagNs() {
        return dialect == Dialect.SONIC ? SONIC_STATUS_NS : 0;
    }

    /** The dialect decides what is left out and what is stale. */
    public TelemetryQuality telemetry(long clockSkewNs) {
        return new TelemetryQuality(periodNs(), TelemetryQuality.Tier.FULL, false, SECOND / 5, clockSkewNs, 0, 0);
    }
}
