package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WhatIfCommandTest {
    @TempDir
    Path folder;

    private Path recording;

    /** Two leaves send each other a tenth of a 100G port's rate, over one 60G link to each of three elements. */
    @BeforeEach
    void writeRecording() throws IOException {
        List<String> rows = new ArrayList<>(List.of("time,device,kind,name,metric,value"));
        for (int second = 0; second < 8; second++) {
            long bytes = 1_250_000_000L * second;
            for (int leaf = 0; leaf < 2; leaf++) {
                String device = "2026-01-05T02:14:0" + second + "Z,ncp-" + leaf;
                rows.add(device + ",device,,role,leaf");
                rows.add(device + ",port,eth-0,speed_bps,100000000000");
                rows.add(device + ",port,eth-0,in_bytes," + bytes);
                rows.add(device + ",port,eth-0,out_bytes," + bytes);
                rows.add(device + ",voq,ncp-" + (1 - leaf) + "|eth-0|0,out_bytes," + bytes);
                for (int element = 0; element < 3; element++) {
                    rows.add(device + ",link,fab-" + element + ",peer,ncf-" + element + "|fab-" + leaf);
                    rows.add(device + ",link,fab-" + element + ",speed_bps,60000000000");
                    rows.add(device + ",link,fab-" + element + ",up,1");
                }
            }
        }
        recording = Files.write(folder.resolve("samples.csv"), rows);
    }

    @Test
    void checkMakesTheVerdictTheExitStatus() {
        Ran safe = whatIf("--drain", "ncf-0", "--check");

        assertThat(safe.status()).isZero();
        assertThat(safe.out()).startsWith("SAFE: ");
        assertThat(whatIf("--drain", "ncf-0", "--fail", "ncf-1", "--check").status())
                .isEqualTo(3);
        assertThat(whatIf("--fail", "ncp-1", "--check").status()).isEqualTo(4);
        assertThat(whatIf("--fail", "ncp-1").status()).isZero();
    }

    @Test
    void aScenarioFileAndFlagsAddUp() throws IOException {
        Path scenario = Files.writeString(folder.resolve("scenario.yaml"), "drain: [ncf-0]\nlink-speed: 50G\n");
        JsonNode answer = whatIf("--scenario", scenario, "--fail", "ncp-0|fab-1", "--json")
                .json();

        assertThat(answer.get("verdict").asText()).isEqualTo("degraded");
        assertThat(answer.at("/slowdown/value").asDouble()).isCloseTo(2, within(0.001));
        assertThat(answer.at("/latency/p99_ns/basis").asText()).isEqualTo("predicted");
    }

    @Test
    void eachAndThePlanCoverEveryPart() throws IOException {
        assertThat(whatIf("--each").out()).startsWith("SAFE: of 9 single failures, 9 are safe");
        assertThat(whatIf("--plan-upgrade", "--json").json().get("waves")).hasSize(3);
    }

    @Test
    void theCellEngineAgreesWithTheClosedFormOfAChange() throws IOException {
        Ran ran = whatIf("--simulate", "--drain", "ncf-0", "--drain", "ncf-1", "--budget", "100ms", "--json");

        assertThat(ran.json().get("verdict").asText()).isEqualTo("degraded");
        assertThat(ran.err()).startsWith("Simulating will take about");
        assertThat(ran.json().at("/slowdown/value").asDouble()).isCloseTo(100 / 60.0, within(0.03));
        assertThat(ran.json().at("/fast_slowdown/value").asDouble()).isCloseTo(100 / 60.0, within(0.01));
        assertThat(whatIf("--simulate", "--fail", "ncp-1", "--check").status()).isEqualTo(4);
    }

    @Test
    void oneFlowUnderEcmpHasOneLinkAndSprayingHasThemAll() throws IOException {
        Path page = folder.resolve("designs.html");

        JsonNode designs = whatIf(
                        "--compare", "--channels", "1", "--no-ecn", "--budget", "200ms", "--html", page, "--json")
                .json()
                .get("designs");

        Map<String, Double> slowdowns = new HashMap<>();
        designs.forEach(design -> slowdowns.put(
                design.get("transport").asText(), design.at("/slowdown/value").asDouble()));
        assertThat(slowdowns).containsOnlyKeys("scheduled", "ecmp", "ecmp-lossy", "adaptive", "uec");
        assertThat(slowdowns.get("ecmp")).isCloseTo(100 / 60.0, within(0.03));
        assertThat(slowdowns.get("adaptive")).isCloseTo(1, within(0.02));
        assertThat(slowdowns.get("uec")).isCloseTo(1, within(0.06));
        assertThat(Files.readString(page)).contains("<svg", "ecmp-lossy", "1.67x");
    }

    @Test
    void aRecordingThatDoesNotShowWhatCrossesTheFabricIsNotSimulated() throws IOException {
        Files.write(
                recording,
                Files.readAllLines(recording).stream()
                        .filter(row -> !row.contains(",voq,"))
                        .toList());

        assertRefused(whatIf("--transport", "uec"), "neither VOQs nor fabric links");
        assertRefused(whatIf("--compare", "--transport", "uec"), "takes no --transport");
        assertRefused(whatIf("--simulate", "--each"), "fast model");
        assertRefused(whatIf("--queue-pairs", "4"), "go with --simulate");
    }

    @Test
    void mistakesGetOneLineAndStatusTwo() throws IOException {
        Path scenario = Files.writeString(folder.resolve("scenario.yaml"), "drian: [ncf-0]\n");

        assertRefused(whatIf("--drain", "ncf0"), "did you mean 'ncf-0'");
        assertRefused(whatIf("--scenario", scenario), "'drain'");
        assertRefused(whatIf("--load", "0"), "from 0.01 to 100");
        assertRefused(whatIf("--check"), "needs a change");
        assertRefused(whatIf("--last", "1h"), "cannot go with a file");
    }

    private static void assertRefused(Ran ran, String why) {
        assertThat(ran.status()).isEqualTo(Cli.BAD_INPUT);
        assertThat(ran.err()).contains(why).hasLineCount(1);
    }

    private Ran whatIf(Object... flags) {
        return Ran.command(
                Stream.concat(Stream.of("what-if", recording), Stream.of(flags)).toArray());
    }
}
