package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.analytics.testing.PlayedScenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One long job, slowed by one thing after another, with hosts that LLDP names. */
class JobCausesTest {
    private static final int SECONDS = 860;
    private static PlayedScenario fabric;

    @BeforeAll
    static void playTheJob(@TempDir Path folder) throws IOException {
        fabric = new PlayedScenario("""
    hosts: {rails: 4}
    telemetry: {period: 10s, tier: voq-bytes}
    jobs: [{name: llm, workload: all-reduce, size: 400MB, compute: 30ms}]
    faults:
      - {kind: slow-receiver, part: gpu-003|eth1, rate: 0.3, at: 120s, for: 80s}
      - {kind: device-down, part: ncf-2, at: 110s, for: 90s}
      - {kind: slow-gpu, part: gpu-006|eth2, rate: 0.4, at: 330s, for: 100s}
      - {kind: link-down, part: ncp-1|fab-0, at: 325s, for: 100s}
      - {kind: host-reboot, part: gpu-005, at: 520s, for: 40s}
      - {kind: device-down, part: ncf-1, at: 700s, for: 120s}
    """, SECONDS);
        StringBuilder metrics = new StringBuilder();
        for (int second = 20; second <= SECONDS; second += 20) {
            fabric.runUntil(second);
            for (int host = 0; host < 8; host++) {
                metrics.append(fabric.page(host)
                        .replace("{", "{instance=\"gpu-00" + (host + 1) + ":9100\",")
                        .replaceAll("(?m)^node_boot.*\n", "")
                        .replace("\n", " " + fabric.at(second).toEpochMilli() + "\n"));
            }
        }
        fabric.playUntil(SECONDS);
        Path jobs = Files.writeString(
                folder.resolve("jobs.txt"),
                "JobID|JobName|User|State|Start|End|NodeList\n"
                        + "1|short|ana|COMPLETED|%s|%s|gpu-[001-008]\n2|llm|ana|COMPLETED|%1$s|%s|gpu-[001-008]\n"
                                .formatted(fabric.at(0), fabric.at(100), fabric.at(SECONDS - 10)));
        assertThat(Ran.on(fabric.scope, "job", "--import", jobs).out()).contains("8 hosts on 32 ports");
        assertThat(Ran.on(fabric.scope, "job", "--host-data", Files.writeString(folder.resolve("hosts.prom"), metrics))
                        .out())
                .contains("of 8 hosts");
    }

    @Test
    void aSlowHostIsTheCauseThoughAnElementIsDownAndItsPortComesFirst() throws IOException {
        JsonNode answer = answer(160, 200);

        assertThat(verdict(answer)).isEqualTo("no host gpu-003");
        assertThat(answer.at("/attempts/0/queues/0/port").asText()).isEqualTo("ncp-1|eth-1");
        assertThat(Instant.parse(answer.at("/slowdown/since").asText())).isBetween(fabric.at(105), fabric.at(135));
    }

    @Test
    void aSlowGpuIsFoundBesideALinkThatWasAbsorbed() throws IOException {
        JsonNode answer = answer(300, 450);

        assertThat(verdict(answer)).isEqualTo("no host gpu-006");
        assertThat(answer.get("suspects")).hasSize(1);
        assertThat(answer.at("/attempts/0/evidence").toString()).contains("GPU2 comes late", "GPU 2 ran at");
        // Its 92 ms iteration grows by 45 ms.
        assertThat(answer.at("/slowdown/lost_share").asDouble()).isBetween(0.29, 0.36);
    }

    @Test
    void aLargeJobIsMeasuredFromSomeOfItsLeavesAndItsSlowHostIsFoundOnAnother(@TempDir Path folder) throws IOException {
        PlayedScenario large = new PlayedScenario("""
                fabric: {preset: ddc-1280, leaves: 8}
                hosts: {rails: 4}
                telemetry: {period: 10s, tier: counters}
                jobs: [{name: llm, workload: all-reduce, size: 800MB, compute: 30ms}]
                faults: [{kind: slow-receiver, part: gpu-003|eth1, rate: 0.3, at: 120s, for: 60s}]
                """, 220).playUntil(220);
        Ran.on(
                large.scope,
                "job",
                "--import",
                Files.writeString(
                        folder.resolve("jobs.txt"),
                        "JobID|JobName|User|State|Start|End|NodeList\n1|llm|ana|COMPLETED|%s|%s|gpu-[001-128]\n"
                                .formatted(large.at(0), large.at(210))));

        JsonNode answer = Ran.on(large.scope, "job", "1", "--json").json();

        assertThat(answer.at("/attempts/0/ports").asInt()).isEqualTo(512);
        assertThat(verdict(answer)).isEqualTo("no host gpu-003");
        assertThat(Instant.parse(answer.at("/slowdown/since").asText())).isBetween(large.at(105), large.at(135));
    }

    @Test
    void allOfAHostsRailsGoingDownIsTheHost() throws IOException {
        assertThat(verdict(answer(500, 600))).isEqualTo("no host gpu-005");
    }

    @Test
    void aQuietTimeOfTheSameJobIsCleared() throws IOException {
        assertThat(verdict(answer(230, 300))).isEqualTo("no none ");
    }

    @Test
    void aLostElementIsTheNetworkAndScoresTheWhatIfThatForetoldIt() throws IOException {
        Ran.on(
                        fabric.scope,
                        "what-if",
                        "--drain",
                        "ncf-1",
                        "--from",
                        fabric.at(610),
                        "--to",
                        fabric.at(690),
                        "--store-as",
                        "upgrade",
                        "--json")
                .json();

        JsonNode answer = answer(650, 840);

        assertThat(verdict(answer)).isEqualTo("yes network ncf-1");
        // Four ports of 100 Gb/s share the six links of 57.25 that are left.
        assertThat(answer.at("/attempts/0/what_ifs/0/measured").asDouble()).isCloseTo(400 / 343.5, within(0.03));
        assertThat(Ran.on(fabric.scope, "job", "2", "--from", fabric.at(650)).out())
                .contains("CAME TRUE", "upgrade (drain ncf-1)");
    }

    @Test
    void theListPutsTheSlowedJobFirst() throws IOException {
        JsonNode jobs = Ran.on(fabric.scope, "job", "--json").json().get("jobs");

        assertThat(jobs.findValuesAsText("job")).containsExactly("2", "1");
        assertThat(jobs.at("/0/cause").asText()).isEqualTo("host");
        assertThat(jobs.at("/1/slowdown").isNull()).isTrue();
    }

    private static JsonNode answer(int from, int to) throws IOException {
        return Ran.on(fabric.scope, "job", "2", "--from", fabric.at(from), "--to", fabric.at(to), "--json")
                .json();
    }

    private static String verdict(JsonNode answer) {
        return answer.get("verdict").asText() + " " + answer.get("cause").asText() + " "
                + answer.at("/suspects/0").asText();
    }
}
