package io.fabrictwin.operations.jobs;

import static io.fabrictwin.schemas.wire.results.IncidentKind.DEVICE_DOWN;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_DEGRADED;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_DOWN;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_FLAP;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_ISOLATED;

import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of the incidents that touch a job could have slowed it, and whose fault each is. */
final class IncidentFindings {
    /** How late a box may tell of a fault, as SONiC does of its links. */
    private static final long REPORT_LAG_NS = 45_000_000_000L;

    /** What the job's own measurements say of the network's part in a slowdown. */
    enum Signs {
        /** The time was lost outside its collectives. */
        AGAINST,
        NONE,
        /** Leaves paused its senders, or every rank's collectives took longer, and no host or port of its own explains that. */
        FOR
    }

    /** What was measured, where it slowed down. */
    record Measured(Throughput.Stretch stretch, Signs signs, boolean rdmaErrors) {}

    private final Allocation job;
    private final JobHosts hosts;
    private final Throughput throughput;
    private final @Nullable Measured measured;
    private final List<Incident> incidents;

    IncidentFindings(
            Allocation job,
            JobHosts hosts,
            Throughput throughput,
            @Nullable Measured measured,
            List<Incident> incidents) {
        this.job = job;
        this.hosts = hosts;
        this.throughput = throughput;
        this.measured = measured;
        this.incidents = incidents;
    }

    List<Finding> findings() {
        return incidents.stream()
                .map(this::judge)
                .filter(finding -> finding.weight() > 0)
                .toList();
    }

    private Finding judge(Incident incident) {
        String subject = incident.getSubject();
        boolean ownPort = hosts.owns(subject);
        boolean slowed = IncidentType.everSlowed(incident);
        boolean lostCells = incident.getImpact().getCellsLost().getLow() > 0;
        return switch (incident.getKind()) {
            case HOST_DOWN -> host(subject, hosts.portsOf(subject).isEmpty() ? 0 : Finding.DIRECT, incident);
            case SLOW_RECEIVER ->
                ownPort
                        ? host(hosts.hostOn(subject), Finding.DIRECT, incident)
                        : network(slowed ? indirect() : 0, incident);
            case INCAST ->
                ownPort
                        ? finding(subject, Cause.JOB, Finding.INDIRECT, incident, "its own traffic did this: ")
                        : network(slowed ? indirect() : 0, incident);
            case LINK_DOWN, LINK_FLAP ->
                !ownPort
                        ? network(lostCapacity(incident), incident)
                        : fellWithAllRails(incident)
                                ? finding(
                                        hosts.hostOn(subject),
                                        Cause.HOST,
                                        Finding.DIRECT,
                                        incident,
                                        "all its rails went down together: ")
                                : network(Finding.DIRECT, incident);
            case DEVICE_DOWN ->
                network(
                        hosts.leaves().stream().anyMatch(leaf -> leaf.equals(subject) || leaf.startsWith(subject + "/"))
                                ? Finding.DIRECT
                                : lostCapacity(incident),
                        incident);
            case LINK_ISOLATED -> network(lostCapacity(incident), incident);
            case LINK_DEGRADED ->
                network(
                        !slowed && !lostCells
                                ? 0
                                : measured == null || measured.rdmaErrors ? indirect() : Finding.DOUBTFUL,
                        incident);
            case CREDIT_STALL -> network(Finding.DIRECT, incident);
            case PACKET_LOSS -> network(indirect(), incident);
            // These follow from another fault where one is known, which then outranks them.
            case FABRIC_SHORTAGE ->
                network(Math.min(indirect(), signs() == Signs.FOR ? Finding.INDIRECT : Finding.POSSIBLE), incident);
            case TRAFFIC_STOPPED -> network(slowed ? Finding.POSSIBLE : 0, incident);
            case BACKPRESSURE -> network(slowed ? Finding.DOUBTFUL : 0, incident);
            default -> network(0, incident);
        };
    }

    /** Lost links slow a job only if the fabric then holds its traffic back, and they stop it only if none is left. */
    private double lostCapacity(Incident incident) {
        boolean slowed = IncidentType.everSlowed(incident);
        if (signs() == Signs.NONE
                || (measured != null && measured.stretch.slowdown().isStop())) {
            boolean undecided = incident.getImpact().getEffect() == Impact.Effect.UNKNOWN;
            return slowed ? (measured == null ? Finding.INDIRECT : Finding.DOUBTFUL) : undecided ? Finding.DOUBTFUL : 0;
        }
        return signs() == Signs.AGAINST ? 0 : slowed ? Finding.DIRECT : Finding.POSSIBLE;
    }

