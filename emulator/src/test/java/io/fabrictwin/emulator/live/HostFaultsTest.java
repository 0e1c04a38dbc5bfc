package io.fabrictwin.emulator.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class HostFaultsTest {
    private static final long SECOND_NS = 1_000_000_000L;

    @Test
    void theOtherRanksWaitInTheCollectiveForASlowGpu() {
        LiveFabric fabric = fabric("{kind: slow-gpu, part: gpu-002|eth1, rate: 0.5}");
        fabric.advanceTo(30 * SECOND_NS);

        HostState host = host(fabric, 1);
        assertThat(host.rails().get(1).clockMhz()).isLessThan(1000);
        assertThat(host.collectives().get(0).meanNs()
                        - host.collectives().get(1).meanNs())
                .isCloseTo(100e6, withinPercentage(6));
    }

    @Test
    void aNicThatDropsSlowsItsJobAndPausesNobody() {
        LiveFabric healthy = fabric("");
        LiveFabric fabric = fabric("{kind: nic-drops, part: gpu-002|eth1, rate: 0.002}");
        healthy.advanceTo(10 * SECOND_NS);
        fabric.advanceTo(10 * SECOND_NS);

        assertThat(fabric.meanCollectiveNs(0) / healthy.meanCollectiveNs(0)).isCloseTo(2, withinPercentage(5));
        assertThat(host(fabric, 1).rails())
                .map(rail -> rail.counters().get(Metric.DROPPED_PACKETS) > 0)
                .containsExactly(false, true, false, false);
        assertThat(host(fabric, 1).rails())
                .map(rail -> rail.counters().get(Metric.RETRANSMITS) > 0)
                .containsExactly(true, false, false, false);
        assertThat(host(fabric, 1).rails())
                .map(rail -> rail.counters().get(Metric.PFC_IN_FRAMES))
                .containsOnly(0L);
    }

    @Test
    void aHostsCountersRestartWithItAndNotWithItsLeaf() {
        LiveFabric fabric = fabric(
                "{kind: host-reboot, part: gpu-001, at: 10s, for: 5s}, {kind: reboot, part: ncp-4, at: 10s, for: 5s}");
        fabric.advanceTo(12 * SECOND_NS);
        assertThat(fabric.readHost(0)).isNull();
        fabric.advanceTo(16 * SECOND_NS);

        assertThat(host(fabric, 0).bootTimeS()).isEqualTo(15);
        assertThat((double) host(fabric, 1).rails().get(0).counters().get(Metric.IN_BYTES)
                        / host(fabric, 0).rails().get(0).counters().get(Metric.IN_BYTES))
                .isBetween(9.0, 13.0);
    }

    private static HostState host(LiveFabric fabric, int host) {
        return Objects.requireNonNull(fabric.readHost(host));
    }

    private static LiveFabric fabric(String faults) {
        LiveFabric fabric = new LiveFabric(ScenarioFile.parse("scenario", """
    hosts: {rails: 4}
    jobs: [{workload: all-reduce, size: 100MB, compute: 100ms}]
    faults: [%s]
    """.formatted(faults)), 0);
        fabric.beginScript();
        return fabric;
    }
}
