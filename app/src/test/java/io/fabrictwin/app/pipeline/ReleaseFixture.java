package io.fabrictwin.app.pipeline;

import io.fabrictwin.analytics.kafka.Flow;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Writes this release's formats for {@link EarlierReleasesTest}: half a minute of the demo's small fabric, in which a link
 * fails and is repaired. The topics are caught while it is down, with the rest of the telemetry still unread.
 */
final class ReleaseFixture {
    static final String PREFIX = "fixture";

    static final List<String> CHANGELOGS =
            List.of("twin-devices-changelog", "twin-receivers-changelog", "twin-fabric-changelog");

    private static final int CAUGHT_AT_TICK = 18;

    private ReleaseFixture() {}

    static void write(Path release, Path scratch) throws IOException, InterruptedException {
        Path recording = Files.createDirectories(release).resolve("recording.ftr");
        Files.deleteIfExists(recording);
        Outcome.of("emulate", "--duration", "30s", "--sample-interval", "1s", "-o", recording, "--json")
                .json();
        Config config =
                Config.load(Files.writeString(scratch.resolve("fixture.yaml"), """
                kafka: {topic-prefix: %s, partitions: 1}
                retention: {raw: 36500d, minutes: 36500d, hours: 36500d}
                """.formatted(PREFIX)), Map.of());
        Path data = scratch.resolve("data");
        try (Pipeline pipeline = Pipeline.open(config, config.store().directory(data), Set.of(PipelineRole.ANALYTICS));
                TelemetrySource source = Recordings.open(List.of(recording));
                TelemetryPublisher publisher =
                        TelemetryPublisher.start(pipeline.cluster(), Flow.live(config.fabric()), source.settings())) {
            pipeline.analyse();
            send(source, CAUGHT_AT_TICK, publisher, pipeline);
            List<ConsumerRecord<String, byte[]>> dump = new ArrayList<>(read(pipeline, "results"));
            CHANGELOGS.forEach(topic -> dump.addAll(compacted(read(pipeline, topic))));
            int consumed = read(pipeline, "telemetry").size();
            send(source, Integer.MAX_VALUE, publisher, pipeline);
            read(pipeline, "telemetry").stream().skip(consumed).forEach(dump::add);
            TopicDump.write(dump, release.resolve("topics.gz"));
        }
        tar(
                "-czf",
                release.resolve("store.tar.gz").toString(),
                "-C",
                data.toString(),
                "fabric-twin.version",
                "clickhouse/data/metadata",
                "clickhouse/data/store");
    }

    static void tar(String... args) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("tar"));
        command.addAll(List.of(args));
        if (new ProcessBuilder(command).start().waitFor() != 0) {
            throw new IOException(command + " failed");
        }
    }

    private static void send(TelemetrySource source, int ticks, TelemetryPublisher publisher, Pipeline pipeline)
            throws IOException {
        Telemetry record;
        for (int sent = 0; sent < ticks && (record = source.next()) != null; sent += record instanceof Tick ? 1 : 0) {
            publisher.put(record);
        }
        publisher.flush();
        pipeline.drain(Duration.ofMinutes(2), left -> {});
    }

    private static List<ConsumerRecord<String, byte[]>> read(Pipeline pipeline, String topic) {
        return TestSite.read(pipeline.cluster().address(), PREFIX + "." + topic);
    }

    private static List<ConsumerRecord<String, byte[]>> compacted(List<ConsumerRecord<String, byte[]>> changes) {
        Map<String, ConsumerRecord<String, byte[]>> latest = new LinkedHashMap<>();
        changes.forEach(change -> latest.compute(change.key(), (key, old) -> change.value() == null ? null : change));
        return List.copyOf(latest.values());
    }
}
