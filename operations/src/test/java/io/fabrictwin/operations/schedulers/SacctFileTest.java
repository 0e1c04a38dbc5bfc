package io.fabrictwin.operations.schedulers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.formats.hosts.HostMap;
import io.fabrictwin.schemas.catalogue.Endpoint;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SacctFileTest {
    private static final String HEADING = "JobID|JobName|User|State|Start|End|NodeList\n";

    private static final String TIMES = "2026-01-05T02:00:00|2026-01-05T02:10:00";

    @TempDir
    Path folder;

    @Test
    void readsRequeuesAndRunningJobsAndPassesOverStepsAndPendingOnes() throws IOException {
        JobListing content = read(HEADING + """
                8812|llm|ana|REQUEUED|2026-01-05T02:00:00|2026-01-05T02:10:00|gpu-[001-002]
                8812.batch|batch||CANCELLED|2026-01-05T02:00:00|2026-01-05T02:10:00|gpu-001
                8812|llm|ana|RUNNING|2026-01-05T02:12:00|Unknown|gpu-[002,009]
                8813_[1-9]|sweep|bo|PENDING|Unknown|Unknown|None assigned
                8814_3|a|b|bo|CANCELLED by 1001|1767578400|2026-01-05T04:00:00+0100|gpu-004
                """);

        assertThat(content.jobs())
                .containsExactly(
                        new ScheduledJob(
                                "8812",
                                "llm",
                                "ana",
                                "REQUEUED",
                                at("01:00"),
                                at("01:10"),
                                List.of("gpu-001", "gpu-002")),
                        new ScheduledJob(
                                "8812", "llm", "ana", "RUNNING", at("01:12"), null, List.of("gpu-002", "gpu-009")),
                        new ScheduledJob(
                                "8814_3",
                                "a|b",
                                "bo",
                                "CANCELLED by 1001",
                                at("02:00"),
                                at("03:00"),
                                List.of("gpu-004")));
        assertThat(content.neverStarted()).isEqualTo(1);
        assertThat(content.warnings()).isEmpty();
    }

    @Test
    void columnsMayComeInAnyOrderWithATrailingBar() throws IOException {
        JobListing content = read("\uFEFFNodeList|End|Start|JobIDRaw|\r\n\r\nn1|Unknown|2026-01-05T02:00:00|7|\r\n");

        assertThat(content.jobs()).containsExactly(new ScheduledJob("7", "", "", "", at("01:00"), null, List.of("n1")));
    }

    @Test
    void anHourThatCameTwiceWidensTheRunAndSaysSo() throws IOException {
        JobListing content = read(HEADING + "1|j|u|COMPLETED|2026-10-25T02:10:00|2026-10-25T02:20:00|n1\n");

        ScheduledJob job = content.jobs().get(0);
        assertThat(Duration.between(job.start(), job.end())).hasMinutes(70);
        assertThat(content.warnings()).first().asString().contains(":2:", "came twice");
    }

    @ParameterizedTest
    @ValueSource(strings = {"|", "| ", " | ", ",", ";", "\t", "^|^", "~"})
    void anySeparatorServesThoughFieldsHoldIt(String separator) throws IOException {
        JobListing content = read(("JobID|JobName|User|State|Start|End|NodeList|AllocTRES|SubmitLine\n"
                        + "7|a|b|ana|FAILED|" + TIMES + "|n[1,3],m1|cpu=8,node=3|srun x | tee y\n"
                        + "8_[1,3-5%2]|s|bo|PENDING|Unknown|Unknown|None assigned||sbatch\n")
                .replace("|", separator));

        assertThat(content.jobs())
                .containsExactly(new ScheduledJob(
                        "7",
                        "a" + separator + "b",
                        "ana",
                        "FAILED",
                        at("01:00"),
                        at("01:10"),
                        List.of("n1", "n3", "m1")));
        assertThat(content.neverStarted()).isEqualTo(1);
        assertThat(content.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"make &&\nmake test", "a\n\n# b\n", "\"open", "a|b\nc|d|e", "\n", "x\nz | y", "\"a\" b"})
    void freeTextMayHoldAnythingInAnyColumn(String text) throws IOException {
        for (String layout : List.of(
                "JobID|%s|User|%s|NodeList", "JobID|User|%2$s|NodeList|%1$s", "JobID|User|%2$s|%1$s|NodeList|")) {
            String row = layout.replace("User", "ana").replace("NodeList", "n1") + "\n";
            JobListing content = read((layout + "\n").formatted("JobName", "Start|End")
                    + row.replace("JobID", "7").formatted(text, TIMES)
                    + row.replace("JobID", "8").formatted("plain", TIMES));

            assertThat(content.jobs())
                    .as(layout)
                    .extracting(job -> job.id() + " " + job.user() + " " + job.hosts() + " " + job.end())
                    .containsExactly("7 ana [n1] " + at("01:10"), "8 ana [n1] " + at("01:10"));
            assertThat(content.warnings()).as(layout).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2|j|u|COMPLETED|2026-01-05T02:0",
                "2|j|u|COMPLETED|yesterday|Unknown|n1",
                "2|j|u|COMPLETED|2026-01-05T03:00:00|2026-01-05T02:00:00|n1",
                "2|j|u|COMPLETED|" + TIMES + "|gpu-[001-+",
                "2|j|u|COMPLETED|" + TIMES + "|g[1-999999999]",
                "2|j|u|COMPLETED|0|0|n1",
                "|j|u|COMPLETED|" + TIMES + "|n1",
                "sacct: error: Problem talking to the database"
            })
    void anOddRowCostsOnlyItself(String odd) throws IOException {
        String good = "|j|u|COMPLETED|" + TIMES + "|n1\n";
        JobListing content = read(HEADING + "1" + good + odd + "\n3" + good);

        assertThat(content.jobs()).extracting(ScheduledJob::id).containsExactly("1", "3");
        assertThat(content.leftOut()).isEqualTo(1);
        assertThat(content.warnings()).singleElement().asString().contains("jobs.txt:3:", "left out");
    }

    @Test
    void aFileThatWentThroughASpreadsheetIsRead() throws IOException {
        JobListing content = read("""
                Jobs of March
                "Job ID","Start","End","NodeList"
                "7","13.01.2026 02:00:00","05.02.2026 02:00:00","n[1,3],m1"
                ,,,
                """);

        assertThat(content.jobs()).singleElement().satisfies(job -> {
            assertThat(job.end()).isEqualTo("2026-02-05T01:00:00Z");
            assertThat(job.hosts()).containsExactly("n1", "n3", "m1");
        });
    }

    @Test
    void aNameThatIsNotUtf8GarblesNoOther() throws IOException {
        String rest = "|u|COMPLETED|" + TIMES + "|n1\n";
        Path file = Files.writeString(folder.resolve("jobs.txt"), HEADING + "1|größe" + rest);
        Files.writeString(file, "2|café" + rest, StandardCharsets.ISO_8859_1, StandardOpenOption.APPEND);

        assertThat(JobListing.read(file, ZoneOffset.UTC).jobs())
                .extracting(ScheduledJob::name)
                .containsExactly("größe", "caf\uFFFD");
    }

    @Test
    void aFileWithNoGoodRowIsRefusedAtItsFirst() {
        assertThatThrownBy(() -> read(HEADING + "1|j|u|COMPLETED|2026-01-05T02:0"))
                .hasMessageContaining("jobs.txt:2: has 5 fields");
        assertThatThrownBy(() -> read(HEADING + "1|j|u|X|01/02/26|Unknown|n1\n"))
                .hasMessageContaining(":2: '01/02/26' is not a time");
        assertThatThrownBy(() -> read(HEADING + "1.0|j|u|X|" + TIMES + "|n1\n"))
                .hasMessageContaining("only job steps, such as '1.0'");
        assertThatThrownBy(() -> read("JobID  JobName\n---- ----\n")).hasMessageContaining("--parsable2");
    }

    @Test
    void aHostHasARowForEachRail() throws IOException {
        Path map = Files.writeString(
                folder.resolve("hosts.csv"), "Hall 2\nPort;Host;Device\neth-0;gpu-1;ncp-0\n;;\neth-0;gpu-1;ncp-1\n");

        assertThat(HostMap.read(map).hostByPort())
                .containsValue("gpu-1")
                .containsOnlyKeys(new Endpoint("ncp-0", "eth-0"), new Endpoint("ncp-1", "eth-0"));
    }

    @Test
    void aPortHasOneHost() throws IOException {
        Path map = Files.writeString(folder.resolve("hosts.csv"), "host,device,port\na,ncp-0,eth-0\nb,ncp-0,eth-0\n");

        assertThatThrownBy(() -> HostMap.read(map))
                .hasMessageEndingWith("hosts.csv:3: 'ncp-0|eth-0' is already given to 'a'");
    }

    private JobListing read(String text) throws IOException {
        return JobListing.read(Files.writeString(folder.resolve("jobs.txt"), text), ZoneId.of("Europe/Berlin"));
    }

    private static Instant at(String time) {
        return Instant.parse("2026-01-05T" + time + ":00Z");
    }
}
