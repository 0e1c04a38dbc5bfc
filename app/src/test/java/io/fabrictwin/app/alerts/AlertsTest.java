package io.fabrictwin.app.alerts;

import static io.fabrictwin.app.alerts.PeerProgram.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.analytics.alerts.AlertSettings;
import io.fabrictwin.analytics.alerts.Alerter;
import io.fabrictwin.analytics.store.BatchWriter;
import io.fabrictwin.app.broker.FreePort;
import io.fabrictwin.app.storage.SharedStore;
import io.fabrictwin.app.storage.StoredScenario;
import io.fabrictwin.schemas.input.YamlFile;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertsTest {
    private final Scope scope = SharedStore.newScope();
    private long version;

    @TempDir
    Path folder;

    @Test
    void aRealAlertmanagerGetsOneAlertForADeadElementThenItsResolutionAndAHeartbeat() throws Exception {
        StoredScenario fabric = new StoredScenario("""
                fabric: small
                telemetry: {period: 1s}
                jobs: [{name: ring, workload: all-reduce, size: 100MB, compute: 50ms, ranks: 8}]
                faults: [{kind: reboot, part: ncf-1, at: 10s, for: 12s}]
                """, 32);
        int port = FreePort.find();
        try (Inbox onCall = new Inbox();
                PeerProgram alertmanager = new PeerProgram(
                        "prometheus-alertmanager",
                        port,
                        folder,
                        """
                        route: {receiver: on-call, group_by: ['...'], group_wait: 0s, group_interval: 200ms}
                        receivers: [{name: on-call, webhook_configs: [{url: '%s'}]}]
                        """.formatted(onCall.url()),
                        "--storage.path=" + folder,
                        "--cluster.listen-address=")) {
            await("Alertmanager", () -> alertmanager.get("/api/v2/alerts").isArray());
            fabric.playUntil(20);
            try (Alerter unused = start(fabric.scope, "alertmanager: {url: 'http://127.0.0.1:" + port + "'}")) {
                await("the alert", () -> !onCall.lines().isEmpty());
                fabric.playUntil(32);
                await("its resolution", () -> onCall.lines().size() > 1);
                await(
                        "the heartbeat",
                        () -> alertmanager.get("/api/v2/alerts").toString().contains("FabricTwinHeartbeat"));
            }

            assertThat(onCall.lines())
                    .containsExactly("firing device_down ncf-1 critical", "resolved device_down ncf-1 critical");
            assertThat(onCall.alerts)
                    .anyMatch(alert -> alert.at("/annotations/consequences").isTextual());
        }
    }

    @Test
    void aWebhookIsRetriedAndARestartNeitherRepeatsNorForgets() throws Exception {
        try (Inbox hook = new Inbox()) {
            String config = "webhook: {url: '" + hook.url() + "', token: s3cret}";
            hook.refusals.set(1);
            Incident.Builder first =
                    store(incident("a", IncidentKind.LINK_DOWN, "ncp-0|fab-1", Impact.Effect.ABSORBED));
            store(incident("b", IncidentKind.REDUNDANCY_LOST, "ncp-3", Impact.Effect.UNKNOWN));
            try (Alerter alerter = start(scope, config)) {
                await("both alerts", () -> hook.lines().size() == 2);
                assertThat(alerter.failures()).isEqualTo(1);
            }

            store(first.setEndNs(nowNs()));
            store(incident("c", IncidentKind.LINK_DEGRADED, "ncp-5|fab-0", Impact.Effect.ABSORBED)
                    .setEndNs(nowNs()));
            try (Alerter unused = start(scope, config)) {
                await("what happened meanwhile", () -> hook.lines().size() >= 5);
            }

            assertThat(hook.lines())
                    .containsExactly(
                            "firing link_down ncp-0|fab-1 warning",
                            "firing redundancy_lost ncp-3 critical",
                            "resolved link_down ncp-0|fab-1 warning",
                            "firing link_degraded ncp-5|fab-0 warning",
                            "resolved link_degraded ncp-5|fab-0 warning");
            assertThat(hook.authorizations).containsOnly("Bearer s3cret");
            assertThat(hook.alerts.get(0).at("/annotations/avoid_hosts").asText())
                    .isEqualTo("gpu-[1-2]");
        }
    }

    @Test
    void aWarningThatStartsToSlowTrafficBecomesAPage() throws Exception {
        try (Inbox hook = new Inbox()) {
            Incident.Builder incident =
                    store(incident("a", IncidentKind.LINK_DOWN, "ncp-0|fab-1", Impact.Effect.ABSORBED));
            try (Alerter unused = start(scope, "webhook: {url: '" + hook.url() + "'}")) {
                await("the warning", () -> hook.lines().size() == 1);
                store(incident.setImpact(Impact.newBuilder().setEffect(Impact.Effect.SLOWED)));
                await("the page", () -> hook.lines().size() == 3);
            }

            assertThat(hook.lines().subList(1, 3))
                    .containsExactly("resolved link_down ncp-0|fab-1 warning", "firing link_down ncp-0|fab-1 critical");
        }
    }

    @Test
    void maintenanceCoversTheFarEndsOfADevicesLinksButNotUnexpectedImpact() throws Exception {
        Path windows = Files.writeString(
                folder.resolve("maintenance.yaml"),
                "maintenance: [{device: ncf-1, from: '%s', until: '%s', reason: upgrade}]"
                        .formatted(Instant.now().minusSeconds(60), Instant.now().plusSeconds(3600)));
        store(incident("a", IncidentKind.LINK_DOWN, "ncp-0|fab-2", Impact.Effect.ABSORBED)
                .setPeer("ncf-1|fab-0"));
        store(incident("b", IncidentKind.DEVICE_DOWN, "ncf-1", Impact.Effect.ABSORBED));
        store(incident("c", IncidentKind.LINK_DOWN, "ncp-1|fab-2", Impact.Effect.SLOWED)
                .setPeer("ncf-1|fab-2"));
        store(incident("over", IncidentKind.LINK_DOWN, "ncf-1|fab-9", Impact.Effect.ABSORBED)
                .setEndNs(nowNs() + 300_000_000_000L));
        store(incident("d", IncidentKind.DEVICE_DOWN, "ncf-10", Impact.Effect.ABSORBED));

        try (Inbox hook = new Inbox();
                Alerter unused =
                        start(scope, "{webhook: {url: '" + hook.url() + "'}, maintenance-file: '" + windows + "'}")) {
            await("the alerts", () -> hook.lines().size() >= 2);
            assertThat(hook.lines())
                    .containsExactly("firing link_down ncp-1|fab-2 critical", "firing device_down ncf-10 critical");

            Files.writeString(windows, "maintenance: []");
            await("what outlasted the window", () -> hook.lines().size() >= 4);
            store(incident("e", IncidentKind.LINK_DOWN, "ncp-7|fab-7", Impact.Effect.ABSORBED));
            await("a later round", () -> hook.lines().toString().contains("ncp-7"));
            assertThat(hook.lines()).hasSize(5).noneMatch(line -> line.contains("ncf-1|fab-9"));
        }
    }

    @Test
    void anAlertThatIsRejectedHoldsBackNoOther() throws Exception {
        store(incident("a", IncidentKind.LINK_DOWN, Inbox.REJECTED, Impact.Effect.ABSORBED));
        store(incident("b", IncidentKind.DEVICE_DOWN, "ncf-1", Impact.Effect.SLOWED));
        try (Inbox hook = new Inbox();
                Alerter alerter = start(scope, "webhook: {url: '" + hook.url() + "'}")) {
            await("the round", () -> alerter.failures() > 0);
            assertThat(hook.lines()).containsExactly("firing device_down ncf-1 critical");
        }
    }

    @Test
    void aBadUrlIsRefusedWithoutBeingQuoted() {
        assertThatThrownBy(() -> AlertSettings.read(YamlFile.parse("f.yaml", "webhook: {url: 'hooks/T0 s3cret'}")))
                .hasMessageStartingWith("f.yaml:1: webhook[0].url: is not a URL")
                .hasMessageNotContaining("s3cret");
    }

    private static Alerter start(Scope scope, String config) {
        return Alerter.start(
                AlertSettings.read(YamlFile.parse("alerts.yaml", config)),
                SharedStore.store(),
                scope.fabric(),
                incident -> new Alerter.Touched(List.of("8812"), "gpu-[1-2]"),
                () -> true);
    }

    private static Incident.Builder incident(String id, IncidentKind kind, String subject, Impact.Effect effect) {
        return Incident.newBuilder()
                .setId(id)
                .setKind(kind)
                .setSubject(subject)
                .setStartNs(nowNs())
                .setDetectedNs(nowNs())
                .setImpact(Impact.newBuilder().setEffect(effect));
    }

    private Incident.Builder store(Incident.Builder incident) {
        BatchWriter writer = SharedStore.store().writer();
        writer.add(Results.newBuilder()
                .setVersion(1)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setWindowEndNs(nowNs())
                .addIncidents(incident.setVersion(++version).setUpdatedNs(nowNs()))
                .build());
        writer.flush();
        return incident;
    }

    private static long nowNs() {
        return System.currentTimeMillis() * 1_000_000;
    }
}
