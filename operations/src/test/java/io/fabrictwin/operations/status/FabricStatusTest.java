package io.fabrictwin.operations.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.actions.IncidentLog;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.operations.actions.IncidentActions;
import io.fabrictwin.operations.maintenance.MaintenanceSchedule;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Two links fail, at 10 s and at 20 s, and each leaves its leaf nothing to spare. An element then dies, and slows the job. */
class FabricStatusTest {
    @Test
    void whatSomebodyHasOrPlannedLeavesTheHeadlineAndOnlyWhatIsClosedLeavesTheHealth() {
        PlayedScenario fabric = new PlayedScenario(PlayedScenario.BUSY_RING + """
        faults:
          - {kind: link-down, part: ncp-2|fab-3, at: 10s}
          - {kind: link-down, part: ncp-5|fab-0, at: 20s}
          - {kind: device-down, part: ncf-3, at: 50s}
        """, 1000).playUntil(70);
        StoredRun run = SharedStore.store().run(fabric.scope);
        IntFunction<FabricStatus> at = second -> FabricStatus.of(run, TimeRange.unixNs(fabric.at(second)));
        IntFunction<Signature> ana = second -> new Signature("ana", fabric.at(second));
        IncidentActions actions = new IncidentActions(SharedStore.store(), fabric.scope);
        Incident first = at.apply(35).openIncidents().get(0).incident();
        MaintenanceSchedule schedule = new MaintenanceSchedule(SharedStore.store(), fabric.scope);

        assertThat(at.apply(35).reason()).startsWith("2 faults: ");
        actions.apply(first, Set.of(IncidentLog.Action.ACKNOWLEDGE), null, ana.apply(36));
        assertThat(at.apply(36).reason())
                .contains("ncp-5")
                .doesNotContain("ncp-2")
                .endsWith("; 1 fault acknowledged");

        String window = schedule.add(List.of("ncp-5|fab-0"), fabric.at(15), fabric.at(600), "", ana.apply(37))
                .window()
                .id();
        assertThat(at.apply(37))
                .extracting(FabricStatus::health, FabricStatus::reason, FabricStatus::advice)
                .containsExactly(
                        FabricWindow.Health.DEGRADED, "nothing new; 1 fault acknowledged, 1 fault in maintenance", "");
        assertThat(at.apply(37).maintenance())
                .extracting(listed -> listed.window().id())
                .containsExactly(window);

        schedule.end(window, ana.apply(38));
        at.apply(38).openIncidents().stream()
                .map(OpenIncident::incident)
                .filter(incident -> incident.getCause().isEmpty())
                .forEach(cause -> actions.apply(cause, Set.of(IncidentLog.Action.CLOSE), null, ana.apply(39)));
        assertThat(at.apply(40))
                .extracting(FabricStatus::health, FabricStatus::reason, FabricStatus::openIncidents)
                .containsExactly(FabricWindow.Health.HEALTHY, "nothing new; 2 faults closed but still seen", List.of());

        Incident dead = at.apply(68).openIncidents().stream()
                .map(OpenIncident::incident)
                .filter(incident -> incident.getKind() == IncidentKind.DEVICE_DOWN)
                .findAny()
                .orElseThrow();
        actions.apply(dead, Set.of(IncidentLog.Action.CLOSE), null, ana.apply(69));
        assertThat(at.apply(70).health()).isEqualTo(FabricWindow.Health.IMPAIRED);
    }
}
