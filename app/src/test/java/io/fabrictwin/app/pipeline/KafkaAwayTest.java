package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaSettings;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.testing.Topics;
import io.fabrictwin.app.broker.KafkaKeys;
import io.fabrictwin.embedded.FreePort;
import io.fabrictwin.embedded.broker.EmbeddedBroker;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.Twin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaAwayTest {
    private static final int BUFFER_BYTES = 100_000;

    private final VirtualRun fabric = new VirtualRun(DemoScenario.of(Preset.named("small"))
            .withFaults(List.of())
            .withDuration(Duration.ofHours(1).toNanos()));
    private final List<Telemetry> taken = new ArrayList<>();
    private final List<Telemetry> refused = new ArrayList<>();

    @Test
    void aCollectorHoldsWhatFitsCountsTheRestAndTheTwinSeesAGap(@TempDir Path folder) {
        int port = FreePort.find();
        KafkaSettings settings = KafkaKeys.read(YamlFile.parse(
                "test",
                "kafka: {address: '127.0.0.1:%d', partitions: 1, buffer-size: %d}".formatted(port, BUFFER_BYTES)));
        EmbeddedBroker broker = EmbeddedBroker.start(folder, port, Map.of());
        List<Telemetry> logged;
        try (KafkaCluster cluster = KafkaCluster.open(settings.connection(), settings);
                TelemetryPublisher publisher = TelemetryPublisher.start(cluster, RunKey.live("a"), fabric.settings())) {
            windows(10, record -> put(publisher, record));
            publisher.flush();
            broker.close();

            windows(40, record -> (publisher.offer(record) ? taken : refused).add(record));
            assertThat(refused).isNotEmpty().noneMatch(Tick.class::isInstance);
            assertThat(publisher.counts().droppedFrames())
                    .isEqualTo(refused.stream().filter(Frame.class::isInstance).count());
            assertThat(publisher.counts().bufferedBytes()).isBetween((long) BUFFER_BYTES, BUFFER_BYTES * 5L / 4);

            broker = EmbeddedBroker.start(folder, port, Map.of());
            windows(10, record -> put(publisher, record));
            publisher.flush();
            logged = Topics.read(broker.address(), cluster.name(Topic.TELEMETRY)).stream()
                    .filter(record -> !Envelopes.isEnvelope(record.headers()))
                    .map(record -> TelemetryCodec.decode(record.value()).telemetry())
                    .toList();
        } finally {
            broker.close();
        }

        assertThat(logged)
                .map(Telemetry::arrivalNs)
                .isEqualTo(taken.stream().map(Telemetry::arrivalNs).toList());
        Map<String, Incident> incidents = new LinkedHashMap<>();
        Twin twin = new Twin(
                RunKey.live("a").scope(),
                fabric.settings(),
                results -> results.getIncidentsList().forEach(incident -> incidents.put(incident.getId(), incident)));
        logged.forEach(twin::accept);
        assertThat(incidents.values())
                .isNotEmpty()
                .allMatch(incident -> incident.getKind() == IncidentKind.TELEMETRY_GAP && incident.hasEndNs());
    }

    private void put(TelemetryPublisher publisher, Telemetry record) {
        publisher.put(record);
        taken.add(record);
    }

    private void windows(int count, Consumer<Telemetry> records) {
        for (int ticks = 0; ticks < count; ) {
            Telemetry record = fabric.next();
            records.accept(record);
            ticks += record instanceof Tick ? 1 : 0;
        }
    }
}
