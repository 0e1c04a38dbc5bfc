package io.fabrictwin.twin.incidents;

import static io.fabrictwin.schemas.wire.results.IncidentKind.DEVICE_DOWN;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.IncidentOrBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Explains one window's new incidents by the fewest causes. */
final class Causes {
    private final Observation now;
    /** The keys of those that a new incident may join or replace, oldest first. */
    private final List<String> candidates = new ArrayList<>();

    private final Map<String, Incident> byLinkEnd = new HashMap<>();

    Causes(Observation now) {
        this.now = now;
        now.open.all().entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> entry.getValue().getDetectedNs()))
                .forEach(entry -> note(entry.getKey(), entry.getValue()));
    }

    /** Opens the incident: in the place of one that was its first sign, as part of another's fault, or by itself. */
    void open(String key, Incident.Builder draft) {
        Optional<String> earlier = last((other, incident) ->
                        other.startsWith(OpenIncidents.INHERITED) && isSameFault(incident, draft))
                .or(() -> last((other, incident) -> wasFirstSign(incident, draft)));
        earlier.ifPresent(other -> now.open.handOver(other, key));
        Incident old = now.open.get(key);
        // One that has been told of keeps its alert.
        if (old == null || old.getSeverity() == Incident.Severity.PENDING) {
            Optional.ofNullable(IncidentType.of(draft.getKind()).isOfLink() ? byLinkEnd.get(draft.getSubject()) : null)
                    .or(() -> last((other, incident) -> follows(draft, incident))
                            .or(() -> last((other, incident) -> cameTogether(draft, incident)))
                            .map(now.open::get))
                    .map(cause -> cause.getCause().isEmpty() ? cause.getId() : cause.getCause())
                    .filter(cause -> old == null || !cause.equals(old.getId()))
                    .ifPresent(draft::setCause);
        }
        note(key, now.open.put(key, draft));
    }

    /** Whether a fault explains why traffic stopped, was paused or was dropped, from an instant on. */
    static boolean explains(IncidentOrBuilder fault, IncidentKind symptom, long sinceNs, Observation now) {
        long foundNs = fault.getDetectedNs() == 0 || fault.getKind() == IncidentKind.LINK_FLAP
                ? now.nowNs
                : fault.getDetectedNs();
        boolean then = sinceNs >= fault.getStartNs() - now.togetherNs && sinceNs <= foundNs + now.togetherNs;
        boolean slows = OpenIncidents.isSlowed(fault);
        return switch (fault.getKind()) {
            case CREDIT_STALL -> true;
            case SLOW_RECEIVER ->
                then
                        || symptom != IncidentKind.TRAFFIC_STOPPED
                        || Optional.ofNullable(Endpoint.parse(fault.getSubject()))
                                .map(now.fabric::link)
                                .filter(port -> port.traffic().isIdle())
                                .isPresent();
            case DEVICE_DOWN, HOST_DOWN, LINK_DOWN, LINK_FLAP, LINK_ISOLATED, TELEMETRY_GAP ->
                symptom == IncidentKind.BACKPRESSURE
                        ? slows && fault.getImpact().getPortsCount() == 0
                        : then
                                && (slows
                                        || (symptom == IncidentKind.PACKET_LOSS
                                                && fault.getImpact().getCapacityLostBps() > 0));
            case LINK_DEGRADED ->
                symptom == IncidentKind.PACKET_LOSS
                        && fault.getImpact().getCellsLost().getLow() > 0;
            case INCAST, FABRIC_SHORTAGE -> symptom == IncidentKind.BACKPRESSURE;
            case TRAFFIC_STOPPED -> symptom != IncidentKind.TRAFFIC_STOPPED && slows;
            default -> false;
        };
    }

    static String device(String subject) {
        return subject.split("\\|", 2)[0];
    }

    private boolean wasFirstSign(Incident old, Incident.Builder draft) {
        if (Math.abs(draft.getStartNs() - old.getStartNs()) > now.togetherNs
                || !IncidentType.of(old.getKind()).isSymptom()) {
            return false;
        }
        return old.getKind() == IncidentKind.TELEMETRY_GAP
                ? draft.getKind() == IncidentKind.DEVICE_DOWN
                        && DeviceSymptoms.boxOf(old.getSubject()).equals(DeviceSymptoms.boxOf(draft.getSubject()))
                : explains(draft, old.getKind(), old.getStartNs(), now);
    }

    /** Lost capacity leaves too little to spare or to use, and pauses senders. Deep queues overflow. */
    private boolean follows(Incident.Builder draft, Incident cause) {
        return switch (draft.getKind()) {
            case REDUNDANCY_LOST, FABRIC_SHORTAGE -> takesCapacity(cause, draft.getSubject());
            case BACKPRESSURE ->
                cause.getImpact().getCapacityLostBps() > 0
                        && Math.abs(draft.getStartNs() - cause.getStartNs()) <= now.togetherNs;
            case PACKET_LOSS ->
                cause.getKind() == IncidentKind.INCAST || cause.getKind() == IncidentKind.FABRIC_SHORTAGE;
            default -> false;
        };
    }

    static boolean takesCapacity(IncidentOrBuilder fault, String leaf) {
        return fault.getImpact().getCapacityLostBps() > 0
                && fault.getKind() != IncidentKind.REDUNDANCY_LOST
                && fault.getImpact().getLeavesList().contains(leaf);
    }

    /** Like things that begin at once have one cause, even an unknown one. Two boxes or optics are two, and so are cables that share none. */
    private boolean cameTogether(Incident.Builder draft, Incident other) {
        if (draft.getKind() != other.getKind()
                || draft.getKind() == IncidentKind.DEVICE_DOWN
                || draft.getKind() == IncidentKind.OPTIC_DEGRADED
                || Math.abs(draft.getStartNs() - other.getStartNs()) > now.togetherNs) {
            return false;
        }
        return (draft.getPeer().isEmpty() || other.getPeer().isEmpty())
                ? draft.getImpact().getPortsList().isEmpty()
                        == other.getImpact().getPortsList().isEmpty()
                : device(draft.getSubject()).equals(device(other.getSubject()))
                        || device(draft.getPeer()).equals(device(other.getPeer()));
    }

    private static boolean isSameFault(Incident old, Incident.Builder draft) {
        boolean sameKind = old.getKind() == draft.getKind()
                || (old.getKind() == IncidentKind.LINK_FLAP && draft.getKind() == IncidentKind.LINK_DOWN);
        return sameKind
                && (old.getSubject().equals(draft.getSubject()) || old.getPeer().equals(draft.getSubject()));
    }

    private void note(String key, Incident incident) {
        if (incident.getCause().isEmpty()
                || incident.getImpact().getCapacityLostBps() > 0
                || key.startsWith(OpenIncidents.INHERITED)) {
            candidates.add(key);
        }
        if (IncidentType.of(incident.getKind()).isOfLink()) {
            byLinkEnd.put(incident.getSubject(), incident);
            byLinkEnd.put(incident.getPeer(), incident);
            incident.getChildrenList().forEach(lane -> byLinkEnd.put(lane, incident));
        }
    }

    private Optional<String> last(BiPredicate<String, Incident> test) {
        for (int i = candidates.size() - 1; i >= 0; i--) {
            Incident incident = now.open.get(candidates.get(i));
            if (incident != null && test.test(candidates.get(i), incident)) {
                return Optional.of(candidates.get(i));
            }
        }
        return Optional.empty();
    }
}
