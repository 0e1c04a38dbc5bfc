package io.fabrictwin.operations.actions;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.actions.IncidentLog;
import io.fabrictwin.analytics.store.actions.IncidentLog.Action;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.operations.handling.Handling;
import io.fabrictwin.operations.handling.Handlings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** One link fails at 10 s and stays down. Another flaps, for the last time at 36 s. */
class IncidentActionsTest {
    private static final PlayedScenario FABRIC = new PlayedScenario(PlayedScenario.BUSY_RING + """
      faults:
        - {kind: link-down, part: ncp-2|fab-3, at: 10s}
        - {kind: link-down, part: ncp-5|fab-0, at: 10s, for: 4s}
        - {kind: link-down, part: ncp-5|fab-0, at: 20s, for: 3s}
        - {kind: link-down, part: ncp-5|fab-0, at: 26s, for: 3s}
        - {kind: link-down, part: ncp-5|fab-0, at: 36s, for: 3s}
      """, 1000).playUntil(45);

    private final IncidentLog log = SharedStore.store().run(FABRIC.scope).incidentLog();

    @Test
    void aClosedIncidentStaysClosedWhileNothingNewHappens() {
        act("ncp-2|fab-3", 18, Action.CLOSE);

        assertThat(handling("ncp-2|fab-3", 17)).isEqualTo(Handling.NONE);
        assertThat(handling("ncp-2|fab-3", 45).closed()).isEqualTo(new Signature("ana", FABRIC.at(18)));
    }

    @Test
    void aClosedIncidentReturnsWithItsFaultAndIsThenNobodys() {
        act("ncp-5|fab-0", 32, Action.ACKNOWLEDGE);
        act("ncp-5|fab-0", 33, Action.CLOSE);

        assertThat(handling("ncp-5|fab-0", 35).describe()).isEqualTo("closed by ana");
        assertThat(handling("ncp-5|fab-0", 40).describe()).isEqualTo("returned after it was closed");

        act("ncp-5|fab-0", 41, Action.ACKNOWLEDGE);
        assertThat(handling("ncp-5|fab-0", 42).describe()).isEqualTo("acknowledged by ana");
    }

    @Test
    void anAcknowledgementLapsesWhenItGetsWorseAndAClosingWhenItReopens() {
        Scope scope = SharedStore.newScope();
        IncidentActions actions = new IncidentActions(SharedStore.store(), scope);
        Incident absorbed = Incident.newBuilder()
                .setId("a")
                .setVersion(1)
                .setKind(IncidentKind.LINK_DOWN)
                .setSeverity(Incident.Severity.WARNING)
                .build();
        Incident other = absorbed.toBuilder().setId("b").build();
        store(scope, absorbed, other);
        actions.apply(absorbed, Set.of(Action.ACKNOWLEDGE), null, new Signature("ana", FABRIC.at(0)));
        actions.apply(other, Set.of(Action.CLOSE), null, new Signature("ana", FABRIC.at(0)));

        store(
                scope,
                absorbed.toBuilder().setVersion(2).setSummary("still down").build(),
                other.toBuilder().setVersion(2).setEndNs(5).build());
        assertThat(actions.handling(actions.find("a")).acknowledged()).isNotNull();
        assertThat(actions.handling(actions.find("b")).closed()).isNotNull();

        store(
                scope,
                absorbed.toBuilder()
                        .setVersion(3)
                        .setSeverity(Incident.Severity.CRITICAL)
                        .build(),
                other.toBuilder().setVersion(3).build());
        assertThat(actions.handling(actions.find("a")).acknowledged()).isNull();
        assertThat(actions.handling(actions.find("b")).returned()).isTrue();
    }

    @Test
    void aLinkThatDiesAfterItsWarningWasClosedIsNews() {
        Scope scope = SharedStore.newScope();
        IncidentActions actions = new IncidentActions(SharedStore.store(), scope);
        Incident degraded = Incident.newBuilder()
                .setId("a")
                .setVersion(1)
                .setKind(IncidentKind.LINK_DEGRADED)
                .setSeverity(Incident.Severity.WARNING)
                .build();
        store(scope, degraded);
        actions.apply(degraded, Set.of(Action.CLOSE), null, new Signature("ana", FABRIC.at(0)));
        Incident down = degraded.toBuilder()
                .setId("b")
                .setKind(IncidentKind.LINK_DOWN)
                .setCause("a")
                .setDetectedNs(TimeRange.unixNs(FABRIC.at(5)))
                .build();

        store(scope, degraded.toBuilder().setVersion(2).setEndNs(5).build(), down);

        assertThat(actions.handling(actions.find("b")).closed()).isNull();
    }

    private static void store(Scope scope, Incident... incidents) {
        BatchWriter writer = SharedStore.store().writer();
        writer.add(Results.newBuilder()
                .setVersion(1)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setWindowEndNs(1)
                .setWindowNs(1)
                .addAllIncidents(List.of(incidents))
                .build());
        writer.flush();
    }

    private void act(String end, int second, Action action) {
        new IncidentActions(SharedStore.store(), FABRIC.scope)
                .apply(open(end, second), Set.of(action), null, new Signature("ana", FABRIC.at(second)));
    }

    private Handling handling(String end, int second) {
        Incident incident = open(end, second);
        return Handlings.read(log, List.of(incident), TimeRange.unixNs(FABRIC.at(second)))
                .of(incident);
    }

    private static Incident open(String end, int second) {
        return SharedStore.store().run(FABRIC.scope).openIncidents(TimeRange.unixNs(FABRIC.at(second))).stream()
                .filter(incident ->
                        incident.getSubject().equals(end) || incident.getPeer().equals(end))
                .findFirst()
                .orElseThrow();
    }
}
