package io.fabrictwin.schemas.fabric;

import io.fabrictwin.schemas.input.YamlSection;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operator knows of a fabric and its counters cannot tell. A figure that is not given widens the twin's bands.
 *
 * @param baseLatencyNs the latency of an idle path between leaves; within a leaf it is a little less
 * @param pauseThresholdBytes what an ingress port holds before it pauses its sender
 * @param plan the intended cabling; empty where there is none
 */
public record FabricSettings(
        Transport transport,
        @Nullable Long baseLatencyNs,
        @Nullable Long pauseThresholdBytes,
        List<Cable> plan) {

    public static final FabricSettings DEFAULT = new FabricSettings(Transport.SCHEDULED, null, null, List.of());

    public FabricSettings {
        plan = List.copyOf(plan);
    }

    /** Reads the keys {@code transport}, {@code hardware} and {@code cabling-plan} of a config file. */
    public static FabricSettings read(YamlSection root) {
        YamlSection hardware = root.section("hardware");
        Path plan = root.path("cabling-plan");
        return new FabricSettings(
                root.choice("transport", Transport.SCHEDULED),
                hardware.has("base-latency-ns") ? hardware.integer("base-latency-ns", 0, 1, 1_000_000_000L) : null,
                hardware.has("pause-threshold-bytes")
                        ? hardware.integer("pause-threshold-bytes", 0, 1, 1L << 40)
                        : null,
                plan == null ? List.of() : CablingPlan.read(plan));
    }

    /** These settings, with whatever they leave at its default taken from those that a recording carries. */
    public FabricSettings over(@Nullable FabricSettings carried) {
        return carried == null
                ? this
                : new FabricSettings(
                        transport != DEFAULT.transport ? transport : carried.transport,
                        baseLatencyNs != null ? baseLatencyNs : carried.baseLatencyNs,
                        pauseThresholdBytes != null ? pauseThresholdBytes : carried.pauseThresholdBytes,
                        plan);
    }
}
