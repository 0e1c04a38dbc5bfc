package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.testing.SharedServers;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForeignTopicTest {
    private static final long START_NS = 1_790_000_000_000_000_000L;
    private static final long SECOND_NS = 1_000_000_000L;

    private final List<Telemetry> sent = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @Test
    void recordsOfBothToolsComeOutInEachDevicesOrderAndABadOneIsCounted() throws Exception {
        Map<String, Object> client = Map.of("bootstrap.servers", SharedServers.kafkaAddress());
        try (Admin admin = Admin.create(client)) {
            admin.createTopics(List.of(new NewTopic("theirs", 3, (short) 1)))
                    .all()
                    .get();
        }
        try (Producer<String, String> tool =
                        new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
                Collector collector = collectorOf("theirs")) {
            tool.send(new ProducerRecord<>("theirs", gnmicEvent(-1))).get();
            collector.start();
            awaitStatus(status -> status.state() == TargetStatus.State.SYNCED);

            List<String> records = List.of(
                    gnmicEvent(2),
                    gnmicEvent(0),
                    "{\"cut\": ",
                    gnmicEvent(1),
                    "ports,name=et-1,path=/interfaces/interface/state/counters,source=ncp-2 in_octets=7i " + START_NS);
            for (int index = 0; index < records.size(); index++) {
                var unused = tool.send(new ProducerRecord<>("theirs", index % 3, null, records.get(index)));
            }
            tool.flush();
            awaitStatus(status ->
                    status.counts().mappedValues() == 4 && status.counts().badValues() == 1);
        }

        assertThat(stampsOf("ncp-1")).containsExactly(START_NS, START_NS + SECOND_NS, START_NS + 2 * SECOND_NS);
        assertThat(stampsOf("ncp-2")).containsExactly(START_NS);
    }

    @Test
    void whatWasWrittenWhileTheCollectorWasStoppedIsReadOnce() throws Exception {
        Map<String, Object> client = Map.of("bootstrap.servers", SharedServers.kafkaAddress());
        try (Admin admin = Admin.create(client);
                Producer<String, String> tool =
                        new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
            admin.createTopics(List.of(new NewTopic("resumed", 1, (short) 1)))
                    .all()
                    .get();
            try (Collector collector = collectorOf("resumed")) {
                collector.start();
                awaitStatus(status -> status.state() == TargetStatus.State.SYNCED);
                tool.send(new ProducerRecord<>("resumed", gnmicEvent(0))).get();
                awaitStatus(status -> status.counts().mappedValues() == 1);
            }
            tool.send(new ProducerRecord<>("resumed", gnmicEvent(1))).get();
            try (Collector collector = collectorOf("resumed")) {
                collector.start();
                Waiting.await("the second", () -> stampsOf("ncp-1").size() >= 2);
            }
        }
        assertThat(stampsOf("ncp-1")).containsExactly(START_NS, START_NS + SECOND_NS);
    }

    @Test
    void aTopicThatIsNotThereIsNamedInTheStatus() throws IOException {
        try (Collector collector = collectorOf("misspelt")) {
            collector.start();
            awaitStatus(status -> status.state() == TargetStatus.State.DISCONNECTED
                    && status.lastError().contains("has no topic misspelt"));
        }
    }

    private Collector collectorOf(String topic) throws IOException {
        Path config = Files.writeString(
                folder.resolve("config.yaml"),
                "{sample-interval: 200ms, inputs: {tool: {address: '%s', topic: %s}}}"
                        .formatted(SharedServers.kafkaAddress(), topic));
        return new Collector(Config.load(config, Map.of()).collector(), sent::add);
    }

    private void awaitStatus(Predicate<TargetStatus> wanted) {
        Waiting.await(
                "a status",
                () -> sent.stream().anyMatch(record -> record instanceof TargetStatus status && wanted.test(status)));
    }

    private List<Long> stampsOf(String device) {
        return sent.stream()
                .filter(record ->
                        record instanceof Frame frame && frame.device().equals(device))
                .map(record -> ((Frame) record).readings(Kind.PORT))
                .flatMap(ports -> IntStream.range(0, ports.rows()).mapToObj(ports::timeNs))
                .toList();
    }

    private static String gnmicEvent(int second) {
        return """
                [{"name": "ports", "timestamp": %d, "tags": {"source": "ncp-1:57400", "interface_name": "et-1"},
                  "values": {"/interfaces/interface/state/counters/in-octets": "%d"}}]
                """.formatted(START_NS + second * SECOND_NS, 100 + second);
    }
}
