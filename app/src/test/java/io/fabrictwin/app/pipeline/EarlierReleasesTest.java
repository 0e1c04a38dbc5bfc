package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens what each release wrote. {@code src/test/releases/README.md} says what the files hold. */
class EarlierReleasesTest {
    private static final Path RELEASE =
            Path.of(System.getProperty("project.root", ".."), "app/src/test/releases/0.1.0");
    private static final Path RECORDING = RELEASE.resolve("recording.ftr");

    @TempDir
    Path folder;

    @Test
    void itsRecordingReplays() throws IOException {
        assertThat(Outcome.of("replay", RECORDING, "--json").json().get("incidents"))
                .filteredOn(incident -> incident.get("kind").asText().equals("link_down"))
                .singleElement()
                .matches(incident ->
                        incident.get("subject").asText().equals("ncp-3|fab-2") && incident.hasNonNull("end"));
    }

    @Test
    void aDirectoryThatItStoppedOnOpensWholeAndWhatWaitedInKafkaIsWorked() throws Exception {
        try (Pipeline pipeline = open("stopped.tar.gz")) {
            assertIsWhole(pipeline);
        }
    }

    @Test
    void aDirectoryThatItWasKilledOnOpensWholeAndItsOpenIncidentEndsWithTheFault() throws Exception {
        try (Pipeline pipeline = open("killed.tar.gz");
                TelemetrySource source = Recordings.open(List.of(RECORDING))) {
            assertThat(lines(pipeline, "SELECT kind FROM incidents WHERE `end` IS NULL"))
                    .contains("link_down");
            try (TelemetryPublisher publisher =
                    TelemetryPublisher.start(pipeline.cluster(), RunKey.live("default"), source.settings())) {
                int ticks = 0;
                for (Telemetry record = source.next(); record != null; record = source.next()) {
                    ticks += record instanceof Tick ? 1 : 0;
                    if (ticks >= 19) {
                        publisher.put(record);
                    }
                }
                publisher.flush();
            }
            assertIsWhole(pipeline);
        }
    }

    private Pipeline open(String archive) throws Exception {
        assertThat(new ProcessBuilder("tar", "-xzf", RELEASE.resolve(archive).toString(), "-C", folder.toString())
                        .start()
                        .waitFor())
                .isZero();
        Config config = Config.load(Files.writeString(folder.resolve("config.yaml"), "fabric: default"), Map.of());
        Pipeline pipeline = Pipeline.open(config, DataDirectory.at(folder), Set.of(PipelineRole.ANALYTICS));
        try {
            pipeline.analyse();
            pipeline.drain(Duration.ofMinutes(2), left -> {});
            return pipeline;
        } catch (RuntimeException e) {
            pipeline.close();
            throw e;
        }
    }

    private static void assertIsWhole(Pipeline pipeline) throws IOException {
        pipeline.drain(Duration.ofMinutes(2), left -> {});
        JsonNode replayed = Outcome.of("replay", RECORDING, "--json").json();
        assertThat(lines(pipeline, "SELECT id FROM incidents"))
                .as("the ids that the release gave, which users' links and notes hold")
                .containsExactlyInAnyOrder("406ab7b46dda3ab3", "4acd1bde65953420");
        assertThat(lines(pipeline, "SELECT kind, toUnixTimestamp(`end`) FROM incidents"))
                .containsExactlyInAnyOrderElementsOf(replayed.get("incidents")
                        .valueStream()
                        .map(incident -> incident.get("kind").asText() + "\t"
                                + Instant.parse(incident.get("end").asText()).getEpochSecond())
                        .toList());
        assertThat(lines(pipeline, "SELECT sum(`values`) FROM fabric_windows UNION ALL SELECT count() FROM samples"))
                .containsOnly(replayed.get("values").asText());
        assertThat(lines(
                        pipeline,
                        "SELECT count() - uniqExact(time, device, link), uniqExact(time) >= 28 FROM link_windows"))
                .as("windows stored in both forms, and whether all are there")
                .containsExactly("0\t1");
        assertThat(pipeline.cluster().topicNames()).noneMatch(name -> name.endsWith(".summaries"));
        assertThat(pipeline.cluster().endOffsets(Topic.DEAD_LETTERS)).isEmpty();
    }

    private static List<String> lines(Pipeline pipeline, String sql) {
        return SharedStore.lines(pipeline.store(), sql);
    }
}
