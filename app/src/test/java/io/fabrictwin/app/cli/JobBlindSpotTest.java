package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.testing.PlayedScenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A box without VOQ counters raises no incident for some faults, and that must not clear a job. */
class JobBlindSpotTest {
    private static final String RING = "workload: all-reduce, size: 40MB, compute: 150ms";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            counters;  credit-stall;     COMPLETED; Yes;         traffic_stopped
            voq-bytes; credit-stall;     COMPLETED; Yes;         credit_stall
            counters;  stalled-receiver; COMPLETED; No;          look at the host gpu-9
            counters;  slow-receiver;    COMPLETED; No;          look at the host gpu-9
            """)
    void aStoppedPortIsJudgedByWhatTheCountersCanShow(
            String tier, String fault, String state, String verdict, String reason) throws IOException {
        String faults = "faults: [{kind: " + fault + ", part: ncp-2|eth-1, at: 15s, for: 10s}]";

        assertThat(answer(tier, RING, faults, state))
                .startsWith("Was it the network? " + verdict + ": ")
                .contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            counters;  start: 15s;           FAILED;    No
            counters;  stop: 20s;            COMPLETED; No
            counters;  stop: 20s;            TIMEOUT;   Cannot tell
            voq-bytes; stop: 20s;            TIMEOUT;   No
            counters;  start: 100s;          COMPLETED; No
            counters;  start: 100s;          TIMEOUT;   Cannot tell
            counters;  ranks: 8;             FAILED;    No
            """)
    void idlePortsOnAHealthyFabricRaiseDoubtOnlyWhereAStallWouldLookTheSame(
            String tier, String shape, String state, String verdict) throws IOException {
        assertThat(answer(tier, RING + ", " + shape, "", state)).startsWith("Was it the network? " + verdict + ": ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            counters;  all-to-all, hot-experts: 2; Cannot tell; was pausing its host
            counters;  incast;                     No;          its own traffic
            voq-bytes; incast;                     No;          its own traffic
            """)
    void pausedHostsAreClearedOnlyWhereTheirCauseIsKnown(String tier, String workload, String verdict, String reason)
            throws IOException {
        assertThat(answer(tier, "workload: " + workload + ", size: 400MB, compute: 150ms", "", "COMPLETED"))
                .startsWith("Was it the network? " + verdict + ": ")
                .contains(reason);
    }

    /** The job holds every port from second 5 to 40. */
    private String answer(String tier, String job, String faults, String state) throws IOException {
        PlayedScenario fabric = new PlayedScenario("""
                fabric: small
                telemetry: {period: 1s, tier: %s}
                jobs: [{name: train, %s}]
                %s
                """.formatted(tier, job, faults), 45).playUntil(45);
        StringBuilder hosts = new StringBuilder("host,device,port\n");
        for (int port = 0; port < 32; port++) {
            hosts.append("gpu-%d,ncp-%d,eth-%d\n".formatted(port, port / 4, port % 4));
        }
        String jobs = "JobID|JobName|User|State|Start|End|NodeList\n1|train|ana|%s|%s|%s|gpu-[0-31]\n"
                .formatted(state, fabric.at(5), fabric.at(40));
        Ran.on(
                fabric.scope,
                "job",
                "--import",
                Files.writeString(folder.resolve("jobs.txt"), jobs),
                "--hosts",
                Files.writeString(folder.resolve("hosts.csv"), hosts));
        return Ran.on(fabric.scope, "job", "1").out();
    }
}
