package io.fabrictwin.operations.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class MaintenanceWindowTest {
    private static final long SECOND = 1_000_000_000L;
    private static final List<MaintenanceWindow> WINDOWS =
            List.of(new MaintenanceWindow("ncf-0", Instant.ofEpochSecond(0), Instant.ofEpochSecond(100)));

    @Test
    void aWindowOnOneDeviceDoesNotCoverTheOutageOfItsCollector() {
        Incident.Builder gap = incident("a", IncidentKind.TELEMETRY_GAP, "ncf-0");

        assertThat(isCovered(50, gap.addChildren("ncf-0/asic0").addChildren("ncf-0/asic1")))
                .isTrue();
        assertThat(isCovered(50, gap.addChildren("ncp-0"))).isFalse();
    }

    @Test
    void lostRedundancyIsCoveredOnlyUntilTheWindowEnds() {
        Incident.Builder repaired =
                incident("a", IncidentKind.LINK_DOWN, "ncf-0|1").setEndNs(40 * SECOND);
        Incident.Builder spare =
                incident("b", IncidentKind.REDUNDANCY_LOST, "ncp-0").setCause("a");

        assertThat(isCovered(50, repaired, spare)).isTrue();
        assertThat(isCovered(150, repaired, spare)).isFalse();
        assertThat(isCovered(150, repaired, spare.setEndNs(40 * SECOND))).isTrue();
    }

    private static Incident.Builder incident(String id, IncidentKind kind, String subject) {
        return Incident.newBuilder().setId(id).setKind(kind).setSubject(subject).setDetectedNs(10 * SECOND);
    }

    private static boolean isCovered(int second, Incident.Builder... incidents) {
        Diagnosis fault = Diagnosis.of(
                        List.of(incidents).stream().map(Incident.Builder::build).toList())
                .get(0);
        return MaintenanceWindow.cover(WINDOWS, fault, Instant.ofEpochSecond(second));
    }
}
