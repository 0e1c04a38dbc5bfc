package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.formats.recording.RecordingReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulateCommandTest {
    private static final String SCENARIO = """
            fabric: {leaves: 4, port-speed: 100M, link-speed: 57.25M}
            duration: 2s
            jobs: [{workload: all-to-all, size: 100kB, compute: 10ms, jitter: 2ms, placement: random}]
            faults: [{kind: link-down, part: ncp-1|fab-3, at: 1s}]
            telemetry: {period: 100ms, synchronised: false, clock-skew: 5ms}
            """;

    @TempDir
    Path folder;

    @Test
    void printsTheFieldsOfTheContract() throws IOException {
        JsonNode json = simulate("--preset small --workload permutation --size 2400000 --fail ncf-1 --json")
                .json();

        assertThat(json.get("completion_ns").asDouble()).isCloseTo(227_600, withinPercentage(1));
        assertThat(json.get("cells").asLong()).isEqualTo(32 * 2_400_000 / 256);
        assertThat(json.get("cells_lost").asLong()).isZero();
        assertThat(json.at("/latency/p99_ns").asLong())
                .isGreaterThan(json.at("/latency/p50_ns").asLong());
    }

    @Test
    void comparesEveryTransport() {
        Ran ran = simulate("--workload all-gather --size 1MB --compare");

        assertThat(ran.out().lines().map(line -> line.split(" ", 2)[0]))
                .endsWith("TRANSPORT", "scheduled", "ecmp", "ecmp-lossy", "adaptive", "uec");
    }

    @Test
    void aComparisonsJsonHasEachTransportsOwnOutcome() throws IOException {
        String job = "--workload all-reduce --size 1MB --queue-pairs 2 --json ";

        JsonNode compared = simulate(job + "--aggregation --compare").json();

        assertThat(compared.get("ecmp-lossy"))
                .isEqualTo(
                        simulate(job + "--aggregation --transport ecmp-lossy").json());
        assertThat(compared.at("/scheduled/completion_ns").asLong()).isBetween(80_000L, 105_000L);
    }

    @Test
    void aBudgetExtrapolatesARunThatWouldTakeHours() throws IOException {
        JsonNode json = simulate("--workload all-reduce --size 500GB --ranks 4 --nccl --budget 100ms --json")
                .json();

        assertThat(json.at("/scheduled/simulated_share").asDouble()).isLessThan(0.001);
        assertThat(json.at("/scheduled/jobs/0/completion/ns").asDouble()).isCloseTo(60e9, withinPercentage(1));
    }

    @Test
    void timesATrainingStep() throws IOException {
        Path workload = Files.writeString(folder.resolve("step.csv"), """
     comm_type,comm_group,comm_group_size,msg_size
     CommType.all_gather,CommGroup.dp_group,4,5000000
     CommType.all_gather,CommGroup.dp_group,4,5000000
     """);

        Ran ran = Ran.command(
                "simulate", "--aicb", workload, "--preset", "small", "--gpus-per-host", 1, "--compute", "10ms");

        assertThat(ran.out()).contains("One training step of 4 ranks").containsPattern("scheduled +10.6 ms");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ecmp-lossy", "uec"})
    void aRecordingKeepsItsTransport(String transport) throws IOException {
        Path recording = folder.resolve("run.ftr");

        Ran.command("simulate", "--workload", "incast", "--size", "100kB", "--transport", transport, "-o", recording);

        try (RecordingReader reader =
                RecordingReader.open("run", Files.newInputStream(recording), Files.size(recording))) {
            assertThat(reader.info().settings().transport().label()).isEqualTo(transport);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ftr", "csv.gz"})
    void itsRecordingReplaysToTheFaultInItsTruth(String format) throws IOException {
        Path recording = folder.resolve("run." + format);

        JsonNode outcome = Ran.command("simulate", "--scenario", scenario(), "-o", recording, "--json")
                .json();

        List<String> truth = Files.readAllLines(folder.resolve("run.truth.jsonl"));
        assertThat(truth).hasSize(1 + 20 + 1);
        assertThat(new ObjectMapper().readTree(truth.get(21)).get("outcome")).isEqualTo(outcome);
        assertThat(outcome.at("/faults/0/subject").asText()).isEqualTo("ncp-1|fab-3");
        assertThat(Ran.command("replay", recording, "--json").json().get("incidents"))
                .filteredOn(incident -> incident.get("kind").asText().equals("link_down"))
                .extracting(incident -> incident.get("subject").asText())
                .containsExactly("ncp-1|fab-3");
    }

    @Test
    void aSeedRepeatsARecordingByteForByte() throws IOException {
        assertThat(record(7)).isEqualTo(record(7)).isNotEqualTo(record(8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            --workload incast; give --workload and --size
            --workload allreduce --size 1MB; is not one of permutation, incast, all-reduce
            --workload incast --size 0; between 1 byte and 1TiB
            --workload incast --size 1MB --fail ncf-9; did you mean 'ncf-0'
            --workload incast --size 1MB --fail ncp-1; can never finish: its port ncp-1|eth-0 is down
            --workload all-reduce --size 100GB --preset ddc-1280; use --mode credit, or add --allow-long
            --workload all-to-all --size 1MB --preset ddc-4608; passes the limit
            --workload incast --size 1MB -o run.txt; must end in .ftr, .csv or .csv.gz
            --workload incast --size 1MB -o no/such/run.ftr; no such folder
            --workload all-to-all --size 1MB --aggregation --compare; aggregation has nothing to add up
            --workload incast --size 1MB --recovery go-back-n; --recovery goes with --transport ecmp-lossy
            --workload incast --size 1MB --queue-pairs 0; the queue pairs must be between 1 and 128
            --workload incast --size 1MB --transport lossy; is not one of scheduled, ecmp, ecmp-lossy
            --aicb step.csv --size 1MB; --size cannot be used with --aicb
            --aicb no-such.csv; no-such.csv
            --scenario s.yaml --size 1MB; --size cannot be used with --scenario
            """)
    void refusesWhatCannotRunInOneLine(String flags, String cause) {
        Ran ran = simulate(flags);

        assertThat(ran.status()).isEqualTo(Cli.BAD_INPUT);
        assertThat(ran.err()).hasLineCount(1).contains(cause);
    }

    @Test
    void theScenariosInTheDocsAreAccepted() throws IOException {
        Path docs = Path.of(System.getProperty("project.root"), "docs");
        String page = Files.readString(docs.resolve("reference/scenarios.md"));
        String example = page.substring(page.indexOf("```yaml") + 7, page.indexOf("```\n", page.indexOf("```yaml")));

        assertThat(Simulation.of(ScenarioFile.parse("scenarios.md", example), Detail.CREDIT)
                        .expectedCpuTime())
                .isLessThan(Duration.ofMinutes(1));
        assertThat(ScenarioFile.read(docs.resolve("scenarios/rings.yaml")).jobs())
                .hasSize(8);
    }

    private byte[] record(int seed) throws IOException {
        Path recording = folder.resolve("run.ftr");
        Ran.command("simulate", "--scenario", scenario(), "--mode", "credit", "--seed", seed, "-o", recording);
        return Files.readAllBytes(recording);
    }

    private Path scenario() throws IOException {
        return Files.writeString(folder.resolve("scenario.yaml"), SCENARIO);
    }

    private static Ran simulate(String flags) {
        return Ran.command(Stream.of(("simulate " + flags).split(" ", -1)).toArray());
    }
}
