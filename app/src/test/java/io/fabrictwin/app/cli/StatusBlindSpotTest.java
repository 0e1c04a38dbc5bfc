package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.app.storage.StoredScenario;
import org.junit.jupiter.api.Test;

class StatusBlindSpotTest {
    @Test
    void aStallThatTheCountersCannotShowIsNotDenied() {
        assertThat(verdict("counters", "faults: [{kind: credit-stall, part: ncp-2|eth-1, at: 5s}]"))
                .isEqualToIgnoringCase("healthy: no open incidents, but a credit stall, incast or fabric shortage"
                        + " may not show: 8 leaves give no VOQ bytes");
    }

    @Test
    void aFabricWithVoqBytesIsClearedWithoutDoubt() {
        assertThat(verdict("voq-bytes", "")).isEqualToIgnoringCase("healthy: no open incidents");
    }

    private static String verdict(String tier, String faults) {
        StoredScenario fabric = new StoredScenario("""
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
