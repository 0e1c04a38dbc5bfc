package io.fabrictwin.collectors.gnmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.collectors.gnmi.decode.Notes;
import io.fabrictwin.collectors.gnmi.decode.RecordingMapper;
import io.fabrictwin.collectors.gnmi.decode.Seen;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SONiC's own test databases, served over gNMI, against the tables that its CLI prints from them. */
class SonicTest {
    private static final Path CAPTURES = Path.of(System.getProperty("shared.dir", "../../shared"), "captures", "sonic");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final SonicDatabases sonic = new SonicDatabases();

    @Test
    void fabricLinksHaveTheNumbersOfTheCli() throws IOException {
        Map<String, String> read = probe("/asic0", "/asic1");

        List<String[]> counters = rows("multi_asic_fabric_counters");
        assertThat(counters).hasSize(16);
        List<String> columns = List.of(
                "in_cells", "in_bytes", "out_cells", "out_bytes", "crc_errors", "fec_corrected", "fec_uncorrected");
        for (String[] row : counters) {
            String link = "lc/asic" + row[1] + " link PORT" + row[2] + " ";
            assertThat(read).containsEntry(link + "up", row[3].equals("up") ? "1" : "0");
            for (int i = 0; i < columns.size(); i++) {
                assertThat(read).containsEntry(link + columns.get(i), row[4 + i]);
            }
        }
        for (String[] row : rows("multi_asic_fabric_reachability")) {
            assertThat(read)
                    .containsEntry(
                            "lc/" + row[0] + " link PORT" + row[1] + " peer", "switch-" + row[2] + "|PORT" + row[3]);
        }
        assertThat(read.keySet())
                .filteredOn(key -> key.endsWith("peer"))
                .hasSameSizeAs(rows("multi_asic_fabric_reachability"));
        for (String[] row : rows("multi_asic_fabric_isolation")) {
            assertThat(read).containsEntry("lc/" + row[0] + " link PORT" + row[1] + " isolated", row[4]);
        }
        for (String[] row : rows("multi_asic_fabric_capacity")) {
            List<String> states = read.entrySet().stream()
                    .filter(entry -> entry.getKey().matches("lc/" + row[1] + " link .* up"))
                    .map(Map.Entry::getValue)
                    .toList();
            assertThat(states)
                    .hasSize(Integer.parseInt(row[3]))
                    .filteredOn("1"::equals)
                    .hasSize(Integer.parseInt(row[2]));
        }
        assertThat(read)
                .as("each ASIC keeps its own VOQ of one name")
                .containsEntry("lc/asic0 voq sonic-lc1/asic0|Ethernet0|0 out_bytes", "122")
                .containsEntry("lc/asic1 voq sonic-lc1/asic0|Ethernet0|0 out_bytes", "854");
    }

    @Test
    void voqsHaveTheNumbersOfTheCli() throws IOException {
        Map<String, String> read = probe("");
        List<String[]> rows = rows("show_queue_voq_counters");
        assertThat(rows).hasSize(24);
        for (String[] row : rows) {
            String voq = "lc voq " + row[1] + "|" + row[2].replace("VOQ", "") + " ";
            assertThat(read)
                    .containsEntry(voq + "out_bytes", row[4])
                    .containsEntry(voq + "dropped_bytes", row[6])
                    .containsEntry(voq + "watchdog_deletes", row[7]);
        }
        assertThat(read).containsEntry("lc port Ethernet0 in_bytes", "800");
    }

    @ParameterizedTest
    @CsvSource({
        "Ethernet_wildcard_alias_expected, Ethernet*, Ethernet1/1, SAI_PORT_STAT_IF_IN_OCTETS, port Ethernet1/1 in_bytes",
        "PORT_wildcard, PORT*, PORT0, SAI_PORT_STAT_IF_IN_FABRIC_DATA_UNITS, link PORT0 in_cells",
        "SwitchName_sysport, str2*/VoQs, str2-7804-lc7-1|Asic0|Ethernet68:1, SAI_QUEUE_STAT_DROPPED_BYTES, voq str2-7804-lc7-1/asic0|Ethernet68|1 dropped_bytes"
    })
    void recordedPayloadsOfVirtualPathsAreRead(String file, String path, String key, String field, String series)
            throws IOException {
        assumeTrue(Files.isDirectory(CAPTURES), "needs SONiC's payloads in " + CAPTURES);
        String payload = Files.readString(CAPTURES.resolve("gnmi").resolve("COUNTERS_" + file + ".txt"));
        Seen seen = new Seen();
        RecordingMapper mapper = new RecordingMapper(null, seen::accept);
        mapper.notification("lc", Notes.T0, Notes.note(Notes.T0, "", "/COUNTERS/" + path, Notes.json(payload)));
        mapper.flush();
        assertThat(seen.latest())
                .containsEntry(
                        "lc " + series,
                        JSON.readTree(payload).get(key).get(field).asText());
    }

