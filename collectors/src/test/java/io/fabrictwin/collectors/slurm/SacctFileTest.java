package io.fabrictwin.collectors.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.schemas.catalogue.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SacctFileTest {
    private static final String HEADING = "JobID|JobName|User|State|Start|End|NodeList\n";

    @TempDir
    Path folder;

    @Test
    void readsRequeuesAndRunningJobsAndPassesOverStepsAndPendingOnes() throws IOException {
        SacctFile.Content content = read(HEADING + """
                8812|llm|ana|REQUEUED|2026-01-05T02:00:00|2026-01-05T02:10:00|gpu-[001-002]
                8812.batch|batch||CANCELLED|2026-01-05T02:00:00|2026-01-05T02:10:00|gpu-001
                8812|llm|ana|RUNNING|2026-01-05T02:12:00|Unknown|gpu-[002,009]
                8813_[1-9]|sweep|bo|PENDING|Unknown|Unknown|None assigned
                8814_3|a|b|bo|CANCELLED by 1001|1767578400|2026-01-05T04:00:00+0100|gpu-004
                """);

        assertThat(content.jobs())
                .containsExactly(
                        new SlurmJob(
                                "8812",
                                "llm",
                                "ana",
                                "REQUEUED",
                                at("01:00"),
                                at("01:10"),
                                List.of("gpu-001", "gpu-002")),
                        new SlurmJob("8812", "llm", "ana", "RUNNING", at("01:12"), null, List.of("gpu-002", "gpu-009")),
                        new SlurmJob(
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
        SacctFile.Content content =
                read("\uFEFFNodeList|End|Start|JobIDRaw|\r\n\r\nn1|Unknown|2026-01-05T02:00:00|7|\r\n");

        assertThat(content.jobs()).containsExactly(new SlurmJob("7", "", "", "", at("01:00"), null, List.of("n1")));
    }

    @Test
    void anHourThatCameTwiceWidensTheRunAndSaysSo() throws IOException {
        SacctFile.Content content = read(HEADING + "1|j|u|COMPLETED|2026-10-25T02:10:00|2026-10-25T02:20:00|n1\n");

        SlurmJob job = content.jobs().get(0);
        assertThat(Duration.between(job.start(), job.end())).hasMinutes(70);
        assertThat(content.warnings()).first().asString().contains(":2:", "came twice");
    }

    @Test
    void aBrokenRowNamesItsLine() {
        assertThatThrownBy(() -> read(HEADING + "1|j|u|COMPLETED|2026-01-05T02:0"))
                .hasMessageContaining("jobs.txt:2: has 5 fields");
        assertThatThrownBy(() -> read(HEADING + "1|j|u|X|01/02/26|Unknown|n1\n"))
                .hasMessageContaining(":2: '01/02/26' is not a time");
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

    private SacctFile.Content read(String text) throws IOException {
        return SacctFile.read(Files.writeString(folder.resolve("jobs.txt"), text), ZoneId.of("Europe/Berlin"));
    }

    private static Instant at(String time) {
        return Instant.parse("2026-01-05T" + time + ":00Z");
    }
}
