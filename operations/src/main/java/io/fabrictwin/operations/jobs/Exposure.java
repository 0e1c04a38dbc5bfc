package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.formats.hosts.HostList;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which jobs an incident touches, and which hosts new jobs should avoid while it is open. */
public final class Exposure {
    private final List<Allocation> allocations;
    private final Map<String, String> hostByPort;

    Exposure(List<Allocation> allocations, Map<String, String> hostByPort) {
        this.allocations = allocations;
        this.hostByPort = hostByPort;
    }

    public static List<ExposedIncident> list(JobTable jobs, List<Incident> incidents) {
        return incidents.isEmpty() ? List.of() : list(jobs, HostPorts.read(jobs.hosts()), incidents);
    }

    public static List<ExposedIncident> list(JobTable jobs, HostPorts hosts, List<Incident> incidents) {
        if (incidents.isEmpty()) {
            return List.of();
        }
        long fromNs = incidents.stream().mapToLong(Incident::getStartNs).min().orElseThrow();
        long toNs = incidents.stream()
                .mapToLong(incident -> incident.hasEndNs() ? incident.getEndNs() : Long.MAX_VALUE)
                .max()
                .orElseThrow();
        Exposure exposure = new Exposure(jobs.during(new TimeRange(fromNs, toNs)), hosts.hostByPort());
        return incidents.stream().map(exposure::of).toList();
    }

    ExposedIncident of(Incident incident) {
        Reach reach = new Reach(incident);
        List<String> jobs = allocations.stream()
                .filter(reach::touches)
                .map(Allocation::job)
                .distinct()
                .toList();
        return new ExposedIncident(
                incident, jobs, incident.hasEndNs() ? "" : HostList.compress(hostsToAvoid(incident, reach)));
    }

    /** None where the fabric absorbed the fault, or where it touches every host alike and there is nowhere to move to. */
    private Set<String> hostsToAvoid(Incident incident, Reach reach) {
        String own = hostByPort.get(incident.getSubject());
        boolean harms = switch (incident.getKind()) {
            case TELEMETRY_GAP, INCAST, MISCABLED, OPTIC_DEGRADED -> false;
            case LINK_DEGRADED, LINK_FLAP, REDUNDANCY_LOST -> true;
            default -> own != null || incident.getImpact().getEffect() != Impact.Effect.ABSORBED;
        };
        if (!harms || own != null) {
            return harms && own != null ? Set.of(own) : Set.of();
        }
        Set<String> hosts = new HashSet<>();
        hostByPort.forEach((port, host) -> {
            if (reach.includes(port)) {
                hosts.add(host);
            }
        });
        return hosts.containsAll(hostByPort.values()) ? Set.of() : hosts;
    }
}
