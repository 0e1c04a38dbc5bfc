package io.fabrictwin.twin.queues;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import org.junit.jupiter.api.Test;

class CongestionTest {
    private static final List<Integer> PORTS = Traffic.ports(0, SteppedFabric.PORTS, 1);

    @Test
    void anIncastNamesItsPortAndItsHeaviestSenderFirst() {
        SteppedFabric fabric = new SteppedFabric(1, Traffic.incast(List.of(0, 4, 8, 9, 10, 12), 1, 3e6));
        fabric.thresholdBytes = 1_000_000;
        fabric.run();

        for (var tier : List.of(Mirrored.ALL, Mirrored.VOQ_BYTES)) {
            Impact impact = only(new Mirrored(fabric, tier), IncidentKind.INCAST, "ncp-0|eth-0")
                    .getImpact();
            assertThat(impact.getTopSendersList()).hasSize(3).startsWith("ncp-2");
            assertThat(impact.getVictimsList()).contains("ncp-0|eth-0", "ncp-1|eth-0", "ncp-2|eth-2");
        }
    }

    @Test
    void aHostThatPausesItsPortIsASlowReceiver() {
        SteppedFabric fabric = new SteppedFabric(2, Traffic.ring(PORTS, 4, 2e7));
        fabric.accepted[5] = 0.5;
        Mirrored twin = new Mirrored(fabric.run(), Mirrored.ALL);

        assertThat(only(twin, IncidentKind.SLOW_RECEIVER, "ncp-1|eth-1")
                        .getImpact()
                        .getTopSendersList())
                .containsExactly("ncp-0");
        assertThat(fabric.latencyNs(0.99))
                .isBetween(twin.latency(0.99).getLow(), twin.latency(0.99).getHigh());
    }

    @Test
    void aBacklogAtAnIdlePortThatIsNotPausedIsACreditStall() {
        SteppedFabric fabric = new SteppedFabric(3, Traffic.ring(List.of(1, 5), 1, 2e7));
        fabric.accepted[5] = 0;
        fabric.windows = 5;

        only(new Mirrored(fabric.run(), Mirrored.ALL), IncidentKind.CREDIT_STALL, "ncp-1|eth-1");
    }

    @Test
    void aLeafWithTooFewLinksIsOneShortageThoughItBothSendsAndReceives() {
        SteppedFabric fabric = new SteppedFabric(4, Traffic.ring(PORTS, 4, 2e7));
        fabric.linksDown[3] = 3;

        Incident shortage = only(new Mirrored(fabric.run(), Mirrored.ALL), IncidentKind.FABRIC_SHORTAGE, "ncp-3");
        assertThat(shortage.getSummary()).contains("72%");
    }

    @Test
    void theQueuesOfAHealthyAllToAllAreNoIncident() {
        SteppedFabric fabric = new SteppedFabric(5, Traffic.allToAll(PORTS, 4e5, 1, 0));
        fabric.windows = 6;

        assertThat(fabric.run().latencyNs(0.99)).isGreaterThan(100_000);
        assertThat(new Mirrored(fabric, Mirrored.ALL).congestion()).isEmpty();
    }

    private static Incident only(Mirrored twin, IncidentKind kind, String subject) {
        assertThat(twin.congestion())
                .extracting(incident -> incident.getKind() + " " + incident.getSubject())
                .containsExactly(kind + " " + subject);
        return twin.congestion().get(0);
    }
}
