package io.fabrictwin.formats.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SampleTableTest {
    private static final String HEADER = "time,device,kind,name,metric,value\n";
    private static final String TIME = "2026-03-14T09:26:50.000Z";
    private static final String TABLE = HEADER + """
            2026-03-14T09:26:50.000Z,lö-1,device,,role,leaf
            2026-03-14T09:26:50.000Z,lö-1,link,fab-0,peer,fe-1|fab-3
            2026-03-14T09:26:50.000Z,lö-1,link,fab-0,up,1
            2026-03-14T09:26:50.000Z,lö-1,link,fab-0,speed_bps,400000000000
            2026-03-14T09:26:50.000Z,lö-1,voq,leaf-2|eth-0|3,out_bytes,18446744073709551615
            """;

    private final List<String> warnings = new ArrayList<>();

    static List<String> savedOtherwise() {
        return List.of(
                TABLE,
                "\uFEFF" + TABLE,
                TABLE.replace("\n", "\r\n"),
                TABLE.replace("\n", "\r"),
                "sep=;\n" + TABLE.replace(',', ';'),
                TABLE.replace(',', '\t'),
                TABLE.replace(",", " , "),
                "Fabric \"A\", March,,,,\n\n" + TABLE.replace("leaf\n", "leaf\n,,,,,\n\n# a note\n" + HEADER),
                TABLE.replace(HEADER, "TIME,Device,Kind,Name,Metric,Value\n")
                        .replace("link,fab-0,up,1", "LINK,fab-0,Up,UP"),
                TABLE.replace("up,1", "up,true").replace("role,leaf", "role,Leaf"),
                TABLE.replaceAll("(?m)^([^,]*),(.*)$", "$2,note,$1"),
                TABLE.replaceAll("([^,\n]*)([,\n])", "\"$1\"$2").strip(),
                "```csv\n" + TABLE + "```\n",
                TABLE.replace("ö", "o\u0308"),
                TABLE.replace("400000000000", "400 Gb/s"),
                TABLE.replace("400000000000", "\uff14\uff10\uff10 000\u00a0000 000"),
                TABLE.replaceAll("([^,\n]*),", "\"$1\", "),
                TABLE.replace("leaf\n", "leaf,\"two\nlines\"\n").replace("value", "value,note"),
                TABLE.replace(TIME + ",lö-1,device,,role,leaf\n", "")
                        .replace(
                                HEADER,
                                "value,time,device,kind,name,metric\nleaf," + TIME + ",lö-1,device,,role\n" + HEADER),
                TABLE.replace("400000000000", "4E+11").replace("up,1", "up,1.00E+00"),
                TABLE.replace("400000000000", "\"400,000,000,000.00\""));
    }

    @ParameterizedTest
    @MethodSource("savedOtherwise")
    void aTableReadsTheSameHoweverItWasSaved(String text) throws IOException {
        assertThat(convert(text)).isEqualTo(TABLE);
        assertThat(warnings).isEmpty();
    }

    @Test
    void utf16IsReadAndOtherEncodingsAreNamed() throws IOException {
        assertThat(convert(("\uFEFF" + TABLE).getBytes(UTF_16LE))).isEqualTo(TABLE);
        assertThatThrownBy(() -> convert(TABLE.getBytes(ISO_8859_1))).hasMessageContainingAll("t.csv:2:", "UTF-8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-14T10:26:50+01:00",
                "2026-03-14 09:26:50",
                "2026-03-14 09:26:50 +0000 UTC",
                "2026/3/14 9:26:50 AM",
                "14.03.2026 09:26:50,000",
                "3/14/26 09:26:50",
                "Sat, 14 Mar 2026 09:26:50 GMT",
                "March 14, 2026 09:26:50",
                "1773480410",
                "1773480410.000",
                "17734804100",
                "177348041000",
                "1773480410000",
                "2026-03-14t09:26:50.0000000001z",
                "14-Mar-26 9:26:50",
                "2026-03-14 10:26:50 GMT+01",
                "2026-03-14T14:56:50+0530",
                "Saturday, March 14, 2026, 9:26:50\u202fAM",
                "1773480410000000",
                "1773480410000000000"
            })
    void timesMayBeSpeltInManyWays(String time) throws IOException {
        assertThat(convert(TABLE.replace(TIME, '"' + time + '"'))).isEqualTo(TABLE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            01/02/2026 10:00:00,a,port,p,up,1 > day or its month first
            2026-02-30T10:00:00Z,a,port,p,up,1 > is not a time
            1.77348E+12,a,port,p,up,1 > rounded by a spreadsheet
            46095.393634,a,port,p,up,1 > day number
            9999-01-01T00:00:00Z,a,port,p,up,1 > between 1970 and 2100
            5,a,port,p,in_bytes,1.2E+15 > lost digits
            5,a,port,p,in_bytes,1.234 > thousands mark
            5,a,port,p,in_bytes,12.5 > not a whole number
            5,a,port,p,in_bytes,-1 > not a number from 0 up
            5,a,port,p,in_bytes,18446744073709551616 > 64 bits
            5,a,port,p,in_bytes,1,234 > 7 cells
            5,a,port,p,up > 5 cells
            5,a,port,p,up,2 > neither 1 nor 0
            5,a,prot,p,up,1 > the kind 'prot'
            5,,port,p,up,1 > the device
            5,a,link,p,peer,b > device|link
            5,a,voq,b|p,out_bytes,1 > device|port|class
            5,a,port,"p"x,up,1 > stray quote
            """)
    void aBrokenRowNamesItsFileAndLine(String row, String problem) {
        assertThatThrownBy(() -> convert("A title\n" + HEADER + "\n" + row + "\n"))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("t.csv:4: ")
                .hasMessageContaining(problem);
    }

    @Test
    void aMisspeltColumnIsNamed() {
        assertThatThrownBy(() -> convert(TABLE.replace("metric", "metrik")))
                .hasMessageContainingAll("t.csv:1:", "'metric'", "'metrik'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"-3.125;-3.125", "-3,125;-3.125", "\u22120.48716;-0.4872", "2;2", "-inf;-40"})
    void lightLevelsKeepTheirSignAndFraction(String given, String read) throws IOException {
        String row = TIME + ",a,optic,p|1,rx_power_dbm,";
        assertThat(convert(HEADER + row + '"' + given + "\"\n")).isEqualTo(HEADER + row + read + "\n");
    }

    @Test
    void whatIsLeftOutIsCounted() throws IOException {
        assertThat(convert(TABLE + "5,a,port,p,colour,red\n5,a,port,p,in_cells,1\n5,a,port,p,in_bytes,\n"))
                .isEqualTo(TABLE);
        assertThat(warnings).hasSize(2).first().asString().contains("2", "port 'colour'");
    }

    @Test
    void countersThatWereRoundedToFifteenDigitsAreNotTrustedSilently() throws IOException {
        StringBuilder table = new StringBuilder(HEADER);
        for (int i = 1; i < 10; i++) {
            table.append(i + ",a,port,p,in_bytes,12345678901234" + i + "000\n");
        }
        convert(table.toString());
        assertThat(warnings).singleElement().asString().contains("15 digits");
    }

    @Test
    void aFileCutWithinARowIsRefusedUnlessThatRowIsSurelyWhole() throws IOException {
        for (int length = HEADER.length() + 1; length < TABLE.length(); length++) {
            String cut = TABLE.substring(0, length);
            if (cut.endsWith("\n") || cut.endsWith("up,1") || cut.endsWith("role,leaf")) {
                assertThat(convert(cut)).isEqualTo(cut.strip() + "\n");
            } else {
                assertThatThrownBy(() -> convert(cut), cut)
                        .isInstanceOf(BadInputException.class)
                        .hasMessageStartingWith("t.csv:");
            }
        }
    }

    @Test
    void aLastCounterWithNoLineEndIsTakenWithAWarningOnlyWhereItHasNotFallen() throws IOException {
        String table = HEADER + "10,a,port,p,in_bytes,5000\n20,a,port,p,in_bytes,6000";

        assertThat(convert(table)).endsWith(",6000\n");
        assertThat(warnings).singleElement().asString().contains("may be cut short");
        assertThatThrownBy(() -> convert(table.replace("6000", "600")))
                .hasMessageContainingAll("t.csv:3:", "cut short");
    }

    @Test
    void aGzipFileIsRefusedWhereverItIsCut() throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(gzip(HEADER));
        int firstMember = members.size();
        members.write(gzip(TABLE.substring(HEADER.length())));
        byte[] whole = members.toByteArray();
        assertThat(convert(whole)).isEqualTo(TABLE);

        for (int length = 2; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            if (length != firstMember) {
                assertThatThrownBy(() -> convert(cut), "cut at " + length)
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining("cut short");
            }
        }
    }

    @Test
    void aQuoteThatSwallowsTheRowsBelowItIsRefused() {
        assertThatThrownBy(() -> convert(TABLE.replace("value", "value,note").replace("leaf\n", "leaf,\"oops\n")))
                .hasMessageContainingAll("t.csv:2:", "stray quote");
    }

    @Test
    void tooManyDevicesAreRefusedAtTheFirstPastTheLimit() {
        String rows = IntStream.range(0, 2 * StampedFrames.MAX_DEVICES)
                .mapToObj(device -> "5,d" + device + ",port,p,up,1\n")
                .collect(Collectors.joining());

        assertThatThrownBy(() -> convert(HEADER + rows))
                .hasMessageContainingAll("t.csv:10002:", "limit of 10000 devices");
    }

    @Test
    void endlessCellsOrEmptyRowsAreRefused() {
        assertThatThrownBy(() -> convert(HEADER + ",".repeat(200_000))).hasMessageContaining("longer than");
        assertThatThrownBy(() -> convert(HEADER + "\n".repeat(3_000_000))).hasMessageContaining("rows without data");
    }

    @Test
    void anEndlessRowIsRefused() {
        assertThatThrownBy(() -> convert(HEADER + "5,a,port,\"" + "x".repeat(200_000)))
                .hasMessageContainingAll("t.csv:2:", "longer than");
    }

    @Test
    void namesStayTextInASpreadsheetAndComeBackAsTheyWere() throws IOException {
        String written = convert(HEADER + TIME + ",=1+1,port,\"a,\"\"b\"\"\",up,1\n");

        assertThat(written).isEqualTo(HEADER + TIME + ",'=1+1,port,\"a,\"\"b\"\"\",up,1\n");
        assertThat(convert(written)).isEqualTo(written);
        assertThat(SampleTable.frames(InputFile.of("t.csv", written.getBytes(UTF_8)))
                        .next()
                        .device())
                .isEqualTo("=1+1");
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private String convert(String text) throws IOException {
        return convert(text.getBytes(UTF_8));
    }

    private String convert(byte[] bytes) throws IOException {
        StringWriter out = new StringWriter();
        SampleTableWriter writer = new SampleTableWriter(out);
        try (StampedFrames frames = SampleTable.frames(InputFile.of("t.csv", bytes))) {
            for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
                writer.write(frame);
            }
            warnings.addAll(frames.warnings());
        }
        writer.flush();
        return out.toString();
    }
}
