package io.fabrictwin.twin;

import static io.fabrictwin.schemas.wire.results.IncidentKind.DEVICE_DOWN;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_DEGRADED;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_DOWN;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_ISOLATED;
import static io.fabrictwin.schemas.wire.results.IncidentKind.PACKET_LOSS;
import static io.fabrictwin.schemas.wire.results.IncidentKind.TELEMETRY_GAP;
import static io.fabrictwin.twin.ToyFabric.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow.Health;
import io.fabrictwin.schemas.wire.results.Impact.Effect;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.Incident.Severity;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.ToyFabric.Trouble;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What an operator is told, window by window. */
class DiagnosisTest {
    private final ToyFabric fabric = new ToyFabric(4, 3, 2, 1);
    private FabricSettings settings = FabricSettings.DEFAULT;
    private Map<String, String> hosts = Map.of();
    private final List<Results> results = new ArrayList<>();
    private final RunTotals totals = new RunTotals();

    @Test
    void aLinkThatWasDownBeforeTheFirstSampleIsAFaultAndItsRepairIsNone() {
        fabric.speedUp = 2.5;
        fabric.with(Trouble.DOWN, "l0|f0", 0, 100);
        assertThat(run(200)).extracting(Incident::getKind, Incident::hasEndNs).containsExactly(tuple(LINK_DOWN, true));
        assertThat(at(20).getHealth()).isNotEqualTo(Health.HEALTHY);
        assertThat(at(200).getHealth()).isEqualTo(Health.HEALTHY);
    }

    @Test
    void aLeafWithEveryLinkDownFromTheStartIsNeverHealthyThoughNoEndNamesAPeer() {
        fabric.withheld.add(Metric.PEER);
        IntStream.range(0, 6).forEach(link -> fabric.with(Trouble.DOWN, "l2|f" + link, 0, NEVER));
        assertThat(run(100))
                .singleElement()
                .extracting(Incident::getSummary)
                .isEqualTo("l2 has 0 links in use, where its siblings have 6");
        assertThat(results)
                .filteredOn(Results::hasOverview)
                .noneMatch(window -> window.getOverview().getHealth() == Health.HEALTHY);
    }

    @Test
    void linksThatEveryLeafLeavesDownAreShownBesideTheVerdictUnlessThePlanHasThem() {
        fabric.withheld.add(Metric.PEER);
        IntStream.range(0, 4).forEach(leaf -> fabric.with(Trouble.DOWN, "l" + leaf + "|f0", 0, NEVER));
        List<Telemetry> records = fromTheStart(fabric.run(100));
        assertThat(play(records)).isEmpty();
        assertThat(at(100).getReason()).startsWith("no open incidents, but 8 links are down and may be spares");
        settings = new FabricSettings(
                Transport.SCHEDULED,
                null,
                null,
                List.of(PlannedCable.of(new Cable(new Endpoint("l1", "f0"), new Endpoint("e0", "f2"), 0))));
        assertThat(play(records)).extracting(Incident::getKind).contains(LINK_DOWN);
    }

    @Test
    void aLinkFarNoisierThanItsSiblingsIsDegradedFromTheStart() {
        fabric.with(Trouble.NOISE, "l1|f3", 0, NEVER, 1e5);
        assertThat(run(60)).singleElement().satisfies(noisy -> {
            assertThat(noisy.getKind()).isEqualTo(LINK_DEGRADED);
            assertThat(noisy.getEvidence(0)).contains("as many as the links beside it");
        });
    }

    @Test
    void dropsPageAndAFewStrayOnesDoNot() {
        fabric.with(Trouble.DROPS, "l1|p0", 100, 200, 30_000).with(Trouble.DROPS, "l2|p0", 0, NEVER, 0.2);
        assertThat(run(300))
                .extracting(Incident::getKind, Incident::getSubject, Incident::getSeverity, Incident::getSummary)
                .containsExactly(tuple(PACKET_LOSS, "l1|p0", Severity.CRITICAL, "l1|p0 was dropping packets"));
        assertThat(at(120).getHealth()).isEqualTo(Health.SUSPECT);
        assertThat(at(190).getHealth()).isEqualTo(Health.IMPAIRED);
    }

    @Test
    void whileADeadElementsLinksWaitForTheirCauseHealthIsSuspect() {
        fabric.period = 1;
        fabric.refresh = 10;
        fabric.statusLags = true;
        fabric.withheld.add(Metric.FLAPS);
        fabric.with(Trouble.DEAD, "e2", 61, NEVER);
        assertThat(run(130))
                .filteredOn(incident -> incident.getCause().isEmpty())
                .extracting(Incident::getKind)
                .containsExactly(DEVICE_DOWN);
        assertThat(at(70).getHealth()).isEqualTo(Health.SUSPECT);
        assertThat(results)
                .filteredOn(window ->
                        window.getOverview().getLinksUp() < window.getOverview().getLinksTotal())
                .isNotEmpty()
                .noneMatch(window -> window.getOverview().getHealth() == Health.HEALTHY);
        assertThat(versions())
                .filteredOn(version -> version.getKind() == TELEMETRY_GAP)
                .extracting(Incident::getSeverity)
                .containsOnly(Severity.PENDING);
    }

