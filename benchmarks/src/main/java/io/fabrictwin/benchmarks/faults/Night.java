package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Some minutes on call: a fabric whose jobs start and end, and the faults that strike it.
 *
 * @param hostByPort in the dialect's names
 */
record Night(
        Source source,
        VendorDialect voicing,
        Scenario scenario,
        List<Episode> episodes,
        Map<String, String> hostByPort) {
    /** How the boxes are read. */
    enum Source {
        SONIC,
        EOS,
        SNMP
    }

    /** What goes wrong. */
    enum Trouble {
        LINK_DOWN,
        LINKS_DOWN,
        DOWN_FROM_THE_START,
        LINK_SHUT,
        LINK_FLAP,
        ISOLATION,
        DECAY,
        ELEMENT_DOWN,
        ELEMENT_DRAINED,
        LEAF_DOWN,
        PORT_DOWN,
        PORT_FLAP,
        HOST_DOWN,
        TELEMETRY_OUTAGE,
        SLOW_RECEIVER,
        PAUSE_STORM,
        CREDIT_STALL,
        INCAST;

        boolean isOfFabricLinks() {
            return compareTo(ISOLATION) <= 0 || this == DECAY;
        }

        boolean isPlanned() {
            return this == LINK_SHUT || this == ELEMENT_DRAINED;
        }

        /** Whether it shows only while a job sends to the port. */
        boolean needsTraffic() {
            return compareTo(SLOW_RECEIVER) >= 0;
        }
    }

    /**
     * One fault. Times count from the start of the night.
     *
     * @param harmNs when it can first cost anything
     * @param subjects what an incident may call it
     */
    record Episode(Trouble trouble, List<Fault> faults, long startNs, long harmNs, long endNs, Set<String> subjects) {}

    /** The time in which every counter has news. */
    long periodNs() {
        return scenario.telemetry().periodNs();
    }

    /** How long after a fault its first sign may take to arrive. */
    long delayNs() {
        return 3 * periodNs() + voicing.statusLagNs();
    }

    TelemetrySource open() {
        return source == Source.SNMP ? new SnmpRun(scenario) : new VendorDialectRun(scenario, voicing);
    }
}
