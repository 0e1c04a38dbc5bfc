package io.fabrictwin.app.jobs;

import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Whether the network slowed a job. A yes needs an incident that harmed it; a no needs nearly all of its data. */
public record JobVerdict(Answer answer, String reason) {
    static final double ENOUGH_COVERAGE = 0.95;

    /** From the weakest claim against the network to the strongest. */
    public enum Answer {
        NO,
        CANNOT_TELL,
        YES
    }

    /**
     * How much of an allocation was seen.
     *
     * @param share of its ports' time
     * @param leastShare of the time of its least seen port
     * @param linksSeen whether the fabric's links were reported at all
     */
    record Coverage(double share, double leastShare, List<String> unmappedHosts, boolean linksSeen) {}

    /** Takes the incidents that touch the allocation. */
    static JobVerdict of(Set<String> ports, long startNs, List<Incident> incidents, Coverage coverage) {
        Optional<Incident> harm =
                first(incidents, incident -> harmed(incident, ports) && !mayBeOver(incident, ports, startNs));
        if (harm.isPresent()) {
            return new JobVerdict(Answer.YES, describe(harm.get()));
        }
        if (!coverage.unmappedHosts().isEmpty()) {
            return new JobVerdict(
                    Answer.CANNOT_TELL,
                    "the host map gives no port for "
                            + Format.count(coverage.unmappedHosts().size(), "host") + " of it, such as "
                            + coverage.unmappedHosts().get(0));
        }
        if (coverage.leastShare() < ENOUGH_COVERAGE) {
            return new JobVerdict(
                    Answer.CANNOT_TELL,
                    "counters cover " + Format.percent(coverage.share()) + " of its ports' time, and "
                            + Format.percent(coverage.leastShare()) + " on the least seen; a no needs "
                            + Format.percent(ENOUGH_COVERAGE) + " on each");
        }
        if (!coverage.linksSeen()) {
            return new JobVerdict(Answer.CANNOT_TELL, "its ports were seen, but no fabric link was reported");
        }
        return first(incidents, incident -> isUndecided(incident) || harmed(incident, ports))
                .map(incident -> new JobVerdict(
                        Answer.CANNOT_TELL, "its traffic may have been touched by " + describe(incident)))
                .orElseGet(() -> new JobVerdict(Answer.NO, acquittal(incidents)));
    }

    private static boolean harmed(Incident incident, Set<String> ports) {
        boolean ownPort = ports.contains(incident.getSubject());
        Impact impact = incident.getImpact();
        return switch (incident.getKind()) {
            case TELEMETRY_GAP, REDUNDANCY_LOST, MISCABLED -> false;
            // At one of its own ports this is the job's doing; at another job's, it is a victim.
            case INCAST, SLOW_RECEIVER -> !ownPort && impact.getEffect() == Impact.Effect.SLOWED;
            case LINK_DOWN, LINK_FLAP, LINK_ISOLATED -> ownPort || impact.getEffect() == Impact.Effect.SLOWED;
            case LINK_DEGRADED ->
                impact.getEffect() == Impact.Effect.SLOWED
                        || impact.getCellsLost().getLow() > 0;
            case FABRIC_SHORTAGE, CREDIT_STALL -> true;
            default -> impact.getEffect() == Impact.Effect.SLOWED;
        };
    }

    /**
     * A fault stays marked as having slowed traffic, and a flap stays open, long after the harm. So one from before the job
     * convicts only where it still cuts the job off; if it still slows the job, a shortage is open beside it.
     */
    private static boolean mayBeOver(Incident incident, Set<String> ports, long startNs) {
        return incident.getDetectedNs() < startNs
                && switch (incident.getKind()) {
                    case LINK_FLAP -> true;
                    case LINK_DOWN, LINK_ISOLATED, DEVICE_DOWN ->
                        ports.stream()
                                .noneMatch(port -> port.equals(incident.getSubject())
                                        || port.startsWith(incident.getSubject() + "|")
                                        || port.startsWith(incident.getSubject() + "/"));
                    default -> false;
                };
    }

    private static boolean isUndecided(Incident incident) {
        return switch (incident.getKind()) {
            case LINK_DOWN, LINK_FLAP, LINK_ISOLATED, LINK_DEGRADED, DEVICE_DOWN ->
                incident.getImpact().getEffect() == Impact.Effect.UNKNOWN;
            default -> false;
        };
    }

    private static String acquittal(List<Incident> incidents) {
        return first(incidents, incident -> incident.getKind() == IncidentKind.SLOW_RECEIVER)
                .map(incident -> "look at the host behind " + describe(incident))
                .or(() -> first(incidents, incident -> incident.getKind() == IncidentKind.INCAST)
                        .map(incident -> "its queues came from its own traffic, " + describe(incident)))
                .orElse(
                        incidents.isEmpty()
                                ? "no incident touched its ports"
                                : Format.count(incidents.size(), "incident")
                                        + " touched it without slowing its traffic");
    }

    private static Optional<Incident> first(List<Incident> incidents, Predicate<Incident> test) {
        return incidents.stream().filter(test).findFirst();
    }

    private static String describe(Incident incident) {
        return Json.label(incident.getKind()) + " from " + Format.time(incident.getStartNs()) + ": "
                + incident.getSummary();
    }
}
