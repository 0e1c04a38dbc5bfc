package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.formats.recording.RecordingInfo;
import io.fabrictwin.formats.recording.RecordingWriter;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestTest {
    private static final Path REAL =
            Path.of(System.getProperty("shared.dir", "../shared"), "cases/real/clos-link-down");

    @TempDir
    Path folder;

    @Test
    void aRealCaptureGivesItsOneShutLinkOnOnePartitionOnSevenAndInReplay() throws IOException {
        assumeTrue(Files.exists(REAL), "the real case is absent");
        Path samples = REAL.resolve("samples.csv.gz");
        String settings = Files.readString(REAL.resolve("fabric.yaml"));

        for (int partitions : List.of(1, 7)) {
            TestSite site = site(partitions, settings);
            JsonNode replayed = Outcome.of("replay", samples, "--config", site.file(), "--json")
                    .json();
            JsonNode stored = Outcome.of("ingest", samples, "--config", site.file(), "--json")
                    .json();

            assertThat(stored.get("incidents")).singleElement().satisfies(incident -> {
                assertThat(incident.get("kind").asText()).isEqualTo("link_down");
                assertThat(incident.get("subject").asText())
                        .isIn("leaf4|HundredGigE0/0/0/4", "spine1|HundredGigE0/0/0/12");
            });
            for (String field : List.of("incidents", "devices", "values")) {
                assertThat(stored.get(field)).as(field).isEqualTo(replayed.get(field));
            }
            assertThat(site.query("SELECT count() FROM samples WHERE OURS"))
                    .containsExactly(replayed.get("values").asText());
            assertThat(keysWithState(site)).isEmpty();
        }
    }

    @Test
    void anImportThatWasCutShortIsNotWholeUntilItIsRepeatedAndThenNothingChanges() throws IOException {
        TestSite site = site(2, "");
        Config config = site.config();
        Path table = Files.writeString(folder.resolve("table.csv"), table());
        ImportFiles files = ImportFiles.check(List.of(table), null, config.settings(), done -> {});
        AtomicInteger records = new AtomicInteger();

        try (Pipeline pipeline =
                Pipeline.open(config, config.store().directory(folder), Set.of(PipelineRole.ANALYTICS))) {
            StoredRun run = pipeline.store().run(new Scope(site.fabric(), files.run()));
            Import cut = new Import(pipeline, done -> {
                if (records.incrementAndGet() > 30) {
                    throw new CancellationException();
                }
            });
            assertThatThrownBy(() -> cut.store(files, run)).isInstanceOf(CancellationException.class);
            Waiting.await("a part of the run", () -> run.totals(TimeRange.ALL).values() > 0);
            assertThat(run.isComplete()).isFalse();

            // This one finds a pipeline running, and leaves the work to it.
            Outcome whole = Outcome.of("ingest", table, "--config", site.file(), "--json");
            int sent = site.read("telemetry").size();
            Outcome again = Outcome.of("ingest", zipped(table), "--config", site.file(), "--json");

            assertThat(whole.json().get("values").asLong()).isEqualTo(files.values());
            assertThat(again.json()).isEqualTo(whole.json());
            assertThat(again.err()).contains("Already stored as run " + files.run());
            assertThat(site.read("telemetry")).hasSize(sent);
            assertThat(site.query("SELECT count() FROM samples WHERE OURS"))
                    .containsExactly(Long.toString(files.values()));
            assertThat(keysWithState(site)).isEmpty();
        }
    }

    @Test
    void aBrokenFileIsRefusedBeforeAnythingIsStarted() throws IOException {
        Path table =
                Files.writeString(folder.resolve("broken.csv"), table() + "1600000060,leaf,port,eth-0,in_bytes,many\n");

        Outcome outcome = Outcome.of("ingest", table, "--data-dir", folder.resolve("data"));

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("broken.csv:62").hasLineCount(1);
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void aRecordingCarriesItsSettingsAndHostsToReplayAndIngest() throws IOException {
        Scenario small = DemoScenario.of(Preset.SMALL).withDuration(30_000_000_000L);
        Topology topology = small.topology();
        VirtualRun run = new VirtualRun(small.withFaults(Stream.concat(
                        Stream.of(0, 1).map(leaf -> topology.portPart(topology.firstPort(leaf))),
                        Stream.of(topology.endPart(topology.endsOf(3)[0])))
                .map(part -> Fault.of(Fault.Type.LINK_DOWN, part, 15_000_000_000L, Scenario.NEVER))
                .toList()));
        RecordingInfo info = new RecordingInfo(
                Scope.live("lab"),
                "a test",
                new FabricSettings(Transport.SCHEDULED, null, null, List.of(), Map.of(Setting.FAILOVER_NS, 1e5)),
                Map.of("ncp-0|eth-0", "node-9", "ncp-1|eth-0", "node-9"));
        Path file = folder.resolve("hosts.ftr");
        try (RecordingWriter writer = RecordingWriter.start(Files.newOutputStream(file), info)) {
            for (Telemetry record; (record = run.next()) != null; ) {
                writer.write(record);
            }
            writer.finish();
        }

        for (String command : List.of("replay", "ingest")) {
            JsonNode incidents = Outcome.of(
                            command, file, "--config", site(1, "").file(), "--json")
                    .json()
                    .get("incidents");

            assertThat(incidents.findValuesAsText("summary"))
                    .as(command)
                    .contains("host node-9 is down, with its 2 ports");
            assertThat(incidents.findValues("cells_lost")).as(command).anyMatch(JsonNode::isObject);
        }
    }

    @Test
    void otherSettingsMakeAnotherRun() throws IOException {
        List<Path> table = List.of(Files.writeString(folder.resolve("table.csv"), table()));
        FabricSettings ecmp = new FabricSettings(Transport.ECMP, null, null, List.of());

        assertThat(ImportFiles.check(table, null, ecmp, done -> {}).run())
                .isNotEqualTo(ImportFiles.check(table, null, null, done -> {}).run());
    }

    TestSite site(int partitions, String moreConfig) throws IOException {
        return TestSite.in(folder, partitions, moreConfig);
    }

    private static String table() {
        StringBuilder table = new StringBuilder("time,device,kind,name,metric,value\n");
        for (int second = 0; second < 60; second++) {
            table.append(1_600_000_000 + second)
                    .append(",leaf,port,eth-0,in_bytes,")
                    .append(second * 1000)
                    .append('\n');
        }
        return table.toString();
    }

    private Path zipped(Path file) throws IOException {
        Path zipped = folder.resolve("renamed.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
            Files.copy(file, out);
        }
        return zipped;
    }

    /** What a process that took over would restore. */
    private static Set<String> keysWithState(TestSite site) {
        Map<String, byte[]> state = new HashMap<>();
        var changes = site.read("twin-state-changelog");
        assertThat(changes).isNotEmpty();
        changes.forEach(change -> state.compute(change.key(), (key, old) -> change.value()));
        return state.keySet();
    }
}
