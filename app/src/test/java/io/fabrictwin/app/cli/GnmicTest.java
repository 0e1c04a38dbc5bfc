package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.twin.Twin;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real gnmic and our own collector watch the same faults, side by side. */
class GnmicTest {
    private static final List<String> FORMATS = List.of("event", "json", "protojson");
    private static final List<String> FAULTS =
            List.of("link_down", "link_flap", "link_isolated", "link_degraded", "device_down", "telemetry_gap");
    private static final long SECOND_NS = 1_000_000_000L;
    private static final String SCENARIO = """
            fabric: small
            jobs: [{workload: permutation, size: 24MB, compute: 3ms}]
            faults:
              - {kind: link-down, part: 'ncp-1|fab-0', at: 4s, for: 5s}
              - {kind: reboot, part: ncf-3, at: 12s, for: 8s}
            """;
    private static final int SCRIPT_SECONDS = 30;

    @TempDir
    Path folder;

    @Test
    void itsOutputInEachFormatReplaysToTheIncidentsOfOurOwnCollector() throws Exception {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(directory -> Files.isExecutable(Path.of(directory, "gnmic"))),
                "gnmic is not on PATH");
        Map<String, Incident> ours = new TreeMap<>();
        try (ServedFabric fabric = ServedFabric.start(ScenarioFile.parse("test", SCENARIO), ServeOptions.LOOPBACK)) {
            Twin twin = new Twin(
                    new Scope("test", "live"),
                    fabric.settings(),
                    results -> results.getIncidentsList().forEach(incident -> ours.put(incident.getId(), incident)));
            watch(fabric).forEach(twin::accept);
        }
        Map<String, Long> expected = new TreeMap<>();
        for (Incident incident : ours.values()) {
            String kind = incident.getKind().name().toLowerCase(Locale.ROOT);
            if (FAULTS.contains(kind)) {
                expected.put(describe(kind, incident.getSubject(), incident.hasEndNs()), incident.getStartNs());
            }
        }
        assertThat(expected.keySet()).hasSize(2).contains("device_down ncf-3, over");

        for (String format : FORMATS) {
            Map<String, Long> replayed = replay(folder.resolve(format));

            assertThat(replayed.keySet()).as(format).isEqualTo(expected.keySet());
            replayed.forEach((incident, startNs) -> assertThat(expected)
                    .hasEntrySatisfying(
                            incident,
                            oursNs -> assertThat(Math.abs(startNs - oursNs)).isLessThan(3 * SECOND_NS)));
        }
    }

    private Queue<Telemetry> watch(ServedFabric fabric) throws IOException, InterruptedException {
        String targets = fabric.devices().stream()
                .map(device -> device.name() + ": {address: '" + device.gnmi() + "'}")
                .collect(Collectors.joining(", ", "insecure: true\ntargets: {", "}\n"));
        Queue<Telemetry> sent = new ConcurrentLinkedQueue<>();
        Process gnmic = startGnmic(targets);
        try (Collector collector = new Collector(
                CollectorSettings.read(YamlFile.parse("test", targets + "sample-interval: 1s")), sent::add)) {
            collector.start();
            long deadlineNs = System.nanoTime() + 120 * SECOND_NS;
            while (!bothSeeEveryDevice(fabric, sent)) {
                assertThat(gnmic.waitFor(200, TimeUnit.MILLISECONDS))
                        .as("gnmic ended")
                        .isFalse();
                assertThat(deadlineNs - System.nanoTime()).as("time left").isPositive();
            }
            fabric.beginScript();
            assertThat(gnmic.waitFor(SCRIPT_SECONDS, TimeUnit.SECONDS))
                    .as("gnmic ended")
                    .isFalse();
        } finally {
            gnmic.destroy();
            gnmic.waitFor();
        }
        return sent;
    }

    private boolean bothSeeEveryDevice(ServedFabric fabric, Queue<Telemetry> sent) throws IOException {
        Path events = folder.resolve("event");
        String written = Files.exists(events) ? Files.readString(events, StandardCharsets.ISO_8859_1) : "";
        return fabric.devices().stream()
                .allMatch(device -> written.contains("\"source\":\"" + device.name() + "\"")
                        && sent.stream()
                                .anyMatch(record -> record instanceof Frame frame
                                        && frame.device().equals(device.name())));
    }

    private Process startGnmic(String targets) throws IOException {
        String outputs = FORMATS.stream()
                .map(format -> "%s: {type: file, format: %s, filename: '%s'%s}"
                        .formatted(
                                format,
                                format,
                                folder.resolve(format),
                                format.equals("protojson") ? ", add-target: overwrite" : ""))
                .collect(Collectors.joining(", ", "outputs: {", "}\n"));
        Path config = Files.writeString(folder.resolve("gnmic.yaml"), targets + outputs + """
                encoding: proto
                retry: 500ms
                subscriptions:
                  fabric:
                    stream-mode: sample
                    sample-interval: 1s
                    paths: [/interfaces, /system, 'fabric-twin:/device', 'fabric-twin:/ports', 'fabric-twin:/links', 'fabric-twin:/voqs']
                """);
        return new ProcessBuilder("gnmic", "--config", config.toString(), "subscribe")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("gnmic.log").toFile())
                .start();
    }

    private static Map<String, Long> replay(Path file) throws IOException {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        assertThat(Cli.run(new PrintWriter(out), new PrintWriter(err), "replay", file.toString(), "--json"))
                .as(err.toString())
                .isZero();
        Map<String, Long> faults = new TreeMap<>();
        for (JsonNode incident : new ObjectMapper().readTree(out.toString()).path("incidents")) {
            String kind = incident.path("kind").asText();
            if (FAULTS.contains(kind)) {
                faults.put(
                        describe(kind, incident.path("subject").asText(), incident.hasNonNull("end")),
                        Instant.parse(incident.path("start").asText()).toEpochMilli() * 1_000_000);
            }
        }
        return faults;
    }

    /** Either end may name a link. */
    private static String describe(String kind, String subject, boolean over) {
        return kind + " " + subject.replace("ncf-0|fab-2", "ncp-1|fab-0") + (over ? ", over" : ", open");
    }
}
