package io.fabrictwin.twin.queues;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LatencyTest {
    private static final List<Integer> PORTS = Traffic.ports(0, SteppedFabric.PORTS, 1);
    private static final String WATERMARKS = "ingress_peak_bytes of each port, or peak_bytes of each VOQ";
    private static final SteppedFabric INCAST = new SteppedFabric(1, Traffic.incast(PORTS, 4, 2e6)).run();
    private static final SteppedFabric RING = new SteppedFabric(2, Traffic.ring(PORTS, 4, 2e7)).run();

    @Test
    void anIncastsTailIsReadFromItsWatermarks() {
        assertClose(INCAST, 0.99, 5);
        assertClose(INCAST, 0.5, 15);
    }

    @Test
    void staggeredSendersWaitLessThanTheirSummedWatermarks() {
        SteppedFabric fabric =
                new SteppedFabric(3, Traffic.incast(PORTS, 4, 2e6).staggered(1500)).run();
        double summedNs = new Mirrored(fabric, Mirrored.ALL)
                .last("ncp-0").getVoqsList().stream()
                        .filter(voq -> voq.getEgressPort().equals("eth-0"))
                        .mapToDouble(voq -> voq.getDepthBytes().getValue() * 8 / 100)
                        .sum();

        assertThat(summedNs).isGreaterThan(1.4 * fabric.latencyNs(0.99));
        assertClose(fabric, 0.99, 25);
    }

    @Test
    void anAllToAllsPeaksDoNotCoincide() {
        assertClose(new SteppedFabric(4, Traffic.allToAll(PORTS, 6e5, 1, 0)).run(), 0.99, 25);
    }

    @Test
    void pausedSendersMakeAFlatTopAndThePauseIsReportedApart() {
        SteppedFabric fabric = new SteppedFabric(5, Traffic.incast(PORTS, 4, 5e6));
        fabric.thresholdBytes = 1_000_000;

        assertClose(fabric.run(), 0.99, 5);
        assertClose(fabric, 0.5, 25);
        assertThat(new Mirrored(fabric, Mirrored.ALL).last("").getLatencies(0).getPausedShare())
                .isBetween(0.05, 0.4);
    }

    @Test
    void aRingOnTooFewLinksDrainsAtTheirRate() {
        SteppedFabric fabric = new SteppedFabric(6, Traffic.ring(PORTS, 4, 2e7));
        Arrays.fill(fabric.linksDown, 3);

        assertClose(fabric.run(), 0.99, 5);
    }

    @Test
    void aRingWithRoomHasTheIdlePathsLatencyEvenWithoutWatermarks() {
        for (var tier : List.of(Mirrored.ALL, Mirrored.VOQ_BYTES)) {
            Estimate p99 = new Mirrored(RING, tier).latency(0.99);

            assertThat(p99.getValue()).isCloseTo(RING.latencyNs(0.99), withinPercentage(8));
            assertThat(p99.getHigh()).isLessThan(3.0 * SteppedFabric.BASE_NS);
        }
    }

    @Test
    void lessTelemetryWidensTheBandAndNamesTheMissingCounter() {
        double truthNs = INCAST.latencyNs(0.99);
        double highNs = new Mirrored(INCAST, Mirrored.ALL).latency(0.99).getHigh();
        List<String> missing = new ArrayList<>();
        for (var tier : List.of(Mirrored.VOQ_BYTES, Mirrored.PORT_BYTES, Mirrored.LINK_STATE)) {
            Mirrored twin = new Mirrored(INCAST, tier);
            Estimate p99 = twin.latency(0.99);
            assertThat(p99.hasValue()).isFalse();
            assertThat(truthNs).isBetween(p99.getLow(), p99.getHigh());
            // At most, all 31 other ports hold 8 MB each for one 100G port.
            assertThat(p99.getHigh()).isBetween(highNs, 1.05 * 31 * 8e6 * 8 / 100);
            highNs = p99.getHigh();
            missing.add(twin.last("").getLatencies(0).getNarrowWith());
        }
        assertThat(missing).containsExactly(WATERMARKS, WATERMARKS, "out_bytes of each port");
    }

    @Test
    void aFewPacketsOfUnknownLatencyLeaveTheMedianAValueAndTheTailNone() {
        SteppedFabric fabric = new SteppedFabric(7, Traffic.ring(PORTS, 4, 2e7));
        fabric.accepted[5] = 0.5;
        Mirrored twin = new Mirrored(fabric.run(), Mirrored.VOQ_BYTES);

        assertThat(twin.latency(0.5).hasValue()).isTrue();
        assertThat(twin.latency(0.99).hasValue()).isFalse();
        assertThat(twin.latency(0.99).getHigh()).isGreaterThan(fabric.latencyNs(0.99));
    }

    @Test
    void theMirrorHasEachVoqOfAPortWithItsRatesAndItsPeak() {
        Results leaf = new Mirrored(INCAST, Mirrored.ALL).last("ncp-0");
        PortWindow port = leaf.getPorts(0);

        assertThat(port.getSenders()).isEqualTo(7);
        assertThat(port.getCreditBps().getValue()).isEqualTo(100e9);
        assertThat(port.getDepthBytes().getValue()).isCloseTo(6 * 2e6, withinPercentage(10));
        assertThat(port.getP99Ns().getValue()).isCloseTo(INCAST.latencyNs(0.99), withinPercentage(8));
        assertThat(leaf.getVoqsList()).hasSize(28).allSatisfy(voq -> {
            assertThat(voq.getDepthBytes().getBasis()).isEqualTo(Basis.MEASURED);
            assertThat(voq.getCreditBps().getValue()).isCloseTo(100e9 / 7, withinPercentage(20));
            assertThat(voq.getGuessed()).isFalse();
        });
    }

    @Test
    void withoutVoqsTheMatrixIsAGuessWhoseBandHoldsTheRing() {
        Mirrored twin = new Mirrored(RING, Mirrored.PORT_BYTES);
        List<VoqWindow> row = twin.last("").getVoqsList().stream()
                .filter(voq -> voq.getIngressDevice().equals("ncp-0"))
                .toList();
        double sentBps = twin.last("ncp-0").getPortsList().stream()
                .mapToDouble(PortWindow::getInBps)
                .sum();

        assertThat(row).hasSize(7).allMatch(VoqWindow::getGuessed);
        assertThat(row.stream().mapToDouble(VoqWindow::getDrainedBps).sum()).isCloseTo(sentBps, withinPercentage(1));
        assertThat(row).allSatisfy(voq -> {
            assertThat(voq.getCreditBps().getLow()).isZero();
            assertThat(voq.getCreditBps().getHigh()).isGreaterThan(0.85 * sentBps);
        });
        assertThat(new Mirrored(RING, Mirrored.ALL).last("").getVoqsList()).isEmpty();
    }

    @Test
    void headroomIsJudgedDuringBurstsAndAnIncastsSendersAreGrantedLittle() {
        assertThat(headroom(RING, "ncp-1")).isCloseTo(0.145, withinPercentage(5));
        assertThat(headroom(INCAST, "ncp-0")).isCloseTo(0.145, withinPercentage(5));
        assertThat(headroom(INCAST, "ncp-1")).isGreaterThan(4);
    }

    private static double headroom(SteppedFabric fabric, String leaf) {
        return new Mirrored(fabric, Mirrored.ALL)
                .last("").getDevicesList().stream()
                        .filter(device -> device.getDevice().equals(leaf))
                        .findFirst()
                        .orElseThrow()
                        .getHeadroom()
                        .getValue();
    }

    private static void assertClose(SteppedFabric fabric, double quantile, double percent) {
        Estimate estimate = new Mirrored(fabric, Mirrored.ALL).latency(quantile);
        double truthNs = fabric.latencyNs(quantile);

        assertThat(estimate.getValue()).isCloseTo(truthNs, withinPercentage(percent));
        assertThat(truthNs).isBetween(0.98 * estimate.getLow(), 1.02 * estimate.getHigh());
    }
}
