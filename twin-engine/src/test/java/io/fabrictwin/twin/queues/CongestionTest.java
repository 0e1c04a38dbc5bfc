package io.fabrictwin.twin.queues;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.RunTotals;
import io.fabrictwin.twin.Twin;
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
    void aPauseStormIsFoundWithoutVoqCountersAndAFewPausesOnAnIdlePortAreNone() {
        long secondNs = 1_000_000_000;
        long startNs = 1_800_000_000 * secondNs;
        long[] pausesPerS = {12_000, 300, 0};
        RunTotals totals = new RunTotals();
        Twin twin = new Twin(new Scope("test", "test"), FabricSettings.DEFAULT, totals);
        for (int sample = 0; sample < 10; sample++) {
            twin.accept(Tick.regular("test", startNs + sample * secondNs, secondNs));
            long atNs = startNs + sample * secondNs + secondNs / 2;
            FrameBuilder frame = new FrameBuilder("ncp-0");
            for (int port = 0; port < pausesPerS.length; port++) {
                frame.put(Kind.PORT, "eth-" + port, atNs, Metric.SPEED_BPS, 400_000_000_000L)
                        .put(Kind.PORT, "eth-" + port, atNs, Metric.OUT_BYTES, 0)
                        .put(Kind.PORT, "eth-" + port, atNs, Metric.PFC_IN_FRAMES, sample * pausesPerS[port]);
            }
            twin.accept(frame.build("test", atNs));
        }
        twin.accept(new Tick("test", startNs + 10 * secondNs, secondNs, Tick.Type.END));

        assertThat(totals.incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.getKind()).isEqualTo(IncidentKind.SLOW_RECEIVER);
            assertThat(incident.getSubject()).isEqualTo("ncp-0|eth-0");
            assertThat(incident.getImpact().getEffect()).isEqualTo(Impact.Effect.UNKNOWN);
        });
    }

    @Test
    void aBacklogAtAnIdlePortThatIsNotPausedIsACreditStall() {
        SteppedFabric fabric = new SteppedFabric(3, Traffic.ring(List.of(1, 5), 1, 2e7));
        fabric.accepted[5] = 0;
        fabric.windows = 5;

        only(new Mirrored(fabric.run(), Mirrored.ALL), IncidentKind.CREDIT_STALL, "ncp-1|eth-1");
    }

    @Test
    void aVoqThatWakesOnABoxThatRefreshesSlowlyIsNoCreditStall() {
        long secondNs = 1_000_000_000;
        long startNs = 1_800_000_000 * secondNs;
        RunTotals totals = new RunTotals();
        Twin twin = new Twin(new Scope("test", "test"), FabricSettings.DEFAULT, totals);
        for (int sample = 0; sample < 24; sample++) {
            twin.accept(Tick.regular("test", startNs + sample * secondNs, secondNs));
            long atNs = startNs + sample * secondNs + secondNs / 2;
            // The ports' rhythm is known by the time that the VOQ wakes, and the VOQs' is not.
            long refreshes = sample / 2;
            long sentBytes = Math.max(0, refreshes - 6) * 1_000_000_000;
            twin.accept(new FrameBuilder("ncp-0")
                    .put(Kind.PORT, "eth-0", atNs, Metric.IN_BYTES, refreshes * 1_000_000_000)
                    .put(Kind.PORT, "eth-1", atNs, Metric.OUT_BYTES, sentBytes)
                    .put(Kind.VOQ, "ncp-0|eth-1|0", atNs, Metric.OUT_BYTES, sentBytes)
                    .put(Kind.VOQ, "ncp-0|eth-1|0", atNs, Metric.DEPTH_BYTES, sentBytes > 0 ? 50_000 : 0)
                    .build("test", atNs));
        }
        twin.accept(new Tick("test", startNs + 24 * secondNs, secondNs, Tick.Type.END));

        assertThat(totals.incidents()).isEmpty();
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
