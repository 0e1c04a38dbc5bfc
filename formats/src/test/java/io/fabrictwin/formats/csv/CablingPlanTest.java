package io.fabrictwin.formats.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.PlannedCable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CablingPlanTest {
    private static final String HEADER = "device,link,peer_device,peer_link";
    private static final Cable CABLE =
            new Cable(new Endpoint("lö-1", "fab-0"), new Endpoint("spine", "fab-3"), 57_250_000_000L);

    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "57250000000", "\"57,250,000,000\"", "\"5,725E+10\"", "5.725E+10", "57.250.000.000", "57 250 000 000",
                "57.25G", "\"57,25 Gb/s\"", "57250 Mbps", "57.25GbE", "57250000000.0", "\"57.250.000.000,00\""
            })
    void aSpeedIsReadHoweverItIsSpelt(String speed) throws IOException {
        assertThat(read(HEADER + ",speed_bps\nlö-1,fab-0,spine,fab-3," + speed)).containsExactly(CABLE);
    }

    @Test
    void headersAreFoundByTheirLettersBelowATitle() throws IOException {
        String plan =
                "Hall 2\n\nSpeed (bps);Peer Device;peerLink;DEVICE;Link;Note\n57,25G;spine;fab-3;lö-1;fab-0;\"a\nb\"\n";

        assertThat(read(plan.getBytes(UTF_16))).containsExactly(CABLE);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "speed,400G",
        "sped_bps,400000000000",
        "spede_bsp,400000000000",
        "sped,400",
        "Speed (Gbps),400",
        "rate,4",
        "Tempo,400G",
        "'',400 Gb/s"
    })
    void speedsUnderAnotherHeaderAreNeverPassedOver(String label, String cell) {
        assertThatThrownBy(() -> read(HEADER + "," + label + "\na,1,b,1," + cell + "\n"))
                .hasMessageContainingAll("plan.csv:1:", "'" + label + "'", "speed_bps");
    }

    @Test
    void anyOtherColumnIsNamedWhereThePlanHasNoSpeeds() throws IOException {
        assertThat(read(HEADER + ",length\na,1,b,1,3m\n")).hasSize(1);
        assertThat(warnings).singleElement().asString().contains("'length'", "speed_bps");
    }

    @Test
    void aMisspeltOrDoubledColumnIsNamed() {
        assertThatThrownBy(() -> read("device,link,per_device,peer_link\na,1,b,1\n"))
                .hasMessageContaining("no column 'peer_device'; did you mean 'per_device'?");
        assertThatThrownBy(() -> read(HEADER + ",speed_bps,speed_bps\na,1,b,1,1G,2G\n"))
                .hasMessageContaining("two columns 'speed_bps'");
    }

    @Test
    void aSecondListingMayAddASpeedButNotContradictTheFirst() throws IOException {
        String plan = HEADER + ",speed_bps\nlö-1,fab-0,spine,fab-3\nspine,fab-3,lö-1,fab-0,57.25G\n";

        assertThat(read(plan + "lö-1,fab-0,spine,fab-3,\n")).containsExactly(CABLE);
        assertThatThrownBy(() -> read(plan + "lö-1,fab-0,spine,fab-3,400G\n"))
                .hasMessageContainingAll("plan.csv:4:", "400000000000 here", "on line 3");
        assertThatThrownBy(() -> read(plan + "other,fab-0,spine,fab-3,\n"))
                .hasMessageContainingAll("plan.csv:4:", "already cabled");
    }

    @Test
    void bytesThatAreNotUtf8GarbleNoOtherName() throws IOException {
        ByteArrayOutputStream plan = new ByteArrayOutputStream();
        plan.write((HEADER + ",speed_bps,note\nlö-1,fab-0,spine,fab-3,57.25G,").getBytes(UTF_8));
        plan.write("Süd\n".getBytes(ISO_8859_1));
        assertThat(read(plan.toByteArray())).containsExactly(CABLE);

        plan.write("lö-2,fab-0,spine,fab-4\n".getBytes(ISO_8859_1));
        assertThatThrownBy(() -> read(plan.toByteArray())).hasMessageContainingAll("plan.csv:3:", "not UTF-8");
    }

    @Test
    void aWorkbookIsToldFromCsv() {
        assertThatThrownBy(() -> read("PK\3\4\0\0")).hasMessageContaining("save it as CSV");
    }

    @Test
    void aDraftHoldsNoControlCharacterAndNoFormula() throws IOException {
        StringWriter draft = new StringWriter();
        CablingPlan.write(
                List.of(new Cable(new Endpoint("a\033[2J\u009b", "=1"), new Endpoint("#b\n", "1"), 0)), draft);

        assertThat(draft.toString()).endsWith("\na\\u001b[2J\\u009b,'=1,'#b\\u000a,1,\n");
    }

    private List<Cable> read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    private List<Cable> read(byte[] bytes) throws IOException {
        return CablingPlan.read(Files.write(folder.resolve("plan.csv"), bytes), warnings::add).stream()
                .map(PlannedCable::cable)
                .toList();
    }
}
