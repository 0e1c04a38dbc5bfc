package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** What {@code probe --samples} prints of real boxes' walks, held against the walks' own text. */
class SnmpCapturesTest {
    private static final String IF = "1.3.6.1.2.1.2.2.1.";
    private static final String IFX = "1.3.6.1.2.1.31.1.1.1.";
    private static final String ARISTA = "1.3.6.1.4.1.30065.3.";

    @Test
    void allThreeReadExactly() throws Exception {
        try (SnmpSim sim = SnmpSim.serve(SnmpSim.CISCO, SnmpSim.UFISPACE, SnmpSim.ARISTA)) {
            Map<String, String> cisco = probe(sim, SnmpSim.CISCO);
            assertThat(cisco)
                    .containsEntry("optic,TenGigE0/0/0/0,rx_power_dbm", "-2.3717")
                    .containsEntry("optic,TenGigE0/0/0/0,rx_power_low_dbm", "-15.0031")
                    .containsEntry("optic,TenGigE0/0/0/0,bias_ma", "34.956")
                    .containsEntry("optic,TenGigE0/0/0/0,temperature_high_c", "70")
                    .containsEntry("optic,TenGigE0/0/0/0,part", "SFP-10G-LR");
            assertThat(cisco.keySet())
                    .filteredOn(key -> key.endsWith(",rx_power_dbm"))
                    .hasSize(8);
            cisco.keySet().removeIf(key -> key.startsWith("optic,"));
            assertThat(cisco).hasSizeGreaterThan(200).isEqualTo(withIfXTable(SnmpSim.CISCO));
            assertThat(probe(sim, SnmpSim.UFISPACE)).hasSizeGreaterThan(150).isEqualTo(withIfXTable(SnmpSim.UFISPACE));
            assertThat(probe(sim, SnmpSim.ARISTA)).hasSizeGreaterThan(400).isEqualTo(arista());
        }
    }

    private static Map<String, String> withIfXTable(String capture) throws IOException {
        Expected expected = new Expected(capture, IFX + "1");
        expected.sum("in_bytes", IFX + "6");
        expected.sum("out_bytes", IFX + "10");
        expected.sum("speed_bps", IFX + "15");
        expected.values
                .entrySet()
                .removeIf(value ->
                        value.getKey().endsWith("speed_bps") && value.getValue().equals("0"));
        expected.values.replaceAll((series, value) -> series.endsWith("speed_bps") ? value + "000000" : value);
        return expected.values;
    }

    private static Map<String, String> arista() throws IOException {
        Expected expected = new Expected(SnmpSim.ARISTA, IF + "2");
        expected.sum("in_bytes", IF + "10");
        expected.sum("out_bytes", IF + "16");
        expected.sum("speed_bps", IF + "5");
        expected.values
                .entrySet()
                .removeIf(value ->
                        value.getKey().endsWith("speed_bps") && value.getValue().matches("0|4294967295"));
        expected.sum("pfc_out_frames", ARISTA + "11.1.1.1.3");
        expected.sum("pfc_in_frames", ARISTA + "11.1.1.1.4");
        expected.sum("dropped_packets", ARISTA + "6.1.2.1.6");
        expected.sum("dropped_bytes", ARISTA + "6.1.2.1.7");
        expected.values.put(
                "device,,dropped_packets",
                ""
                        + SnmpSim.column(SnmpSim.ARISTA, ARISTA + "29.1.2.1.3").values().stream()
                                .mapToLong(Long::parseLong)
                                .sum());
        return expected.values;
    }

    private static Map<String, String> probe(SnmpSim sim, String capture) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Cli.run(
                new PrintWriter(out),
                new PrintWriter(err),
                "probe",
                "--snmp",
                sim.address(),
                "--community",
                capture,
                "--samples");
        assertThat(status).as(err.toString()).isZero();
        Map<String, String> values = new TreeMap<>();
        out.toString()
                .lines()
                .skip(1)
                .map(row -> row.split(",", 6))
                .filter(cells -> !cells[4].equals("aliases"))
                .forEach(cells -> values.put(cells[2] + "," + cells[3] + "," + cells[4], cells[5]));
        return values;
    }

    /** The rows that a capture's Ethernet ports should give. */
    private static final class Expected {
        final Map<String, String> values = new TreeMap<>();
        private final String capture;
        private final Map<String, String> names;

        Expected(String capture, String nameColumn) throws IOException {
            this.capture = capture;
            names = SnmpSim.frontPanelPorts(capture, nameColumn);
            sum("up", IF + "8");
            sum("enabled", IF + "7");
            values.replaceAll((series, status) -> status.equals("1") ? "1" : "0");
            sum("crc_errors", IF + "14");
            sum("description", IFX + "18");
            values.values().removeIf(String::isEmpty);
            String ticks = Objects.requireNonNull(
                    SnmpSim.column(capture, "1.3.6.1.2.1.1.3").get("0"));
            values.put("device,,uptime_s", "" + Long.parseLong(ticks) / 100);
        }

        void sum(String metric, String column) throws IOException {
            SnmpSim.column(capture, column).forEach((index, value) -> {
                String name = names.get(index.split("\\.", -1)[0]);
                if (name != null) {
                    values.merge(
                            "port," + name + "," + metric,
                            value,
                            (a, b) -> "" + (Long.parseLong(a) + Long.parseLong(b)));
                }
            });
        }
    }
}
