package io.fabrictwin.collectors.gnmi.decode;

import static io.fabrictwin.collectors.gnmi.decode.Notes.SECOND;
import static io.fabrictwin.collectors.gnmi.decode.Notes.T0;
import static io.fabrictwin.collectors.gnmi.decode.Notes.json;
import static io.fabrictwin.collectors.gnmi.decode.Notes.note;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.TypedValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The inputs are written from OpenConfig's models and SONiC's source, but for SONiC's own test database. */
class OpticsProfilesTest {
    @Test
    void sonicsOwnTestDatabaseGivesLanesLimitsAndSerialsWithNoBadValue() throws IOException {
        Path file = Path.of(System.getProperty("shared.dir", ""), "captures", "sonic", "mock_tables", "state_db.json");
        assumeTrue(Files.exists(file), "the SONiC capture is not at " + file);
        Notification[] tables = new ObjectMapper()
                .readTree(file.toFile()).properties().stream()
                        .filter(key -> key.getKey().matches("TRANSCEIVER_(INFO|DOM_SENSOR|DOM_THRESHOLD)\\|.*"))
                        .map(key -> note(
                                T0,
                                "",
                                "/" + key.getKey().replace('|', '/'),
                                TypedValue.newBuilder()
                                        .setJsonIetfVal(ByteString.copyFromUtf8(
                                                key.getValue().toString()))
                                        .build()))
                        .toArray(Notification[]::new);
        Mapped box = new Mapped("sonic");

        assertThat(box.sample(tables))
                .containsEntry("box optic Ethernet0|2 rx_power_dbm", "-0.4871")
                .containsEntry("box optic Ethernet8|3 bias_ma", "0")
                .containsEntry("box optic Ethernet8|8 tx_power_dbm", "1.175")
                .containsEntry("box optic Ethernet0 rx_power_low_dbm", "-9.5001")
                .containsEntry("box optic Ethernet0 temperature_c", "30.9258")
                .containsKey("box optic Ethernet0 serial")
                .doesNotContainKey("box optic Ethernet0|1 tx_power_dbm");
        assertThat(box.tally.badExamples()).isEmpty();
    }

    @Test
    void sonicsFecHistogramIsReportedOnceAMinute() {
        Mapped box = new Mapped("sonic");
        box.sample(note(T0, "", "/COUNTERS_PORT_NAME_MAP", json("{'Ethernet0':'oid:0x1'}")));
        for (int second = 0; second < 70; second += 10) {
            long nowNs = T0 + second * SECOND;
            box.sampleAt(
                    nowNs,
                    note(nowNs, "/COUNTERS/oid:0x1", "SAI_PORT_STAT_IF_IN_FEC_CODEWORD_ERRORS_S11", "" + second));
        }

        assertThat(box.seen.series("box fec_bin Ethernet0|11 codewords"))
                .extracting(Seen.Value::text)
                .containsExactly("0", "60");
    }

    @Test
    void openConfigsOpticGoesByTheFirstPortOfItsCageHoweverItsNumbersAreSpelt() {
        String optic = "/components/component[name=Xcvr7]";
        Map<String, String> read = new Mapped("openconfig")
                .sample(
                        note(
                                T0,
                                optic + "/transceiver/physical-channels/channel[index=0]/state",
                                "input-power/instant",
                                TypedValue.newBuilder().setDoubleVal(-3.25).build(),
                                "output-power/instant",
                                "-inf",
                                "laser-bias-current/instant",
                                TypedValue.newBuilder().setUintVal(7).build()),
                        note(
                                T0,
                                optic
                                        + "/transceiver/thresholds/threshold[severity=openconfig-alarm-types:WARNING]/state",
                                "input-power-lower",
                                TypedValue.newBuilder().setIntVal(-9).build()),
                        note(
                                T0,
                                optic + "/transceiver/thresholds/threshold[severity=CRITICAL]/state",
                                "input-power-lower",
                                "-12"),
                        note(T0, "/components/component[name=CPU]/state", "temperature/instant", "50"),
                        note(T0, "/interfaces/interface[name=Et7/5]/state", "transceiver", "Xcvr7"),
                        note(T0, "/interfaces/interface[name=Et7/1]/state", "transceiver", "Xcvr7"),
                        note(T0, "/interfaces/interface[name=Et7/3]/state", "transceiver", "Xcvr7"));

        assertThat(read)
                .containsOnly(
                        entry("box optic Et7/1|0 rx_power_dbm", "-3.25"),
                        entry("box optic Et7/1|0 tx_power_dbm", "-40"),
                        entry("box optic Et7/1|0 bias_ma", "7"),
                        entry("box optic Et7/1 rx_power_low_dbm", "-9"));
    }
}
