package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Two starts on one data directory. The later tests read what the first left. */
@Tag("alone") // It runs in real time, and needs both cores of a small machine.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DemoTest {
    @TempDir
    static Path folder;

    @Test
    @Order(1)
    void itReportsTheScriptedLinkAndElement() throws Exception {
        JsonNode report;
        try (Launched demo = Launched.in(
                folder, "demo", "--dialect", "native", "--duration", "80s", "--json", "--data-dir", data())) {
            demo.awaitOutput("closed device_down");
            assertThat(peakResidentBytes(demo.process())).isLessThan(4L << 30);
            Outcome outcome = demo.finish();
            report = outcome.json();
            assertThat(outcome.err())
                    .contains("opened link_down", "closed link_down")
                    .doesNotContain("\033");
        }

        assertThat(report.get("devices").asInt()).isEqualTo(40);
        assertThat(report.at("/latency/p99_ns/value").asDouble())
                .isPositive()
                .isBetween(
                        report.at("/latency/p99_ns/low").asDouble(),
                        report.at("/latency/p99_ns/high").asDouble());
        assertThat(report.get("incidents"))
                .filteredOn(incident -> incident.get("kind").asText().matches("link_.*|device_down"))
                .extracting(
                        incident -> incident.get("kind").asText(),
                        incident -> incident.get("subject").asText())
                .containsExactly(tuple("link_down", "ncp-3|fab-2"), tuple("device_down", "ncf-3"));
        assertThat(
                        query(
                                "SELECT protocol, uniqExact(device) FROM target_statuses WHERE mapped_values > 0 GROUP BY 1 ORDER BY 1"))
                .containsExactly("gnmi\t40", "prometheus\t1", "snmp\t2");
        assertThat(query("SELECT count() FROM fabric_windows WHERE devices_reporting >= 39")
                        .get(0))
                .as("it kept up: a window for each sample, with every device that was alive")
                .asInt()
                .isGreaterThanOrEqualTo(39);
    }

    @Test
    @Order(2)
    void itsRecordingReplaysToTheIncidentsThatItStored() throws Exception {
        Path recording = folder.resolve("demo.ftr");
        Outcome.of("record", "-o", recording, "--json", "--data-dir", data()).json();

        JsonNode replayed = Outcome.of("replay", recording, "--json").json().get("incidents");
        JsonNode stored =
                Outcome.of("incidents", "--json", "--data-dir", data()).json().get("incidents");

        assertThat(stored).isNotEmpty();
        for (String field : List.of("id", "kind", "subject", "start", "detected", "end", "summary")) {
            assertThat(replayed.findValues(field)).isEqualTo(stored.findValues(field));
        }
        JsonNode answer =
                Outcome.of("what-if", recording, "--drain", "ncf-7", "--json").json();
        assertThat(answer.get("jobs"))
                .as("though two leaves' ports are polled over SNMP")
                .hasSizeGreaterThanOrEqualTo(3);
    }

    @Test
    @Order(3)
    void aRestartKeepsTheHistoryAndReportsOnlyItsOwnUntilItIsStopped() throws Exception {
        List<String> before = query("SELECT run, id FROM incidents ORDER BY id");
        try (Launched demo = Launched.in(folder, "demo", "--preset", "small", "--data-dir", data())) {
            demo.awaitOutput("12 of 12 devices");
            demo.awaitOutput("highest port p99");
            Outcome second = Outcome.of("demo", "--preset", "small", "--data-dir", data());
            List<ProcessHandle> children = demo.process().descendants().toList();
            Outcome stopped = demo.stop();

            assertThat(second.status()).isEqualTo(1);
            assertThat(second.err()).contains("is locked by");
            assertThat(stopped.status()).as(stopped.err()).isZero();
            assertThat(stopped.out()).contains("12 devices", "|Ethernet").doesNotContain("ncf-3");
            assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        }
        assertThat(query("SELECT run, id FROM incidents")).isNotEmpty().containsAll(before);
    }

    private static Path data() {
        return folder.resolve("data");
    }

    private static List<String> query(String sql) {
        Outcome outcome = Outcome.of("query", sql, "--data-dir", data());
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return outcome.out().lines().toList();
    }

    /** Counts nothing on a system without /proc. */
    private static long peakResidentBytes(Process process) throws IOException {
        long bytes = 0;
        for (ProcessHandle each : Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList()) {
            Path status = Path.of("/proc/" + each.pid() + "/status");
            for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
                bytes += line.startsWith("VmHWM:") ? 1024 * Long.parseLong(line.replaceAll("\\D", "")) : 0;
            }
        }
        return bytes;
    }
}