    @Test
    void aLinkThatIsShutLowersCapacityAndTellsNobody() {
        fabric.with(Trouble.SHUT, "e0|f0", 101, 200).with(Trouble.SHUT, "l0|f1", 101, 200);
        run(300);
        assertThat(versions()).allMatch(version -> version.getSeverity().compareTo(Severity.WARNING) < 0);
        assertThat(at(180).getHealth()).isEqualTo(Health.HEALTHY);
        assertThat(at(180).getLinksUp()).isEqualTo(22);
        assertThat(at(180).getReason()).contains("2 links are shut on purpose");
    }

    @Test
    void aLossThatTheTrafficDoesNotShowIsAbsorbedWithItsRiskStated() {
        fabric.speedUp = 1.1;
        fabric.with(Trouble.DEAD, "e0", 101, NEVER).load = (leaf, time) -> 0.3;
        Incident dead = run(200).get(0);
        assertThat(dead.getImpact().getEffect()).isEqualTo(Effect.ABSORBED);
        assertThat(dead.getEvidenceList()).anyMatch(line -> line.contains("a headroom of -27%, and 0 links to spare"));
        assertThat(at(200).getHealth()).isEqualTo(Health.DEGRADED);
    }

    @Test
    void healthFollowsTheEffectNowAndAnOlderFaultIsNotBlamedForANewer() {
        fabric.speedUp = 1.3;
        fabric.with(Trouble.DOWN, "l0|f4", 40, NEVER).with(Trouble.DEAD, "e0", 151, 250).load =
                (leaf, time) -> time > 151 && time < 250 ? 0.7 : 0.95;
        assertThat(run(350))
                .filteredOn(IncidentType::everSlowed)
                .extracting(Incident::getKind)
                .containsExactly(DEVICE_DOWN);
        assertThat(at(230).getHealth()).isEqualTo(Health.IMPAIRED);
        assertThat(at(230).getReason())
                .isEqualTo("2 faults: e0 is down, with its 8 links; link l0|f4 to e2|f0 is down");
        assertThat(at(350).getHealth()).isEqualTo(Health.DEGRADED);
    }

    @Test
    void aJobThatHasEndedIsNoDemand() {
        fabric.load = (leaf, time) -> time < 100 ? 0.5 : 0;
        run(140);
        assertThat(demandAt(90)).isCloseTo(400e9, withinPercentage(1));
        assertThat(demandAt(140)).isZero();
    }

    @Test
    void aHostWhoseRailsGoDownTogetherIsOneIncident() {
        hosts = Map.of("l0|p1", "gpu-17", "l1|p1", "gpu-17", "l2|p1", "gpu-17", "l3|p1", "gpu-17");
        hosts.keySet().forEach(port -> fabric.with(Trouble.DOWN, port, 104, 150));
        assertThat(run(260)).singleElement().satisfies(down -> {
            assertThat(down.getSummary()).isEqualTo("host gpu-17 was down, with its 4 ports");
            assertThat(down.getTitle()).isEqualTo("A host was down");
            assertThat(down.getChildrenList()).containsExactlyInAnyOrderElementsOf(hosts.keySet());
        });
    }

    @Test
    void aHostIsDownThoughOneOfItsLeavesIsSilent() {
        hosts = Map.of("l0|p1", "gpu-17", "l1|p1", "gpu-17", "l2|p1", "gpu-17", "l3|p1", "gpu-17");
        hosts.keySet().forEach(port -> fabric.with(Trouble.DOWN, port, 124, 250));
        fabric.with(Trouble.SILENT, "l3", 60, 180);

        assertThat(run(360))
                .extracting(Incident::getKind, Incident::getSubject)
                .containsExactly(tuple(IncidentKind.TELEMETRY_GAP, "l3"), tuple(IncidentKind.HOST_DOWN, "gpu-17"));
    }

    @Test
    void aLeafThatLosesEveryLinkAndGoesOnReportingIsNotSaidToBeDown() {
        IntStream.range(0, 6).forEach(link -> fabric.with(Trouble.DOWN, "l2|f" + link, 104, NEVER));

        assertThat(run(160))
                .extracting(Incident::getSummary)
                .first()
                .isEqualTo("l2 is running, but has lost its 6 links");
    }

