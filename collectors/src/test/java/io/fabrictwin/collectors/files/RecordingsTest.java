package io.fabrictwin.collectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.collectors.importers.ForeignFile;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.table.SampleTableWriter;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingsTest {
    private static final String HEADER = "time,device,kind,name,metric,value\n";
    private static final String ROW = "2026-09-21T14:13:20.250Z,ncp1,port,\"et 0/1,a\",in_bytes,18446744073709551000";
    private static final String EVENT = """
            {"name":"ports","timestamp":1790000000250000000,"tags":{"source":"ncp1:57400","interface_name":"et 0/1,a"},\
            "values":{"/interfaces/interface/state/counters/in-octets":"18446744073709551000"}}""";
    private static final String GNMIC_JSON = """
            {
              "source": "ncp1:6030", "subscription-name": "ports", "timestamp": 1790000000250000000,
              "prefix": "openconfig:/interfaces/interface[name=et 0/1,a]",
              "updates": [{"Path": "state/counters", "values": {"state/counters": {"in-octets": "18446744073709551000"}}}]
            }
            {
              "sync-response": true
            }
            """;
    private static final String PROTO_JSON = """
            {"update":{"timestamp":"1790000000250000000","prefix":{%s"elem":[{"name":"interfaces"},\
            {"name":"interface","key":{"name":"et 0/1,a"}},{"name":"state"},{"name":"counters"}]},"update":[%s]}}""";
    private static final String LEAF = """
            {"path":{"elem":[{"name":"in-octets"}]},"val":{"uintVal":"18446744073709551000"}}""";
    private static final String TELEGRAF = """
            {"name":"ports","tags":{"host":"c1","source":"ncp1","path":"/interfaces/interface/state/counters",\
            "name":"et 0/1,a"},"fields":{"in_octets":18446744073709551000},"timestamp":1790000000250}""";
    private static final String LINE = "ports,name=et\\ 0/1\\,a,path=/interfaces/interface/state/counters,source=ncp1"
            + " in_octets=18446744073709551000u 1790000000250000000";

    @TempDir
    Path folder;

    private final List<Telemetry> records = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    static List<String> oneReadingInEachFormat() {
        String subtree = Base64.getEncoder().encodeToString("{\"in-octets\":\"18446744073709551000\"}".getBytes(UTF_8));
        return List.of(
                HEADER + ROW + "\n",
                "[" + EVENT + "]\n",
                EVENT,
                "\uFEFF[\r\n" + EVENT + ",\r\n" + EVENT + "\r\n]",
                GNMIC_JSON + "\nreceived signal 'interrupt'. terminating...\n",
                PROTO_JSON.formatted("\"target\":\"ncp1\",", LEAF) + "\n{\"syncResponse\":true}\n",
                "[" + PROTO_JSON.formatted("\"target\":\"ncp1\",", "{\"val\":{\"json_ietf_val\":\"" + subtree + "\"}}")
                        + "]",
                TELEGRAF + "\n",
                TELEGRAF.replace("1790000000250", "\"2026-09-21T16:13:20.25+02:00\""),
                TELEGRAF.replace("1790000000250", "179000000025"),
                TELEGRAF.replace("1790000000250", "17900000002500"),
                "{\"metrics\":[" + TELEGRAF + "]}",
                "# a note\n\n" + LINE + "\r\n",
                "> " + LINE);
    }

    @ParameterizedTest
    @MethodSource("oneReadingInEachFormat")
    void everyFormatIsToldFromItsContent(String text) throws IOException {
        assertThat(convert(file("any.dat", text))).containsExactly(ROW);
        assertThat(warnings).isEmpty();
    }

    @Test
    void whereAFileNamesNoDeviceItsNameServes() throws IOException {
        assertThat(convert(file("ncp1.protojson", PROTO_JSON.formatted("", LEAF))))
                .containsExactly(ROW);
    }

    @Test
    void aDeviceThatWasDialledByAddressIsNamedByItsHostname() throws IOException {
        String hostname = """
                {"name":"s","timestamp":1790000000250000000,"tags":{"source":"192.0.2.7:57400"},\
                "values":{"/system/state/hostname":"ncp1"}}""";

        assertThat(convert(file("a", EVENT.replace("ncp1", "192.0.2.7") + hostname)))
                .containsExactly(ROW);
    }

    @Test
    void aDeviceThatJoinsLateIsNamedFromASubtree() throws IOException {
        String early = EVENT.replace("ncp1", "other").replace("1790000000", "1789999999");
        String hostname = """
                {"source":"192.0.2.7:6030","timestamp":1790000000250000000,
                 "updates":[{"Path":"system","values":{"system":{"openconfig-system:state":{"hostname":"ncp1"}}}}]}
                """;

        assertThat(convert(file("a", early + early + GNMIC_JSON.replace("ncp1", "192.0.2.7") + hostname)))
                .endsWith(ROW);
    }

    @Test
    void aBadMessageCostsOnlyItself() throws IOException {
        String deep = "{\"a\":".repeat(100) + "1" + "}".repeat(100);
        String text = String.join(
                "\n",
                "2026/09/21 connecting",
                EVENT.substring(0, 50),
                EVENT.substring(0, 16),
                deep,
                "{\"x\":1}",
                EVENT,
                "");

        assertThat(convert(file("a", text))).containsExactly(ROW);
        assertThat(warnings).singleElement().asString().contains("5 values could not be read", "line 2: broken JSON");
    }

    @Test
    void aBadLineOrAClippedCounterCostsOnlyItself() throws IOException {
        String text = "ports,name\n" + LINE.replace("u 179", "u,out_octets=9223372036854775807i 179") + "\n";

        assertThat(convert(file("a", text))).containsExactly(ROW);
        assertThat(warnings).singleElement().asString().contains("line 1", "influx_uint_support");
    }

    @Test
    void aFileThatIsCutIsNeverTakenForWhole() throws IOException {
        for (String text : List.of(
                "[" + EVENT,
                "[" + EVENT + ",",
                EVENT + "\n{\"name\":\"p",
                LINE + "\n" + LINE.substring(0, LINE.length() - 9))) {
            Path cut = file("cut", text);
            assertThatThrownBy(() -> convert(cut), text)
                    .isInstanceOf(BadInputException.class)
                    .hasMessageMatching(".*cut:\\d: the file ends in the middle.*");
        }
    }

    @Test
    void aStampInAUnitOverASecondIsRefused() throws IOException {
        Path file = file("a", TELEGRAF.replace("1790000000250", "179000000"));

        assertThatThrownBy(() -> convert(file)).hasMessageContaining("json_timestamp_units");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"a\":\"x", LINE + "\n ", EVENT + "\n"})
    void anEndlessMessageOrGapIsRefusedAtTheLimit(String start) throws IOException {
        byte[] bytes = Arrays.copyOf(start.getBytes(UTF_8), 40 << 20);
        Arrays.fill(bytes, start.length(), bytes.length, bytes[start.length() - 1]);
        InputFile input = InputFile.of("in", bytes);

        assertThatThrownBy(() -> ForeignFile.open(input, null).next()).hasMessageContaining("limit of 32 MiB");
        assertThat(input.progress()).isLessThan(0.85);
    }

    @Test
    void tooManyDevicesAreRefused() throws IOException {
        Path file = file(
                "a",
                IntStream.rangeClosed(0, StampedFrames.MAX_DEVICES)
                        .mapToObj(device -> LINE.replace("ncp1", "d" + device) + "\n")
                        .collect(Collectors.joining()));

        assertThatThrownBy(() -> convert(file)).hasMessageContainingAll("a:10001:", "limit of 10000 devices");
    }

    @Test
    void sonicsAsicsAreNeverMixedUpForWantOfATag() throws IOException {
        String links = """
                links,path=/FABRIC_PORT_TABLE,source=lc1,target=STATE_DB/asic0 PORT0/STATUS="up",PORT0/REMOTE_PORT="3" 1790000000001000000
                ports,path=/PORT_TABLE,source=lc1,target=APPL_DB/asic0 Ethernet_IB0/oper_status="up" 1790000000101000000
                links,path=/FABRIC_PORT_TABLE,source=lc1,target=STATE_DB/asic1 PORT0/STATUS="down",PORT0/REMOTE_PORT="4" 1790000000201000000
                """;

        assertThat(convert(file("a", links)))
                .allMatch(row -> row.contains(",lc1/asic") && !row.contains("IB0"))
                .anyMatch(row -> row.endsWith("lc1/asic0,link,PORT0,up,1"))
                .anyMatch(row -> row.endsWith("lc1/asic1,link,PORT0,up,0"));
        assertThat(convert(file("b", links.replaceAll(",target=\\S+", "")))).isEmpty();
        assertThat(warnings).anyMatch(warning -> warning.contains("cannot be told apart; give each of Telegraf's"));
    }

    @Test
    void whatIsNoRecordingIsRefused() throws IOException {
        for (Path path : List.of(
                file("a", ""), file("b", "hello\n"), file("c", "{\"hello\": 1}"), folder, folder.resolve("d"))) {
            assertThatThrownBy(() -> convert(path))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageStartingWith(path + ":");
        }
    }

    @Test
    void stampsOfLastChangeOpenNoGap() throws IOException {
        StringBuilder text = new StringBuilder();
        for (long second = 0; second < 100; second += 10) {
            text.append(EVENT.replace("1790000000", "1789000000").replace("0/1,a", "idle"));
            text.append(EVENT.replace("1790000000", "" + (1_790_000_000L + second)));
        }
        convert(file("a", text.toString()));

        assertThat(records).filteredOn(Tick.class::isInstance).hasSize(11);
        assertThat(warnings).isEmpty();
    }

    @Test
    void filesOfAnyFormatMergeByTimeThoughEachHoldsOneSample() throws IOException {
        Path[] files = {
            file("c", LINE.replace("1790000000", "1790000004") + "\n"),
            file("a", HEADER + ROW + "\n"),
            file("b", EVENT.replace("1790000000", "1790000002"))
        };

        assertThat(convert(files)).containsExactly(ROW, ROW.replace(":20.", ":22."), ROW.replace(":20.", ":24."));
        assertThat(records).isSortedAccordingTo(Comparator.comparingLong(Telemetry::arrivalNs));
        assertThat(records)
                .filteredOn(Tick.class::isInstance)
                .hasSize(4)
                .allMatch(tick -> ((Tick) tick).windowNs() == 2_000_000_000L);
    }

    @Test
    void everyCaptureOfARealBoxConvertsAndGivesUpItsPortCounters() throws IOException {
        Path captures = Path.of(System.getProperty("shared.dir", "../shared"), "captures", "gnmi");
        assumeTrue(Files.isDirectory(captures), "the gNMI captures are absent");
        List<Path> files;
        try (Stream<Path> all = Files.list(captures)) {
            files = all.filter(path -> path.toString().endsWith(".json")).toList();
        }
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            warnings.clear();
            List<String> rows = convert(file);

            // One holds nothing but a port's description, which is mapped.
            boolean isAllMapped = file.endsWith("issue_14044.json");
            assertThat(warnings)
                    .as(file.toString())
                    .hasSize(Files.readString(file).contains("\"val\"") && !isAllMapped ? 1 : 0)
                    .allMatch(warning -> warning.contains("no profile maps"));
            if (Files.readString(file).contains("\"in-octets\"")) {
                assertThat(rows)
                        .anyMatch(row -> row.contains(",in_bytes,"))
                        .anyMatch(row -> row.contains(",out_bytes,"));
            }
        }
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private List<String> convert(Path... files) throws IOException {
        StringWriter out = new StringWriter();
        SampleTableWriter writer = new SampleTableWriter(out);
        try (TelemetrySource source = Recordings.open(List.of(files))) {
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                records.add(record);
                if (record instanceof Frame frame) {
                    writer.write(frame);
                }
            }
            warnings.addAll(source.warnings());
        }
        writer.flush();
        return out.toString().lines().skip(1).toList();
    }
}
