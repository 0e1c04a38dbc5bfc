package io.fabrictwin.schemas.fabric;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an operator knows of a fabric and its counters cannot tell. A figure that is not given widens the twin's bands.
 *
 * @param baseLatencyNs the latency of an idle path between leaves; within a leaf it is a little less
 * @param pauseThresholdBytes what an ingress port holds before it pauses its sender
 * @param plan the intended cabling; empty where there is none
 * @param changed the settings that the config gives
 */
public record FabricSettings(
        Transport transport,
        @Nullable Long baseLatencyNs,
        @Nullable Long pauseThresholdBytes,
        List<PlannedCable> plan,
        Map<Setting, Double> changed) {

    public static final FabricSettings DEFAULT = new FabricSettings(Transport.SCHEDULED, null, null, List.of());

    public FabricSettings {
        plan = List.copyOf(plan);
        changed = Map.copyOf(changed);
    }

    public FabricSettings(
            Transport transport,
            @Nullable Long baseLatencyNs,
            @Nullable Long pauseThresholdBytes,
            List<PlannedCable> plan) {
        this(transport, baseLatencyNs, pauseThresholdBytes, plan, Map.of());
    }

    public double of(Setting setting) {
        Double given = changed.get(setting);
        return given == null ? setting.usual() : given;
    }

    /** These settings, with whatever they leave at its default taken from those that a recording carries. */
    public FabricSettings over(@Nullable FabricSettings carried) {
        return carried == null
                ? this
                : new FabricSettings(
                        transport != DEFAULT.transport ? transport : carried.transport,
                        baseLatencyNs != null ? baseLatencyNs : carried.baseLatencyNs,
                        pauseThresholdBytes != null ? pauseThresholdBytes : carried.pauseThresholdBytes,
                        plan,
                        Stream.of(carried.changed, changed)
                                .flatMap(each -> each.entrySet().stream())
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey, Map.Entry::getValue, (theirs, own) -> own)));
    }
}
