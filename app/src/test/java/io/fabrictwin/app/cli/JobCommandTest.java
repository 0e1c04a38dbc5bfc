package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.analytics.testing.PlayedScenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobCommandTest {
    private static PlayedScenario fabric;

    /** Host gpu-00N has a rail on ncp-(N-1) and another on ncp-(N+3), for each of the four ports of a leaf. */
    @BeforeAll
    static void storeAFabricAndItsJobs(@TempDir Path folder) throws IOException {
        fabric = new PlayedScenario(PlayedScenario.BUSY_RING + """
                faults:
                  - {kind: reboot, part: ncf-1, at: 30s, for: 15s}
                  - {kind: telemetry-outage, part: ncp-0, at: 70s, for: 10s}
                  - {kind: link-down, part: ncp-2|eth-1, at: 95s}
                """, 105).playUntil(105);
        StringBuilder hosts = new StringBuilder("host,device,port\n");
        for (int port = 0; port < 32; port++) {
            hosts.append("gpu-%03d,ncp-%d,eth-%d%n".formatted(port % 16 + 1, port / 4, port % 4));
        }
        String jobs = "JobID|JobName|User|State|Start|End|NodeList\n"
                + job("100", 5, 25, "gpu-[001-016]")
                + job("101", 10, 60, "gpu-[001-004,009]")
                + job("102", 55, 90, "gpu-001")
                + job("103", 5, 25, "gpu-001,cpu-7")
                + job("104", 5, 20, "gpu-005")
                + job("104", 25, 50, "gpu-006")
                + job("105", -500, 20, "gpu-005")
                + job("106", 85, 0, "gpu-[009-010]");
        Ran imported = Ran.on(
                fabric.scope,
                "job",
                "--import",
                Files.writeString(folder.resolve("jobs.txt"), jobs),
                "--hosts",
                Files.writeString(folder.resolve("hosts.csv"), hosts));
        assertThat(imported.out()).contains("Imported 8 allocations (1 running)", "16 hosts on 32 ports", "'cpu-7'");
    }

    @Test
    void aJobThatRanOnAHealthyFabricIsCleared() throws IOException {
        JsonNode answer = answer("100");

        assertThat(answer.get("verdict").asText()).isEqualTo("no");
        assertThat(answer.at("/attempts/0/coverage").asDouble()).isEqualTo(1);
        assertThat(answer.at("/attempts/0/queues/0/worst_p99_ns/low").asDouble())
                .isPositive();
    }

    @Test
    void aJobThatADeadElementSlowedIsToldSo() {
        assertThat(Ran.on(fabric.scope, "job", "101").out())
                .startsWith("Was it the network? Yes: ")
                .contains("device_down", "ncf-1", "gpu-[001-004,009]: 10 ports");
    }

    @Test
    void missingDataOrAnUnmappedHostNeverClearsAJob() throws IOException {
        assertThat(answer("102").get("reason").asText()).contains("on the least seen");
        assertThat(answer("103").get("reason").asText()).contains("cpu-7");
        for (String job : new String[] {"102", "103", "105"}) {
            assertThat(answer(job).get("verdict").asText()).isEqualTo("cannot_tell");
        }
    }

    @Test
    void eachAllocationOfARequeuedJobIsJudged() throws IOException {
        assertThat(answer("104").findValuesAsText("verdict")).containsExactly("yes", "no", "yes");
    }

    @Test
    void anOpenIncidentNamesItsJobsAndTheHostToAvoid() throws IOException {
        JsonNode open =
                Ran.on(fabric.scope, "incidents", "--open", "--json").json().get("incidents");

        assertThat(open).anySatisfy(incident -> {
            assertThat(incident.get("subject").asText()).isEqualTo("ncp-2|eth-1");
            assertThat(incident.get("jobs").toString()).isEqualTo("[\"106\"]");
            assertThat(incident.get("avoid_hosts").asText()).isEqualTo("gpu-010");
        });
        assertThat(answer("106").get("verdict").asText()).isEqualTo("yes");
    }

    @Test
    void anIdThatWasUsedAgainAnswersForOneJobAndNamesTheOther(@TempDir Path folder) throws IOException {
        Path jobs = Files.writeString(
                folder.resolve("jobs.txt"),
                "JobID|JobName|User|State|Start|End|NodeList\n9|old|bob|COMPLETED|1570000000|1570000600|gpu-002\n"
                        + job("9", 5, 25, "gpu-001"));
        Ran.on(fabric.scope, "job", "--import", jobs);

        assertThat(Ran.on(fabric.scope, "job", "9").out())
                .startsWith("Was it the network? No")
                .contains("also gave this id to bob's job old; ask for it with --at 2019-10-02T07:06:40.000Z");
        assertThat(Ran.on(fabric.scope, "job", "9", "--at", "2020-01-01").out()).contains("Job 9 (old)");
    }

    @Test
    void anUnknownJobIsRefusedWithTheNearest() {
        Ran ran = Ran.on(fabric.scope, "job", "1001");

        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).contains("no job '1001'", "did you mean '100'");
    }

    @Test
    void theZoneIsNotedOnlyWhereItWasAssumed(@TempDir Path folder) throws IOException {
        Path jobs = Files.writeString(folder.resolve("jobs.txt"), """
                JobID|JobName|User|State|Start|End|NodeList
                7|train|ana|COMPLETED|2020-01-01T00:00:00|2020-01-01T01:00:00|gpu-001
                """);

        assertThat(Ran.on(fabric.scope, "job", "--import", jobs).out()).contains("give --zone");
        assertThat(Ran.on(fabric.scope, "job", "--import", jobs, "--zone", "UTC")
                        .out())
                .contains("Imported 1 allocation")
                .doesNotContain("zone");
    }

    private static JsonNode answer(String job) throws IOException {
        return Ran.on(fabric.scope, "job", job, "--json").json();
    }

    private static String job(String id, int from, int to, String hosts) {
        return String.join(
                        "|",
                        id,
                        "train",
                        "ana",
                        to == 0 ? "RUNNING" : "COMPLETED",
                        fabric.at(from).toString(),
                        to == 0 ? "Unknown" : fabric.at(to).toString(),
                        hosts)
                + "\n";
    }
}
