package io.fabrictwin.schemas.incidents;

import static io.fabrictwin.schemas.wire.results.Incident.Severity.CRITICAL;
import static io.fabrictwin.schemas.wire.results.Incident.Severity.INFO;
import static io.fabrictwin.schemas.wire.results.Incident.Severity.WARNING;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.Incident.Severity;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.IncidentOrBuilder;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one list of incident kinds, causes before their consequences, and otherwise the gravest first. */
public enum IncidentType {
    DEVICE_DOWN(
            CRITICAL,
            CRITICAL,
            "A device is down",
            "Check its power and its console. Keep work off its neighbours until it is back."),
    HOST_DOWN(
            CRITICAL,
            WARNING,
            "A host is down",
            "Look at the host, not the fabric: it has rebooted, crashed or lost power."),
    CREDIT_STALL(
            CRITICAL,
            CRITICAL,
            "A port grants no credits",
            "Move the job off that port, then shut and reopen it. If it comes back, report it to the vendor."),
    LINK_FLAP(CRITICAL, WARNING, "A link is flapping", "Shut it, then clean or replace its cable and optics."),
    LINK_DOWN(CRITICAL, WARNING, "A link is down", "Reseat or replace its cable and optics."),
    LINK_ISOLATED(
            CRITICAL,
            WARNING,
            "A link is isolated for its errors",
            "Clean or replace its cable and optics, then lift the isolation."),
    SLOW_RECEIVER(
            CRITICAL,
            WARNING,
            "A host is slow to receive",
            "Look at that host's NIC, PCIe link and load, or move the job off it."),
    LINK_DEGRADED(CRITICAL, WARNING, "A link is degraded", "Clean or replace its cable and optics before it fails."),
    OPTIC_DEGRADED(
            WARNING,
            WARNING,
            "An optic is degraded",
            "Clean or swap the end that 'fabric-twin links' names, before errors begin."),
    TELEMETRY_GAP(
            CRITICAL,
            WARNING,
            "A device is silent",
            "See the target's last error in 'fabric-twin status'. Its faults cannot be seen meanwhile."),
    // A job's own pattern, or a fabric's own design, is nobody's emergency.
    INCAST(
            WARNING,
            WARNING,
            "Many ports send to one",
            "Tell the job's owner: spreading its receivers would speed it up."),
    FABRIC_SHORTAGE(WARNING, INFO, "A leaf has too little fabric", "Restore its links, or move work off the leaf."),
    REDUNDANCY_LOST(
            CRITICAL,
            CRITICAL,
            "A leaf has nothing to spare",
            "Repair what is down before anything else is drained: the next failure will slow traffic."),
    PACKET_LOSS(
            CRITICAL,
            CRITICAL,
            "Packets are dropped",
            "Check that PFC is on for the job's class, and read the device's drop counters for the reason."),
    TRAFFIC_STOPPED(
            CRITICAL,
            INFO,
            "Traffic has stopped",
            "If the job still runs, find the port that these ports send to, and see whether it grants credits."),
    BACKPRESSURE(
            CRITICAL,
            WARNING,
            "Leaves are pausing their hosts",
            "Check these leaves' fabric links on the box, and the ports that their hosts send to."),
    MISCABLED(WARNING, WARNING, "A cable is not where the plan has it", "Move the cable, or correct the plan.");

    private static final Map<String, String> PAST = Stream.of(
                    "is:was are:were has:had have:had can:could carry:carried fall:fell grants:granted keeps:kept may:might lives:lived pauses:paused send:sent sends:sent wait:waited work:worked"
                            .split(" "))
            .map(pair -> pair.split(":", 2))
            .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));

    private static final Pattern WORD = Pattern.compile("(?<= )(?<! to )[a-z]+(?![^ ,])");

    private final Severity ifSlowed;
    private final Severity otherwise;
    private final String title;
    private final String advice;

    IncidentType(Severity ifSlowed, Severity otherwise, String title, String advice) {
        this.ifSlowed = ifSlowed;
        this.otherwise = otherwise;
        this.title = title;
        this.advice = advice;
    }

    public static IncidentType of(IncidentKind kind) {
        return valueOf(kind.name());
    }

    public Severity severity(Impact.Effect effect) {
        return effect == Impact.Effect.SLOWED ? ifSlowed : otherwise;
    }

    /** Whether it says what is seen, and a cause may yet explain it. */
    public boolean isSymptom() {
        return this == TELEMETRY_GAP || this == PACKET_LOSS || this == TRAFFIC_STOPPED || this == BACKPRESSURE;
    }

    /** Whether its subject is one cable, whose incidents tell one story. */
    public boolean isOfLink() {
        return name().startsWith("LINK_") || this == OPTIC_DEGRADED;
    }

    /** In the past tense once it has ended. */
    public static String title(IncidentOrBuilder incident) {
        String title = of(incident.getKind()).title;
        return incident.hasEndNs() ? past(title) : title;
    }

    /** A title or a summary, in the past tense. */
    public static String past(String text) {
        return WORD.matcher(text).replaceAll(word -> PAST.getOrDefault(word.group(), word.group()));
    }

    public String title() {
        return title;
    }

    public String advice() {
        return advice;
    }
    /** Also for an incident that 0.1.0 stored, which has none of its own. */
    public static Severity severity(Incident incident) {
        return incident.getSeverity() != Severity.UNKNOWN
                ? incident.getSeverity()
                : of(incident.getKind()).severity(incident.getImpact().getEffect());
    }

    public static boolean everSlowed(IncidentOrBuilder incident) {
        return incident.getImpact().hasSlowedUntilNs() || incident.getImpact().getEffect() == Impact.Effect.SLOWED;
    }
}
