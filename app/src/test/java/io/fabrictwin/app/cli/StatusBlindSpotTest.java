package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.testing.PlayedScenario;
import org.junit.jupiter.api.Test;

class StatusBlindSpotTest {
    @Test
    void aStallShowsOnPortCountersAlone() {
        assertThat(verdict("counters", "faults: [{kind: credit-stall, part: ncp-2|eth-1, at: 8s}]"))
                .isEqualTo("IMPAIRED: 32 busy ports stopped together, though hosts have packets to send");
    }

    @Test
    void whatPortCountersCannotShowIsNotDenied() {
        assertThat(verdict("counters", ""))
                .isEqualTo("HEALTHY: no open incidents, but 8 leaves give no VOQ bytes, so an incast may not show");
    }

    @Test
    void aFabricWithVoqBytesIsClearedWithoutDoubt() {
        assertThat(verdict("voq-bytes", "")).isEqualToIgnoringCase("healthy: no open incidents");
    }

    private static String verdict(String tier, String faults) {
        PlayedScenario fabric = new PlayedScenario("""
                fabric: small
                telemetry: {period: 1s, tier: %s}
                jobs: [{name: train, workload: all-reduce, size: 40MB, compute: 150ms}]
                %s
                """.formatted(tier, faults), 20).playUntil(20);
        return Ran.on(fabric.scope, "status", "--at", fabric.at(17))
                .out()
                .lines()
                .findFirst()
                .orElseThrow();
    }
}