    @Test
    void nameMapsAreJoinedAgainAfterAReconnect() throws Exception {
        String database = """
                {"COUNTERS_FABRIC_PORT_NAME_MAP": {"PORT0": "oid:%s", "PORT1": "oid:%s"},
                 "COUNTERS:oid:0xa": {"SAI_PORT_STAT_IF_IN_OCTETS": "10"},
                 "COUNTERS:oid:0xb": {"SAI_PORT_STAT_IF_IN_OCTETS": "20"}}""";
        sonic.databases.put("COUNTERS_DB", JSON.readTree(database.formatted("0xa", "0xb")));
        List<ScriptedBox.Stream> streams = new CopyOnWriteArrayList<>();
        Seen seen = new Seen();
        try (ScriptedBox box = sonic.serve(streams::add);
                Collector unused = box.collect("", seen)) {
            Seen.await(() -> "10".equals(seen.latest().get("box link PORT0 in_bytes")));
            sonic.databases.put("COUNTERS_DB", JSON.readTree(database.formatted("0xb", "0xa")));
            streams.get(0).end(Status.UNAVAILABLE);
            Seen.await(() -> "20".equals(seen.latest().get("box link PORT0 in_bytes")));
            assertThat(seen.latest()).containsEntry("box link PORT1 in_bytes", "10");
        }
    }

    @Test
    void anOldReleaseIsKnownByItsDatabaseAndAnEmptySlotHidesNoAsicAfterIt() throws IOException {
        JsonNode metadata = JSON.readTree("{\"DEVICE_METADATA|localhost\": {\"switch_type\": \"fabric\"}}");
        sonic.databases.put("CONFIG_DB", metadata);
        for (String asic : List.of("/asic0", "/asic3")) {
            sonic.databases.put("CONFIG_DB" + asic, metadata);
            sonic.databases.put(
                    "STATE_DB" + asic, JSON.readTree("{\"FABRIC_PORT_TABLE|PORT0\": {\"STATUS\": \"up\"}}"));
        }
        try (ScriptedBox box = sonic.serve(stream -> {})) {
            box.capabilities = CapabilityResponse.getDefaultInstance();

            assertThat(Seen.of(box.source("insecure: true").probe("sup").frames())
                            .latest())
                    .containsKeys("sup/asic0 link PORT0 up", "sup/asic3 link PORT0 up");
        }
    }

    private Map<String, String> probe(String... namespaces) throws IOException {
        assumeTrue(Files.isDirectory(CAPTURES), "needs SONiC's test databases in " + CAPTURES);
        for (String namespace : namespaces) {
            for (String name : List.of("COUNTERS_DB", "STATE_DB")) {
                Path file =
                        CAPTURES.resolve("mock_tables" + namespace).resolve(name.toLowerCase(Locale.ROOT) + ".json");
                sonic.databases.put(name + namespace, JSON.readTree(file.toFile()));
            }
        }
        try (ScriptedBox box = sonic.serve(stream -> {})) {
            ProbeResult result = box.source("insecure: true").probe("lc");
            assertThat(result.profile()).isEqualTo("sonic");
            assertThat(result.tally().badExamples()).isEmpty();
            return Seen.of(result.frames()).latest();
        }
    }

    /** A table's rows of cells, each after the namespace that last stood on a line of its own. */
    private static List<String[]> rows(String table) throws IOException {
        List<String[]> rows = new ArrayList<>();
        String namespace = "-";
        for (String line : Files.readAllLines(CAPTURES.resolve("expected").resolve(table + ".txt"))) {
            if (line.matches("asic\\d+")) {
                namespace = line;
            } else if (line.matches(".* \\d+ .*")) {
                rows.add((namespace + " " + line.replace(",", "")).split(" +", -1));
            }
        }
        assertThat(rows).isNotEmpty();
        return rows;
    }
}
