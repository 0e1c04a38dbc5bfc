package io.fabrictwin.collectors.fboss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.fabrictwin.collectors.gnmi.decode.Notes;
import io.fabrictwin.collectors.gnmi.decode.Seen;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The inputs are written from FBOSS's Thrift files. None is a capture. */
class FbossFileTest {
    private static final long START_S = 1_790_000_000L;
    private static final String VOQ = "rdsw1 voq rdsw2|eth1/5/3|2 ";
    private static final String SETTINGS = """
        {"id=0":{"hostname":"rdsw1","switchIdToSwitchInfo":{"0":{"switchType":2}},"localVoqMaxExpectedLatencyNsec":10000,
          "remoteL1VoqMaxExpectedLatencyNsec":100000,"voqOutOfBoundsLatencyNsec":5000000}}
        """;

    private final List<String> warnings = new ArrayList<>();

    @Test
    void readingsThatRepeatUnderAdvancingStampsAreGivenOnceAndAMinuteApart() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int second = 0; second <= 200; second += 7) {
            // Counters are read at 10 s past each minute, and watermarks at 40 s.
            text.append(SETTINGS).append(voqs(second, 6000L * ((second + 50) / 60), 1 + (second + 20) / 60, 0));
        }

        Seen seen = read(text.toString());

        assertThat(seen.series(VOQ + "out_bytes"))
                .extracting(value -> value.timeNs() / Notes.SECOND - START_S, Seen.Value::text)
                .containsExactly(tuple(14L, "6000"), tuple(74L, "12000"), tuple(134L, "18000"), tuple(194L, "24000"));
        assertThat(seen.series(VOQ + "peak_bytes")).extracting(Seen.Value::text).containsExactly("1", "2", "3", "4");
    }

    @ParameterizedTest
    @CsvSource({"100000, 0, 100000", "5000000, 100000,", "2147483647, 100000,", "0,,"})
    void theWaitIsABoundAndNeverAMeasurement(long given, @Nullable String atLeast, @Nullable String atMost)
            throws IOException {
        Map<String, String> read = read(SETTINGS + voqs(0, 5, 7, given)).latest();

        assertThat(read.get(VOQ + "wait_at_least_ns")).isEqualTo(atLeast);
        assertThat(read.get(VOQ + "wait_at_most_ns")).isEqualTo(atMost);
        assertThat(read).as("the flat map is not added to the chip's").containsEntry(VOQ + "out_bytes", "5");
    }

    @Test
    void portsAndLinksHaveTheirStateAndWhatWasNeverSetIsLeftOut() throws IOException {
        Map<String, String> read = read("""
        {"hwPortStats":{"eth1/1/1":{"inBytes_":7,"outBytes_":-1,"rxPfcDurationUsec_":{"2":3,"6":1},"txPfcDurationUsec_":{},"timestamp_":1790000000},
          "eth1/9/1":{"inBytes_":7,"timestamp_":1790000000},"fab1/1/1":{"inBytes_":"x","outBytes_":9,"timestamp_":1790000000}},
          "hwTrunkStats":{"eth1/1/1":{"inBytes_":99}},"phyStats":{"fab1/1/1":{"linkFlapCount":5}}}
        Last confirmed at: 1790000000 -- Mon
        {"broken":
        {"id=0":{"1":{"portName":"eth1/1/1","portOperState":false,"portState":"DISABLED","portSpeed":"FOURHUNDREDG","portType":0},
          "2":{"portName":"eth1/9/1","portOperState":true,"portType":4},
          "3":{"portName":"fab1/1/1","portOperState":true,"portActiveState":false,"portState":"ENABLED","drainState":1,
            "portSpeed":"HUNDREDANDSIXPOINTTWOFIVEG","portType":1}}}
        {"localhost":{"fabricEntries":[{"localPort":"fab1/1/1","remoteSwitchName":"fdsw1","remotePortName":"fab1/103/5"}]}}
        """).latest();

        assertThat(read.entrySet())
                .map(Object::toString)
                .containsExactlyInAnyOrder(
                        "box port eth1/1/1 in_bytes=7",
                        "box port eth1/1/1 pfc_in_ns=4000",
                        "box port eth1/1/1 up=0",
                        "box port eth1/1/1 enabled=0",
                        "box port eth1/1/1 speed_bps=400000000000",
                        "box link fab1/1/1 out_bytes=9",
                        "box link fab1/1/1 flaps=2",
                        "box link fab1/1/1 up=1",
                        "box link fab1/1/1 isolated=1",
                        "box link fab1/1/1 enabled=0",
                        "box link fab1/1/1 speed_bps=100200000000",
                        "box link fab1/1/1 peer=fdsw1|fab1/103/5");
        assertThat(warnings.get(0)).contains("2 of its replies or values", "line 5: broken JSON");
    }

    @Test
    void aFileThatIsCutOrHasNoTimeIsRefused() {
        assertThatThrownBy(() -> read(voqs(0, 1, 1, 0) + "{\"hwPortStats\":{"))
                .hasMessageContaining("ends in the middle");
        assertThatThrownBy(() -> read(SETTINGS)).hasMessageContaining("show fsdb stats");
    }

    private static String voqs(int second, long bytes, long peak, long waitNs) {
        String ports = """
        {"rdsw2:eth1/5/3":{"queueOutBytes_":{"2":%d},"queueWatermarkBytes_":{"2":%d},"queueLatencyWatermarkNsec_":{"2":%d},"timestamp_":%d}}""".formatted(bytes, peak, waitNs, START_S + second);
        return "{\"sysPortStats\":%1$s,\"sysPortStatsMap\":{\"0\":%1$s}}\n".formatted(ports);
    }

    private Seen read(String text) throws IOException {
        Seen seen = new Seen();
        try (FbossFile file = FbossFile.open(InputFile.of("box.json", text.getBytes(StandardCharsets.UTF_8)))) {
            for (Frame frame = file.next(); frame != null; frame = file.next()) {
                seen.accept(frame);
            }
            warnings.addAll(file.warnings());
        }
        return seen;
    }
}