    private double indirect() {
        return signs() == Signs.AGAINST ? 0 : Finding.INDIRECT;
    }

    private Signs signs() {
        return measured == null ? Signs.NONE : measured.signs;
    }

    /** Cables do not fail at once. The twin says so itself only where it knows the port's host. */
    private boolean fellWithAllRails(Incident fall) {
        List<String> rails = hosts.portsOf(hosts.hostOn(fall.getSubject()));
        return rails.size() > 1
                && rails.stream()
                        .allMatch(rail -> incidents.stream()
                                .anyMatch(other -> other.getSubject().equals(rail)
                                        && (other.getKind() == IncidentKind.LINK_DOWN
                                                || other.getKind() == IncidentKind.LINK_FLAP)
                                        && Math.abs(other.getStartNs() - fall.getStartNs()) <= REPORT_LAG_NS));
    }

    private Finding host(String host, double weight, Incident incident) {
        return finding(host, Cause.HOST, weight, incident, "");
    }

    private Finding network(double weight, Incident incident) {
        return finding(incident.getSubject(), Cause.NETWORK, weight, incident, "");
    }

    private Finding finding(String suspect, Cause cause, double weight, Incident incident, String preface) {
        List<String> ports = hosts.owns(incident.getSubject())
                ? List.of(incident.getSubject())
                : cause == Cause.HOST ? hosts.portsOf(suspect) : List.of();
        return new Finding(
                suspect,
                cause,
                ports,
                weight * (measured == null ? fitUnmeasured(incident, weight) : fit(incident, measured.stretch)),
                preface + incident.getSummary() + ", from " + Format.time(incident.getStartNs()));
    }

    /** With no slowdown to explain, it counts unless the job was seen to keep its speed. */
    private double fitUnmeasured(Incident incident, double weight) {
        if (throughput.keptSpeed(new TimeRange(incident.getStartNs(), endNs(incident)))) {
            return 0;
        }
        // A flap stays open long after its last fall, and another fault may have done its harm before the job.
        boolean mayBeOver = incident.getDetectedNs() < job.startNs()
                && (incident.getKind() == IncidentKind.LINK_FLAP || weight < Finding.DIRECT);
        return mayBeOver
                        && incident.getKind() != IncidentKind.FABRIC_SHORTAGE
                        && incident.getKind() != IncidentKind.INCAST
                ? Finding.DOUBTFUL
                : 1;
    }

    /** The share of the slowdown that it covers, less for each of its ends that lies away from the slowdown's. */
    private static double fit(Incident incident, Throughput.Stretch stretch) {
        TimeRange slow = stretch.slow();
        double slackNs = 2.0 * stretch.stepNs() + REPORT_LAG_NS;
        double startNs = (double) incident.getStartNs();
        double endNs = (double) endNs(incident);
        double cover = (Math.min(endNs + stretch.stepNs(), (double) slow.toNs())
                        - Math.max(startNs - stretch.stepNs(), (double) slow.fromNs()))
                / (slow.toNs() - slow.fromNs());
        // A fault that is told of late still covers the slowdown.
        cover = startNs > slow.fromNs()
                        && startNs - slow.fromNs() < slackNs
                        && endNs >= slow.toNs() - slackNs
                        && cover > 0
                ? Math.max(cover, Finding.INDIRECT)
                : cover;
        double early = incident.getKind() == IncidentKind.LINK_FLAP ? 0 : Math.abs(startNs - slow.fromNs()) / slackNs;
        double late = stretch.slowdown().until() == null || incident.getKind() == IncidentKind.LINK_FLAP
                ? 0
                : Math.abs(endNs - slow.toNs()) / slackNs;
        return Math.max(0, cover)
                / (1 + Math.min(2, early * early + 0.1 * early) / 2)
                / (1 + Math.min(1, late * late + 0.1 * late) / 4);
    }

    private static long endNs(Incident incident) {
        return incident.hasEndNs() ? incident.getEndNs() : TimeRange.ALL.toNs();
    }
}
