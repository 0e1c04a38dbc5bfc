package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.app.output.ProbeReport;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.Layout;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedDevice;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** A slow host and a stalled one, as each dialect shows them and its profile reads them. */
class QueueingSignalsTest {
    private static final long SECOND_NS = 1_000_000_000L;

    /** At 400G, a host that takes 40% drains the 1 MB that its sender's port may hold in 50 microseconds. */
    private static final Scenario SCENARIO = ScenarioFile.parse("test", """
        fabric: {leaves: 2, ports-per-leaf: 2, port-speed: 400G}
        jobs:
        - {workload: permutation, size: 240MB, compute: 3ms, class: 3, ports: ['ncp-0|eth-0', 'ncp-1|eth-0']}
        faults:
        - {kind: slow-receiver, part: 'ncp-0|eth-0', rate: 0.4}
        - {kind: stalled-receiver, part: 'ncp-0|eth-1', at: 1s}
        """);

    @Test
    void sonicGivesIngressWatermarksAndTheWatchdog() {
        Map<String, Long> read = probe(Dialect.SONIC, new Layout(2, 1, false), "");

        assertThat(read)
                .containsEntry("box/asic1 port Ethernet8 ingress_peak_bytes", 1_000_000L)
                .containsEntry("box/asic0 port Ethernet4 pfc_watchdog_events", 1L)
                .containsEntry("box/asic0 port Ethernet0 pfc_watchdog_events", 0L)
                .doesNotContainKeys(
                        "box/asic0 port Ethernet4 ingress_peak_bytes", "box/asic0 port Ethernet0 pfc_in_ns");
    }

    @Test
    void eosGivesPeaksPausesThresholdsAndLatency() {
        Map<String, Long> read = probe(
                Dialect.EOS,
                Layout.CHASSIS,
                ", latency-bins: {0: 4us, 1: 8us, 2: 16us, 3: 32us, 4: 64us, 5: 256us, 6: 1024us, 7: inf}");

        assertThat(read)
                .containsEntry("box/Jericho4/0 port Ethernet4/1/1 ingress_peak_bytes", 1_000_000L)
                .containsEntry("box/Jericho4/0 device  pause_threshold_bytes", 1_000_000L)
                .containsEntry("box/Jericho3/0 port Ethernet3/2/1 pfc_watchdog_events", 1L)
                .containsEntry("box/Jericho3/0 port Ethernet3/2/1 pfc_in_ns", 69 * SECOND_NS);
        assertThat(read.get("box/Jericho3/0 port Ethernet3/1/1 peak_latency_ns"))
                .isBetween(45_000L, 55_000L);
        assertThat(read.get("box/Jericho4/0 port Ethernet4/1/1 peak_latency_ns"))
                .isBetween(2_000L, 8_000L);
        double packets = read.get("box/Jericho3/0 port Ethernet3/1/1 out_bytes") / 4096.0;
        assertThat(read.get("box/Jericho3/0 bin Ethernet3/1/1|3|64000 packets") / packets)
                .isBetween(0.98, 1.0);
        assertThat(read).containsEntry("box/Jericho3/0 bin Ethernet3/1/1|3|inf packets", 0L);
    }

    @Test
    void srLinuxGivesSampledDepths() {
        Map<String, Long> read = probe(Dialect.SRLINUX, Layout.CHASSIS, "");

        assertThat(read)
                .containsEntry("box port ethernet-2/1 pause_threshold_bytes", 1_000_000L)
                .containsEntry("box port ethernet-1/2 pfc_watchdog_events", 1L)
                .containsEntry("box voq box|ethernet-1/1|unicast-3 sampled_peak_bytes", 1_000_000L)
                .containsKey("box voq box|ethernet-1/1|unicast-3 mean_depth_bytes");
    }

    @Test
    void fbossGivesVoqWatermarksWaitsAndPauses() {
        ProbeResult result = probe(Dialect.FBOSS, Layout.ONE_CHIP_PER_BOX, 1, "");
        Map<String, Long> read = numbers(result.frames());

        assertThat(read)
                .containsEntry("box voq ncp-0|eth1/1/1|3 peak_bytes", 1_000_000L)
                .containsEntry("box voq ncp-0|eth1/1/1|3 wait_at_most_ns", 100_000L)
                .containsEntry("box port eth1/1/1 pause_threshold_bytes", 1_000_000L)
                .containsKey("box voq ncp-0|eth1/1/1|3 out_bytes");
        assertThat(read.get("box port eth1/1/1 pfc_out_ns") / 70e9).isBetween(0.45, 0.5);
        assertThat(ProbeReport.of(result).latency().tier()).isEqualTo("watermarks");
    }

    @Test
    void probeSaysHowSharpLatencyWillBeAndWhatWouldSharpenIt() {
        StringWriter text = new StringWriter();
        ProbeReport.of(probe(Dialect.EOS, Layout.ONE_CHIP_PER_BOX, 0, "")).print(new PrintWriter(text));

        assertThat(text.toString())
                .contains("Latency (measured): a value with a band", "give its edges as latency-bins")
                .doesNotContain("4.34.1");
    }

    /** The first box, 70 s into the scenario. */
    private static Map<String, Long> probe(Dialect dialect, Layout layout, String keys) {
        return numbers(probe(dialect, layout, 0, keys).frames());
    }

    private static ProbeResult probe(Dialect dialect, Layout layout, int device, String keys) {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        try (ServedFabric fabric = ServedFabric.start(SCENARIO, ServeOptions.loopback(dialect, layout), now::get)) {
            fabric.beginScript();
            now.set(now.get().plusSeconds(70));
            ServedDevice box = fabric.devices().get(device);
            String config = dialect == Dialect.FBOSS
                    ? "targets: {box: {fboss: {command: [curl, -sSf, --noproxy, '*', '%s']}}}".formatted(box.url())
                    : "targets: {box: {address: '%s', insecure: true%s}}".formatted(box.gnmi(), keys);
            ProbeResult result = CollectorSettings.read(YamlFile.parse("config", config))
                    .target("box")
                    .sources()
                    .get(0)
                    .probe("box");
            assertThat(result.tally().badExamples()).isEmpty();
            return result;
        }
    }

    private static Map<String, Long> numbers(List<Frame> frames) {
        Map<String, Long> numbers = new TreeMap<>();
        for (Frame frame : frames) {
            for (Readings table : frame.tables()) {
                for (int row = 0; row < table.rows(); row++) {
                    for (Metric metric : Metric.of(table.kind())) {
                        if (metric.type() != Metric.Type.TEXT && table.has(row, metric)) {
                            numbers.put(
                                    String.join(
                                            " ", frame.device(), table.kind().label(), table.name(row), metric.label()),
                                    table.number(row, metric));
                        }
                    }
                }
            }
        }
        return numbers;
    }
}
