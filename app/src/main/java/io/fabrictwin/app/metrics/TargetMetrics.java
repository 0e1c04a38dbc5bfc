package io.fabrictwin.app.metrics;

import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.Meter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How many of a collector's targets are in each state. No series names a device, so their number stays fixed. */
public final class TargetMetrics {
    private static final AttributeKey<String> STATE = AttributeKey.stringKey("state");
    private static final List<TargetStatus.State> STATES =
            List.of(TargetStatus.State.DISCONNECTED, TargetStatus.State.CONNECTED, TargetStatus.State.SYNCED);

    private record Session(String device, String protocol) {}

    private final Map<Session, TargetStatus.State> states = new ConcurrentHashMap<>();

    /** Looks at a record on its way out, and returns it. Thread-safe. */
    public Telemetry note(Telemetry telemetry) {
        if (telemetry instanceof TargetStatus status) {
            Session session = new Session(status.device(), status.protocol());
            if (status.state() == TargetStatus.State.REMOVED) {
                states.remove(session);
            } else {
                states.put(session, status.state());
            }
        }
        return telemetry;
    }

    public void register(Meter meter) {
        meter.gaugeBuilder("fabric_twin.collector.targets")
                .setDescription("Sessions with targets, by state")
                .ofLongs()
                .buildWithCallback(gauge -> STATES.forEach(state -> gauge.record(
                        states.values().stream().filter(state::equals).count(),
                        Attributes.of(STATE, Json.label(state)))));
    }
}