    @Test
    void portsOfAnUnknownHostAreOneFault() {
        IntStream.range(0, 4).forEach(leaf -> fabric.with(Trouble.DOWN, "l" + leaf + "|p1", 104, NEVER));
        assertThat(Diagnosis.of(run(160)))
                .singleElement()
                .satisfies(fault -> assertThat(fault.incidents()).hasSize(4));
    }

    @Test
    void anElementsRebootCountsAgainstNoCable() {
        fabric.with(Trouble.DOWN, "l3|f2", 50, 95).with(Trouble.DEAD, "e1", 175, 230);
        assertThat(run(330))
                .filteredOn(incident -> incident.getCause().isEmpty())
                .extracting(Incident::getKind, Incident::hasEndNs)
                .containsExactly(tuple(LINK_DOWN, true), tuple(DEVICE_DOWN, true));
        assertThat(results.stream()
                        .flatMap(window -> window.getLinksList().stream())
                        .filter(link -> link.getRisk() > 0)
                        .map(link -> link.getDevice() + "|" + link.getLink()))
                .containsOnly("l3|f2", "e1|f6");
    }

    @Test
    void aCableThatDecaysAndIsIsolatedIsOneStoryThatItsRepairLeavesAlone() {
        fabric.speedUp = 2.5;
        fabric.with(Trouble.DECAY, "l2|f1", 100, 340, 1.05).with(Trouble.ISOLATED, "l2|f1", 300, 340);
        assertThat(Diagnosis.of(run(500))).singleElement().satisfies(fault -> {
            assertThat(fault.incidents()).extracting(Incident::getKind).containsExactly(LINK_DEGRADED, LINK_ISOLATED);
            assertThat(ToyFabric.seconds(fault.incidents().get(0).getDetectedNs()))
                    .isLessThan(200);
        });
        assertThat(versions())
                .filteredOn(Incident::hasEndNs)
                .extracting(Incident::getId)
                .doesNotHaveDuplicates();
    }

    @Test
    void aFabricOfPortsAloneIsHealthyAndSaysWhatItCannotSee() {
        Twin twin = new Twin(ToyFabric.SCOPE, settings, results::add);
        for (int second = 0; second <= 60; second += 10) {
            long nowNs = ToyFabric.nanos(second);
            twin.accept(Tick.regular("main", nowNs, 10_000_000_000L));
            twin.accept(new FrameBuilder("l0")
                    .put(Kind.PORT, "p0", nowNs, Metric.UP, 1)
                    .build("main", nowNs + 1));
            if (second >= 30) {
                twin.accept(new TargetStatus(
                        "main",
                        nowNs + 1,
                        "l1",
                        "gnmi",
                        TargetStatus.State.DISCONNECTED,
                        null,
                        null,
                        TargetStatus.Counts.NONE,
                        "refused"));
            }
        }
        assertThat(at(30).getHealth()).isEqualTo(Health.HEALTHY);
        assertThat(at(30).getReason()).contains("only ports are watched");
        assertThat(at(60).getReason()).isEqualTo("l1 has not reported");
    }

    @Test
    void theSettingsMoveTheThresholdsAndGiveTheChipsFigures() {
        fabric.speedUp = 2.5;
        settings = new FabricSettings(
                Transport.SCHEDULED, null, null, List.of(), Map.of(Setting.DROPS_PER_S, 1e5, Setting.FAILOVER_NS, 1e5));
        fabric.with(Trouble.DROPS, "l1|p0", 20, NEVER, 30_000).with(Trouble.DOWN, "l0|f0", 80, NEVER);
        assertThat(run(120))
                .singleElement()
                .satisfies(down ->
                        assertThat(down.getImpact().getCellsLost().getValue()).isPositive());
    }

    private List<Incident> run(double seconds) {
        return play(fromTheStart(fabric.run(seconds)));
    }

    /** The very first instant comes before any fault. */
    private static List<Telemetry> fromTheStart(List<Telemetry> records) {
        records.removeIf(record -> record instanceof Frame && ToyFabric.seconds(record.arrivalNs()) == 0);
        return records;
    }

    private List<Incident> play(List<Telemetry> records) {
        Twin twin = new Twin(ToyFabric.SCOPE, settings, totals.andThen(results::add));
        twin.setHosts(hosts);
        records.forEach(twin::accept);
        return totals.incidents();
    }

    private Results window(double second) {
        return results.stream()
                .filter(each -> each.hasOverview() && each.getWindowEndNs() == ToyFabric.nanos(second))
                .findFirst()
                .orElseThrow();
    }

    private FabricWindow at(double second) {
        return window(second).getOverview();
    }

    private double demandAt(double second) {
        return window(second).getDevicesList().stream()
                .mapToDouble(device -> device.getDemandBps().getValue())
                .max()
                .orElseThrow();
    }

    private List<Incident> versions() {
        return results.stream()
                .flatMap(window -> window.getIncidentsList().stream())
                .toList();
    }
}
