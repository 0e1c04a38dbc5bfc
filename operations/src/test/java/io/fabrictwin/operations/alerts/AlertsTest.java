package io.fabrictwin.operations.alerts;

import static io.fabrictwin.analytics.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.analytics.store.actions.IncidentLog;
import io.fabrictwin.analytics.store.actions.MaintenanceTable;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.actions.StoredWindow;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.PeerProgram;
import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.embedded.FreePort;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.operations.actions.IncidentActions;
import io.fabrictwin.operations.cabling.CableAdvice;
import io.fabrictwin.operations.cabling.CableLocation;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertsTest {
    private final Scope scope = SharedStore.newScope();
    private long version;

    @TempDir
    Path folder;

    @Test
    void aRealAlertmanagerGetsOneAlertForADeadElementThenItsResolutionAndAHeartbeat() throws Exception {
        PlayedScenario fabric = new PlayedScenario("""
                fabric: small
                telemetry: {period: 1s}
                jobs: [{name: ring, workload: all-reduce, size: 100MB, compute: 50ms}]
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
                await("the heartbeat", () -> {
                    // It is sent only while the data is fresh.
                    fabric.playUntil(
                            (int) Duration.between(fabric.start, Instant.now()).toSeconds());
                    return alertmanager.get("/api/v2/alerts").toString().contains("FabricTwinHeartbeat");
                });
            }

            assertThat(onCall.lines())
                    .containsExactly("firing device_down ncf-1 critical", "resolved device_down ncf-1 critical");
            assertThat(onCall.alerts)
                    .anyMatch(alert -> alert.at("/annotations/consequences").isTextual())
                    .filteredOn(alert -> alert.get("labels").has("incident"))
                    .allMatch(alert -> alert.get("generatorURL")
                            .asText()
                            .equals("https://twin.example.net/incidents/"
                                    + alert.at("/labels/incident").asText() + "?fabric=" + fabric.scope.fabric()
                                    + "&run=live"));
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
            assertThat(hook.alerts.get(0).at("/annotations/location").asText())
                    .isEqualTo("cable C-17, at ncp-0 port Fabric2 (rack R12)");
            assertThat(hook.alerts.get(0).at("/annotations/repair").asText()).isEqualTo("clean it");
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
    void aStoredWindowSilencesUntilItIsEndedAndAClosedFaultIsResolvedUntilItReturns() throws Exception {
        Signature ana = new Signature("ana", Instant.now());
        StoredWindow host = new StoredWindow(
                "mw",
                List.of("gpu-7"),
                List.of("gpu-7", "ncp-0|eth-0"),
                ana.at().minusSeconds(60),
                ana.at().plusSeconds(3600),
                "",
                "",
                0,
                ana,
                null);
        MaintenanceTable windows = SharedStore.store().run(scope).maintenance();
        windows.put(List.of(host));
        Incident.Builder rebooted = incident("a", IncidentKind.HOST_DOWN, "gpu-7", Impact.Effect.SLOWED);
        rebooted.getImpactBuilder().addLeaves("ncp-0").addPorts("ncp-0|eth-0").setPortCount(1);
        store(rebooted);
        Incident.Builder link = store(incident("b", IncidentKind.LINK_DOWN, "ncp-0|fab-1", Impact.Effect.ABSORBED));
        try (Inbox hook = new Inbox()) {
            AlertSettings settings =
                    AlertSettings.read(YamlFile.parse("alerts.yaml", "webhook: {url: '" + hook.url() + "'}"));
            AlertSender sender = new AlertSender(
                    settings.receivers().get(0),
                    HttpClient.newHttpClient(),
                    SharedStore.store(),
                    scope,
                    new Maintenance(null, SharedStore.store(), scope),
                    incident -> new Alerter.Touched(List.of(), "", CableAdvice.NONE),
                    null);

            sender.deliver(Instant.now());
            new IncidentActions(SharedStore.store(), scope)
                    .apply(link.build(), Set.of(IncidentLog.Action.CLOSE), null, ana);
            sender.deliver(Instant.now());
            sender.deliver(Instant.now());
            assertThat(hook.lines())
                    .containsExactly("firing link_down ncp-0|fab-1 warning", "resolved link_down ncp-0|fab-1 warning");

            store(link.setKind(IncidentKind.LINK_FLAP));
            windows.put(List.of(host.endedBy(new Signature("ana", Instant.now()))));
            sender.deliver(Instant.now());
            assertThat(hook.lines().subList(2, 4))
                    .containsExactly("firing host_down gpu-7 critical", "firing link_flap ncp-0|fab-1 warning");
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
                URI.create("https://twin.example.net"),
                incident -> new Alerter.Touched(
                        List.of("8812"),
                        "gpu-[1-2]",
                        new CableAdvice(
                                new CableLocation(
                                        new CableLocation.End(new Endpoint("ncp-0", "fab-1"), "Fabric2", "R12", ""),
                                        null,
                                        "C-17"),
                                "clean it")),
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
