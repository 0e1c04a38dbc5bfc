package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordCommandTest {
    private static final String FAULTS = PlayedScenario.BUSY_RING + """
            faults:
              - {kind: link-down, part: ncp-2|fab-0, at: 20s, for: 10s}
              - {kind: telemetry-outage, part: ncf-3, at: 50s, for: 10s}
            """;

    @TempDir
    Path folder;

    @Test
    void aRangeReplaysToTheStoredIncidents() throws IOException {
        PlayedScenario fabric = new PlayedScenario(FAULTS, 70).playUntil(70);
        Path file = folder.resolve("all.ftr");

        JsonNode saved = Ran.on(fabric.scope, "record", "-o", file, "--json").json();
        JsonNode replayed = Ran.command("replay", file, "--json").json();

        JsonNode stored = Ran.on(fabric.scope, "incidents", "--json").json();
        assertThat(kinds(stored)).contains("link_down", "telemetry_gap");
        for (String field : List.of("kind", "subject", "start", "detected", "end", "summary")) {
            assertThat(replayed.get("incidents").findValues(field))
                    .isEqualTo(stored.get("incidents").findValues(field));
        }
        assertThat(replayed.get("values")).isEqualTo(saved.get("values"));
        assertThat(saved.get("bytes").asDouble() / saved.get("values").asDouble())
                .isLessThan(2);
    }

    @Test
    void aLiveRunIsSavedWithItsMapOfHosts() throws IOException {
        PlayedScenario fabric = new PlayedScenario(FAULTS, 5).playUntil(5);
        SharedStore.store().hosts(fabric.scope).replaceMap(List.of(new HostTable.Mapped("ncp-2|eth-0", "node-2", "")));
        Path file = folder.resolve("hosts.ftr");

        Ran.on(fabric.scope, "record", "-o", file, "--json").json();

        try (TelemetrySource recording = Recordings.open(List.of(file), null)) {
            assertThat(recording.hostByPort()).containsEntry("ncp-2|eth-0", "node-2");
        }
    }

    @Test
    void anIncidentIsSavedWithItsSurroundingsAlone() throws IOException {
        PlayedScenario fabric = new PlayedScenario(FAULTS, 70).playUntil(70);
        JsonNode gap = Ran.on(fabric.scope, "incidents", "--from", fabric.at(45), "--json")
                .json()
                .at("/incidents/0");
        Path file = folder.resolve("gap.ftr");

        Ran.on(fabric.scope, "record", "--incident", gap.get("id").asText(), "--around", "10s", "-o", file, "--json")
                .json();

        assertThat(kinds(Ran.command("replay", file, "--json").json())).containsExactly("telemetry_gap");
    }

    @Test
    void theLiveStreamIsFollowedAndSurvivesBeingCutShort() throws Exception {
        PlayedScenario fabric = new PlayedScenario(FAULTS, 10).playUntil(10);
        Path file = folder.resolve("live.ftr");
        CompletableFuture<Ran> recording = CompletableFuture.supplyAsync(
                () -> Ran.on(fabric.scope, "record", "--duration", "30s", "-o", file, "--json"));
        while (!recording.isDone() && (!Files.exists(file) || Files.size(file) < 1000)) {
            Thread.sleep(50);
        }
        fabric.playUntil(45);

        JsonNode saved = recording.get().json();
        JsonNode whole = Ran.command("replay", file, "--json").json();
        assertThat(saved.get("warnings")).isEmpty();
        assertThat(kinds(whole)).contains("link_down").doesNotContain("telemetry_gap");

        byte[] bytes = Files.readAllBytes(file);
        Ran cut = Ran.command("replay", Files.write(file, Arrays.copyOf(bytes, bytes.length - 100)), "--json");
        assertThat(cut.json().get("values").asLong())
                .isBetween(1L, whole.get("values").asLong() - 1);
        assertThat(cut.err()).contains("was cut short");
    }

    @Test
    void anExistingFileIsNeverOverwritten() throws IOException {
        PlayedScenario fabric = new PlayedScenario(FAULTS, 5).playUntil(5);
        Path file = Files.writeString(folder.resolve("precious.ftr"), "kept");

        assertThat(Ran.on(fabric.scope, "record", "-o", file).err()).contains("exists already");
        assertThat(file).hasContent("kept");
    }

    private static List<String> kinds(JsonNode report) {
        return report.get("incidents").findValuesAsText("kind");
    }
}
