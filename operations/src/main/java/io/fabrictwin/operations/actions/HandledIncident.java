package io.fabrictwin.operations.actions;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.operations.handling.Handling;
import io.fabrictwin.operations.handling.Handlings;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.operations.jobs.ExposedIncident;
import io.fabrictwin.operations.jobs.Exposure;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.List;

/** An incident with the jobs that it touches, and what people have done about it. In JSON they are one object. */
public record HandledIncident(
        @JsonUnwrapped ExposedIncident exposed,
        @JsonUnwrapped Handling handling) {
    public Incident incident() {
        return exposed.incident();
    }

    /** Whether it has neither ended nor been closed. */
    @JsonIgnore
    public boolean isOpen() {
        return !incident().hasEndNs() && handling.closed() == null;
    }

    /** As things stand now. */
    public static List<HandledIncident> list(Store store, Scope scope, List<Incident> incidents) {
        return incidents.isEmpty()
                ? List.of()
                : list(store, scope, HostPorts.read(store.jobs(scope).hosts()), incidents);
    }

    public static List<HandledIncident> list(Store store, Scope scope, HostPorts hosts, List<Incident> incidents) {
        Handlings handlings = Handlings.read(store.run(scope).incidentLog(), incidents, TimeRange.ALL.toNs());
        return Exposure.list(store.jobs(scope), hosts, incidents).stream()
                .map(exposed -> new HandledIncident(exposed, handlings.of(exposed.incident())))
                .toList();
    }
}
