package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The host ports that an incident reaches: those that it names, or else all on the leaves that it touches. */
final class Reach {
    private final Incident incident;
    private final Set<String> ports = new HashSet<>();
    private final Set<String> leaves = new HashSet<>();

    Reach(Incident incident) {
        this.incident = incident;
        Impact impact = incident.getImpact();
        ports.add(incident.getSubject());
        ports.addAll(impact.getPortsList());
        ports.addAll(impact.getVictimsList());
        if (impact.getPortsCount() < Math.max(1, impact.getPortCount())) {
            leaves.addAll(impact.getLeavesList());
            leaves.add(device(incident.getSubject()));
            leaves.add(device(incident.getPeer()));
        }
    }

    boolean includes(String port) {
        return ports.contains(port) || leaves.contains(device(port));
    }

    /** A job on a single leaf does not cross the fabric, so only a fault of its own ports or leaf touches it. */
    boolean touches(Allocation job) {
        if (job.startNs() > (incident.hasEndNs() ? incident.getEndNs() : Long.MAX_VALUE)
                || (job.endNs() != null && job.endNs() < incident.getStartNs())) {
            return false;
        }
        List<String> own = job.ports().stream().map(Reach::device).distinct().toList();
        if (own.size() == 1 && !isOfDevice(own.get(0))) {
            return job.ports().stream().anyMatch(ports::contains);
        }
        return job.ports().stream().anyMatch(this::includes);
    }

    private boolean isOfDevice(String leaf) {
        return switch (incident.getKind()) {
            case DEVICE_DOWN, TELEMETRY_GAP ->
                incident.getSubject().equals(leaf) || incident.getChildrenList().contains(leaf);
            default -> false;
        };
    }

    static String device(String part) {
        Endpoint end = Endpoint.parse(part);
        return end == null ? part : end.device();
    }
}
