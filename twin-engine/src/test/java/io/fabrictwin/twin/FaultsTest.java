package io.fabrictwin.twin;

import static io.fabrictwin.schemas.wire.results.IncidentKind.DEVICE_DOWN;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_DEGRADED;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_DOWN;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_FLAP;
import static io.fabrictwin.schemas.wire.results.IncidentKind.LINK_ISOLATED;
import static io.fabrictwin.schemas.wire.results.IncidentKind.REDUNDANCY_LOST;
import static io.fabrictwin.schemas.wire.results.IncidentKind.TELEMETRY_GAP;
import static io.fabrictwin.twin.ToyFabric.NEVER;
import static io.fabrictwin.twin.ToyFabric.faults;
import static io.fabrictwin.twin.ToyFabric.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.ToyFabric.Trouble;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FaultsTest {
    private final ToyFabric fabric = new ToyFabric(4, 3, 2, 1);

    private static Incident only(List<Incident> incidents, IncidentKind kind, String subject) {
        assertThat(incidents)
                .extracting(Incident::getKind, Incident::getSubject)
                .containsExactly(tuple(kind, subject));
        return incidents.get(0);
    }

    private static List<LinkWindow> links(List<Results> results, double endS) {
        return results.stream()
                .filter(window -> seconds(window.getWindowEndNs()) == endS)
                .flatMap(window -> window.getLinksList().stream())
                .toList();
    }

    @Test
    void randomFaultsGetOneRightIncidentInTime() {
        assertThat(LongStream.range(0, 25).mapToObj(seed -> new RandomFault(seed).mistake()))
                .containsOnly("");
    }

    @Test
    void aLinkThatGoesDownIsOneIncidentWithBothEndsAndItsImpact() {
        Incident down = only(faults(fabric.with(Trouble.DOWN, "e1|f2", 103, 200).run(260)), LINK_DOWN, "l1|f2");

        assertThat(down.getPeer()).isEqualTo("e1|f2");
        assertThat(seconds(down.getDetectedNs())).isBetween(103.0, 133.0);
        assertThat(seconds(down.getEndNs())).isBetween(200.0, 211.0);
        assertThat(down.getEvidenceList()).anyMatch(line -> line.contains("reported down"));
        assertThat(down.getImpact().getCapacityLostBps()).isCloseTo(640e9 / 6, withinPercentage(0.1));
        assertThat(down.getImpact().getLeavesList()).containsExactly("l1");
        assertThat(down.getImpact().getPortCount()).isEqualTo(2);
        assertThat(down.getImpact().hasCellsLost())
                .as("no failover time is given")
                .isFalse();
        assertThat(down.getImpact().getEffect()).isEqualTo(Impact.Effect.ABSORBED);
    }

    @Test
    void aSecondFallLeavesTheEndedIncidentAloneAndOpensAFlapThatEndsAfterFifteenQuietMinutes() {
        fabric.period = 30;
        List<Telemetry> records = fabric.with(Trouble.DOWN, "l0|f0", 100, 200)
                .with(Trouble.DOWN, "l0|f0", 700, 705)
                .run(1800);

        assertThat(faults(records)).extracting(Incident::getKind).containsExactly(LINK_DOWN, LINK_FLAP);
        assertThat(seconds(faults(records).get(0).getEndNs())).isBetween(200.0, 240.0);
        Incident flap = faults(records).get(1);
        assertThat(seconds(flap.getStartNs())).isBetween(700.0, 735.0);
        assertThat(seconds(flap.getDetectedNs())).isBetween(700.0, 790.0);
        assertThat(seconds(flap.getEndNs())).isBetween(1605.0, 1700.0);
    }

    @Test
    void fallsMoreThanFifteenMinutesApartAreTwoIncidents() {
        fabric.period = 30;
        fabric.with(Trouble.DOWN, "l0|f0", 100, 200).with(Trouble.DOWN, "l0|f0", 1300, 1305);

        assertThat(faults(fabric.run(1500)))
                .extracting(Incident::getKind, Incident::hasEndNs)
                .containsExactly(tuple(LINK_DOWN, true), tuple(LINK_DOWN, true));
    }

    @Test
    void aFallThatASilentEndTellsLateIsNotAFlap() {
        fabric.with(Trouble.SILENT, "e0", 80, 250).with(Trouble.DOWN, "l0|f0", 130, 170);

        assertThat(faults(fabric.run(320))).extracting(Incident::getKind).containsExactly(TELEMETRY_GAP, LINK_DOWN);
    }

    @Test
    void aDeadElementsLinksAreItsChildren() {
        Incident dead = only(faults(fabric.with(Trouble.DEAD, "e2", 101, 200).run(300)), DEVICE_DOWN, "e2");

        assertThat(dead.getChildrenList()).hasSize(8).contains("l0|f4", "l3|f5");
        assertThat(dead.getImpact().getLeavesList()).containsExactly("l0", "l1", "l2", "l3");
        assertThat(seconds(dead.getEndNs())).isBetween(200.0, 230.0);
    }

    @Test
    void aRebootBetweenTwoSamplesIsStillOneIncident() {
        for (int seed = 0; seed < 5; seed++) {
            ToyFabric quick = new ToyFabric(4, 3, 2, seed).with(Trouble.DEAD, "e2", 101, 103);
            assertThat(only(faults(quick.run(200)), DEVICE_DOWN, "e2").hasEndNs())
                    .isTrue();
        }
    }

    @Test
    void aRebootIsOneIncidentThoughItsTelemetryComesBackLongAfterItsLinks() {
        fabric.with(Trouble.DEAD, "e2", 61, 110).with(Trouble.SILENT, "e2", 100, 230);

        assertThat(only(faults(fabric.run(300)), DEVICE_DOWN, "e2").hasEndNs()).isTrue();
    }

    @Test
    void telemetryThatNeverComesBackAfterARebootIsAGap() {
        fabric.with(Trouble.DEAD, "e2", 61, 110).with(Trouble.SILENT, "e2", 100, 900);

        assertThat(faults(fabric.run(500))).extracting(Incident::getKind).containsExactly(DEVICE_DOWN, TELEMETRY_GAP);
    }

    @Test
    void aDeadElementIsOneIncidentWhereItsNeighboursStatusLagsByHalfAMinute() {
        fabric.period = 1;
        fabric.refresh = 10;
        fabric.statusLags = true;
        fabric.withheld.add(Metric.FLAPS);

        assertThat(only(faults(fabric.with(Trouble.DEAD, "e2", 61, 110).run(170)), DEVICE_DOWN, "e2")
                        .hasEndNs())
                .isTrue();
    }

    @Test
    void anIdleLinkWithNoStatusIsDownWhenItsCorrectedErrorsStop() {
        fabric.load = (leaf, time) -> 0;

        Incident down = only(
                faults(fabric.withoutStatus()
                        .with(Trouble.DOWN, "l1|f2", 103, 200)
                        .run(260)),
                LINK_DOWN,
                "l1|f2");
        assertThat(seconds(down.getDetectedNs())).isBetween(103.0, 133.0);
        assertThat(seconds(down.getEndNs())).isBetween(200.0, 220.0);
    }

    @Test
    void aLinkThatStaysDownAfterItsDeviceReturnsGetsItsOwnIncident() {
        fabric.with(Trouble.DEAD, "e2", 101, 200).with(Trouble.DOWN, "l0|f4", 150, NEVER);

        assertThat(faults(fabric.run(300)))
                .extracting(Incident::getKind)
                .containsExactlyInAnyOrder(DEVICE_DOWN, LINK_DOWN);
    }

    @Test
    void chipsOfOneBoxThatAreLostTogetherAreOneIncident() {
        ToyFabric chassis = new ToyFabric(4, List.of("fc1/asic0", "fc1/asic1", "fc2/asic0", "fc2/asic1"), 1, 1)
                .with(Trouble.DEAD, "fc1/asic0", 101, NEVER)
                .with(Trouble.DEAD, "fc1/asic1", 101, NEVER);

        assertThat(only(faults(chassis.run(200)), DEVICE_DOWN, "fc1").getChildrenList())
                .contains("fc1/asic0", "fc1/asic1");
    }

    @Test
    void anUnmonitoredPeerIsJudgedByItsNeighbours() {
        fabric.unmonitored.addAll(List.of("e0", "e1"));
        fabric.with(Trouble.DEAD, "e0", 101, NEVER).with(Trouble.DOWN, "l2|f2", 150, NEVER);

        assertThat(faults(fabric.run(220)))
                .extracting(Incident::getKind, Incident::getSubject)
                .containsExactly(tuple(DEVICE_DOWN, "e0"), tuple(LINK_DOWN, "l2|f2"));
    }

    @Test
    void aHostPortIsWatchedLikeALink() {
        fabric.with(Trouble.DOWN, "l2|p1", 101, NEVER).with(Trouble.DECAY, "l3|p0", 110, NEVER, 1.05);

        List<Incident> incidents = faults(fabric.run(250));
        assertThat(incidents)
                .extracting(Incident::getKind, Incident::getSubject)
                .containsExactly(tuple(LINK_DOWN, "l2|p1"), tuple(LINK_DEGRADED, "l3|p0"));
        assertThat(incidents.get(0).getImpact().getPortsList()).containsExactly("l2|p1");
    }

    @Test
    void aDecayingLinkIsAWarningAndThenAFailoverAndRanksFirst() {
        fabric.with(Trouble.DECAY, "l2|f1", 100, NEVER, 1.05).with(Trouble.ISOLATED, "l2|f1", 300, NEVER);
        List<Telemetry> records = fabric.run(340);

        assertThat(faults(records)).extracting(Incident::getKind).containsExactly(LINK_DEGRADED, LINK_ISOLATED);
        LinkWindow worst = links(ToyFabric.results(records), 250).stream()
                .max(Comparator.comparing(LinkWindow::getRisk))
                .orElseThrow();
        assertThat(worst.getDevice() + "|" + worst.getLink()).isEqualTo("l2|f1");
        assertThat(worst.getErrorGrowthPerMin()).isCloseTo(Math.pow(1.05, 60), withinPercentage(25));
        Estimate left = worst.getIsolationInS();
        double toOneErrorInTenThousandBits =
                Math.log(1e-4 * worst.getSpeedBps() / worst.getFecCorrectedPerS()) / Math.log(1.05);
        assertThat(left.getValue()).isCloseTo(toOneErrorInTenThousandBits, withinPercentage(15));
        assertThat(left.getLow()).isLessThan(left.getValue());
    }

    @Test
    void liftingAnIsolationThatOneEndReportedLeavesNoWarningAtTheOther() {
        for (int lifted = 200; lifted < 210; lifted += 2) {
            for (String end : List.of("e1|f2", "l1|f2")) {
                ToyFabric oneSided = new ToyFabric(4, 3, 2, 1).with(Trouble.ISOLATED, end, 103, lifted);
                oneSided.isolatesOneEnd = true;

                only(faults(oneSided.run(280)), LINK_ISOLATED, "l1|f2");
            }
        }
    }

    @Test
    void silentLossIsMeasuredOnParallelLinksAndOnLoneOnes() {
        for (int parallel = 1; parallel <= 2; parallel++) {
            List<Telemetry> records = new ToyFabric(3, 6, parallel, 1)
                    .with(Trouble.LOSS, "e0|f0", 100, NEVER, 0.01)
                    .run(300);

            assertThat(only(faults(records), LINK_DEGRADED, "l0|f0")
                            .getImpact()
                            .getCellsLost()
                            .getValue())
                    .isPositive();
            assertThat(links(ToyFabric.results(records), 290).stream().filter(link -> link.getLossRatio() > 0))
                    .singleElement()
                    .satisfies(link -> assertThat(link.getLossRatio()).isCloseTo(0.01, withinPercentage(20)));
        }
    }

    @Test
    void aDeadCollectorIsOneGapAndNoFailover() {
        List.of("e0", "e1", "e2").forEach(element -> {
            fabric.collectors.put(element, "second");
            fabric.with(Trouble.SILENT, element, 100, 200);
        });

        List<Incident> incidents = faults(fabric.run(260));
        assertThat(incidents).extracting(Incident::getKind).containsExactly(TELEMETRY_GAP);
        assertThat(incidents.get(0).getChildrenList()).containsExactly("e0", "e1", "e2");
        assertThat(incidents.get(0).getSummary()).contains("collector second");
    }

    @Test
    void theLastSpareElementGoingIsOneLossOfRedundancyUntilItReturns() {
        List<Incident> incidents =
                ToyFabric.incidents(fabric.with(Trouble.DEAD, "e0", 101, 200).run(300));

        assertThat(incidents).extracting(Incident::getKind).containsExactly(DEVICE_DOWN, REDUNDANCY_LOST);
        assertThat(incidents.get(1).getImpact().getLeavesList()).hasSize(4);
        assertThat(seconds(incidents.get(1).getEndNs())).isBetween(200.0, 250.0);
    }

    @Test
    void aLinkThatLeavesSparesLosesNoRedundancy() {
        fabric.speedUp = 2.5;

        only(ToyFabric.incidents(fabric.with(Trouble.DOWN, "l0|f0", 101, NEVER).run(200)), LINK_DOWN, "l0|f0");
    }

    @Test
    void aFailoverThatLeavesTooLittleIsSaidToSlowTraffic() {
        fabric.speedUp = 1.1;
        fabric.load = (leaf, time) -> time < 100 ? 0.95 : 0.73;

        Incident dead = only(faults(fabric.with(Trouble.DEAD, "e0", 101, NEVER).run(200)), DEVICE_DOWN, "e0");
        assertThat(dead.getImpact().getEffect()).isEqualTo(Impact.Effect.SLOWED);
    }
}
