package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The twin against the cell engine, on two pods whose every byte crosses the second stage. */
class TwoStagesTest {
    private static final String SCENARIO = """
            duration: 1s
            fabric: {pods: 2, leaves: 2, ports-per-leaf: 2, port-speed: 1G,
                     elements: 5, links-per-pair: 2, spines-per-plane: 2, link-speed: 260M}
            hardware: {leaf-delay: 60us, hop-delay: 40us}
            telemetry: {period: 100ms}
            jobs: [{workload: all-gather, size: 4MB, compute: 40ms,
                    ports: [ncp-0|eth-0, ncp-2|eth-0, ncp-0|eth-1, ncp-2|eth-1,
                            ncp-1|eth-0, ncp-3|eth-0, ncp-1|eth-1, ncp-3|eth-1]}]
            """;

    @TempDir
    static Path folder;

    private static Path recording;
    private static JsonNode truth;

    @BeforeAll
    static void simulate() throws IOException {
        recording = folder.resolve("run.ftr");
        Path scenario = Files.writeString(folder.resolve("scenario.yaml"), SCENARIO);
        truth = Ran.command("simulate", "--scenario", scenario, "--mode", "credit", "-o", recording, "--json")
                .json();
    }

    @Test
    void theLongerPathCountsInTheLatency() throws IOException {
        JsonNode replayed = Ran.command("replay", recording, "--json").json();

        assertThat(replayed.at("/latency/p99_ns/value").asDouble())
                .isCloseTo(truth.at("/latency/p99_ns").asDouble(), withinPercentage(15));
    }

    @Test
    void halfAPlaneSlowsAllOfThemThoughTheirSumWouldDo() throws IOException {
        JsonNode answer =
                Ran.command("what-if", recording, "--fail", "ncf-10", "--json").json();

        assertThat(answer.get("verdict").asText()).isEqualTo("degraded");
    }
}
