package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.Pause;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.collectors.session.Feature;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.Layout;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedDevice;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The collector against each dialect's server, with no setting changed on either side. */
class StockBoxesTest {
    private static final String FABRIC = """
            fabric: {leaves: 4, link-speed: 45.8G}
            jobs: [{workload: permutation, size: 24MB, compute: 3ms}]
            faults: [{kind: shutdown, part: 'ncp-0|fab-2'}, {kind: shutdown, part: 'ncp-0|eth-1'}, {kind: link-down, part: 'ncp-0|fab-3'}]
            """;

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @CsvSource({
        "NATIVE, 1, box port eth-1, box link fab-2",
        "SONIC, 1, box port Ethernet4, box link PORT2",
        "SONIC, 2, box/asic0 port Ethernet4, box/asic0 link PORT2",
        "EOS, 1, box port Ethernet2/1, box link 2",
        "EOS, 0, box/Jericho3/0 port Ethernet3/2/1, box/Jericho3/0 link 2",
        "IOSXR, 0, box/0/0/CPU0/0 port HundredGigE0/0/0/1, box/0/0/CPU0/0 link 2",
        "SRLINUX, 0, box port ethernet-1/2,"
    })
    void whatWasShutOnPurposeIsNotEnabledAndLinksHaveTheirPlatformsSpeed(
            Dialect dialect, int asics, String port, @Nullable String link) {
        try (ServedFabric fabric = serve(FABRIC, dialect, asics == 0 ? Layout.CHASSIS : new Layout(asics, 1, false))) {
            ProbeResult result = probe(fabric.devices().get(0), "");

            assertThat(result.tally().badExamples()).isEmpty();
            assertThat(result.notes()).noneMatch(note -> note.startsWith("refused"));
            assertThat(having(result, Metric.ENABLED, 0)).isEqualTo(link == null ? Set.of(port) : Set.of(port, link));
            if (link != null) {
                assertThat(having(result, Metric.SPEED_BPS, 45_800_000_000L)).contains(link);
                assertThat(result.notes().stream().anyMatch(note -> note.startsWith("Assumed 45.8 Gb/s")))
                        .isEqualTo(dialect != Dialect.NATIVE);
            }
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void snmpTellsOfAShutPortToo() {
        try (ServedFabric fabric = serve(FABRIC, Dialect.NATIVE, Layout.ONE_CHIP_PER_BOX)) {
            String config = "targets: {box: {snmp: {address: '%s', community: public}}}"
                    .formatted(fabric.devices().get(0).snmp());

            assertThat(having(settings(config).target("box").sources().get(0).probe("box"), Metric.ENABLED, 0))
                    .containsExactly("box port eth-1");
        }
    }

    @Test
    void iosXrGivesTheSameVoqsInProtoAsInJson() {
        try (ServedFabric fabric = serve(FABRIC, Dialect.IOSXR, Layout.CHASSIS)) {
            ProbeResult inJson = probe(fabric.devices().get(0), "");
            Set<String> voqs = having(inJson, Metric.DROPPED_BYTES, 0);

            assertThat(Feature.CONGESTION_CAUSES.missingFrom(inJson.frames())).containsExactly("port pfc_out_frames");

            assertThat(voqs).hasSize(4 * 16 * 8).contains("box/0/0/CPU0/0 voq box/0/1/CPU0/1|HundredGigE0/1/0/7|7");
            assertThat(having(probe(fabric.devices().get(0), ", encoding: proto"), Metric.DROPPED_BYTES, 0))
                    .isEqualTo(voqs);
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aSonicLeafOfAFabricWith4608PortsGivesEveryVoqAgainAndAgain() {
        Set<String> voqs = ConcurrentHashMap.newKeySet();
        AtomicInteger portSamples = new AtomicInteger();
        // Leaves that are neither read nor declared would be waited for, for half a minute.
        String otherLeaves = IntStream.range(1, 32)
                .mapToObj(leaf -> "ncp-" + leaf + ": ncp-" + leaf)
                .collect(Collectors.joining(", ", "\naliases: {", "}"));
        try (ServedFabric fabric = serve(
                        "fabric: {leaves: 32, ports-per-leaf: 144, elements: 1}",
                        Dialect.SONIC,
                        Layout.ONE_CHIP_PER_BOX);
                Collector collector =
                        new Collector(settings(config(fabric.devices().get(0), "") + otherLeaves), record -> {
                            if (record instanceof Frame frame) {
                                voqs.addAll(having(frame, Metric.WATCHDOG_DELETES, 0));
                                portSamples.addAndGet(
                                        having(frame, Metric.IN_BYTES, 0).contains("box port Ethernet0") ? 1 : 0);
                            }
                            return true;
                        })) {
            collector.start();

            await(() -> voqs.size() >= 4608 * 8 && portSamples.get() >= 2);
            assertThat(voqs).hasSize(4608 * 8);
            await(() -> fabric.openSubscriptions("ncp-0") >= 4);
            assertThat(fabric.openSubscriptions("ncp-0"))
                    .as("the table is polled in two parts")
                    .isEqualTo(4);
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void threeCollectorsFitOnASupervisorWithSixteenAsics() {
        Set<String> synced = ConcurrentHashMap.newKeySet();
        try (ServedFabric fabric =
                serve("fabric: {leaves: 2, elements: 16}", Dialect.SONIC, new Layout(1, 16, false))) {
            String config =
                    "{sample-interval: 1s, timeout: 2m, insecure: true, targets: {a: &box {address: '%s'}, b: *box, c: *box}}"
                            .formatted(fabric.devices().get(2).gnmi());
            try (Collector collector = new Collector(settings(config), record -> {
                if (record instanceof TargetStatus status && status.state() == TargetStatus.State.SYNCED) {
                    synced.add(status.device());
                }
                return true;
            })) {
                collector.start();

                await(() -> synced.size() == 3);
                assertThat(fabric.openSubscriptions("sup-0")).isEqualTo(3 * 32);
            }
        }
    }

    private static ServedFabric serve(String scenario, Dialect dialect, Layout layout) {
        return ServedFabric.start(ScenarioFile.parse("test", scenario), ServeOptions.loopback(dialect, layout));
    }

    private static String config(ServedDevice device, String keys) {
        return "sample-interval: 1s\ntargets: {box: {address: '%s', insecure: true%s}}".formatted(device.gnmi(), keys);
    }

    private static CollectorSettings settings(String config) {
        return CollectorSettings.read(YamlFile.parse("config", config));
    }

    private static ProbeResult probe(ServedDevice device, String keys) {
        return settings(config(device, keys)).target("box").sources().get(0).probe("box");
    }

    private static Set<String> having(ProbeResult result, Metric metric, long value) {
        return result.frames().stream()
                .flatMap(frame -> having(frame, metric, value).stream())
                .collect(Collectors.toSet());
    }

    /** Each as {@code device kind name}. */
    private static List<String> having(Frame frame, Metric metric, long value) {
        return frame.tables().stream()
                .flatMap(table -> IntStream.range(0, table.rows())
                        .filter(row -> table.has(row, metric) && table.number(row, metric) == value)
                        .mapToObj(row -> frame.device() + " " + table.kind().label() + " " + table.name(row)))
                .toList();
    }

    private static void await(BooleanSupplier condition) {
        long deadlineNs = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadlineNs - System.nanoTime()).as("time left to wait").isPositive();
            Pause.of(Duration.ofMillis(50));
        }
    }
}
