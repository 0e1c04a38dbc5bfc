package io.fabrictwin.analytics.streams;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.fabrictwin.analytics.kafka.HostMapPublisher;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.testing.DemoRun;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Topics;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class TwinStreamsTest {
    private static final long SECOND = 1_000_000_000L;
    private static final long START = 1_580_000_400L * SECOND;
    private static Analytics analytics;
    private final Scope scope = SharedStore.newScope();
    private final RunKey live = RunKey.live(scope.fabric());
    private final StoredRun run = SharedStore.store().run(scope);
    private final VirtualRun demo =
            new VirtualRun(DemoScenario.of(Preset.SMALL).withDuration(30 * SECOND), DemoRun.START);

    @BeforeAll
    static void start() {
        analytics = new Analytics(Topics.create(2));
    }

    @AfterAll
    static void stop() {
        analytics.close();
    }

    @Test
    void aTwinThatIsRestartedWithinAWindowPublishesWhatOneThatRanOnWould() throws IOException {
        List<Telemetry> records = demoUntil(Integer.MAX_VALUE);
        int half = records.size() / 2 + 5;
        try (TelemetryPublisher publisher =
                TelemetryPublisher.start(analytics.cluster, RunKey.newAttempt(scope), demo.settings())) {
            records.subList(0, half).forEach(publisher::put);
            publisher.flush();
            analytics.drain();
            assertThat(run.incidents(TimeRange.ALL)).anyMatch(incident -> !incident.hasEndNs());
            analytics.restartTwin();
            records.subList(half, records.size()).forEach(publisher::put);
            publisher.flush();
            analytics.drain();
        }
        List<Results> expected = new ArrayList<>();
        records.forEach(new Twin(scope, demo.settings(), expected::add)::accept);
        assertThat(analytics.read(Topic.RESULTS))
                .filteredOn(record -> record.key().startsWith(scope.fabric() + "/"))
                .map(record -> ByteString.copyFrom(record.value()))
                .isEqualTo(expected.stream().map(Results::toByteString).toList());
    }

    @Test
    void onNewTopicsTheTwinTakesOpenIncidentsFromTheStoreAndEndsThemWithTheirFaults() {
        List<Telemetry> first = demoUntil(18);
        Tick last = (Tick) first.get(first.size() - 1);
        first.add(new Tick(last.collector(), last.arrivalNs(), last.windowNs(), Tick.Type.END));
        analytics.send(live, demo.settings(), first);
        List<Incident> open = run.incidents(TimeRange.ALL);
        assertThat(open).extracting(Incident::getKind).contains(IncidentKind.LINK_DOWN);
        List<Telemetry> rest = demoUntil(Integer.MAX_VALUE);
        rest.add(0, last);
        try (Analytics other = new Analytics(Topics.create(3))) {
            other.send(live, demo.settings(), rest);
        }
        List<Incident> ended = run.incidents(TimeRange.ALL);
        assertThat(ended)
                .extracting(Incident::getId)
                .isEqualTo(open.stream().map(Incident::getId).toList());
        assertThat(ended)
                .allSatisfy(incident ->
                        assertThat((incident.getEndNs() - demo.startNs()) / 1e9).isBetween(23.0, 27.0));
    }

    @Test
    void theMapOfHostsReachesTheTwinThroughTheLog() {
        Map<String, String> rails = Map.of("l0|p", "gpu-1", "l1|p", "gpu-1");
        try (HostMapPublisher unused = HostMapPublisher.start(analytics.cluster, scope, () -> rails)) {
            Waiting.await(
                    "the map",
                    () -> analytics.read(Topic.TELEMETRY).stream()
                            .anyMatch(record -> record.key().equals(live.recordKey())));
        }
        List<Telemetry> records = new ArrayList<>();
        for (int second = 0; second < 6; second++) {
            long nowNs = START + second * SECOND;
            records.add(Tick.regular("c", nowNs, SECOND));
            for (String leaf : List.of("l0", "l1")) {
                records.add(new FrameBuilder(leaf)
                        .put(Kind.PORT, "p", nowNs, Metric.UP, second < 3 ? 1 : 0)
                        .build("c", nowNs));
            }
        }
        records.add(new Tick("c", START + 6 * SECOND, SECOND, Tick.Type.END));
        analytics.send(live, FabricSettings.DEFAULT, records);
        assertThat(run.incidents(TimeRange.ALL))
                .extracting(Incident::getSummary)
                .containsExactly("host gpu-1 is down, with its 2 ports");
    }

    @Test
    void aSampleOfTwentyThousandVoqsWithLongNamesIsStoredLikeAnyOther() {
        List<Telemetry> records = new ArrayList<>();
        String port = "p".repeat(900);
        for (int second = 0; second < 2; second++) {
            long nowNs = START + second * SECOND;
            records.add(Tick.regular("c", nowNs, SECOND));
            FrameBuilder frame = new FrameBuilder("leaf");
            for (int voq = 0; voq < 20_000; voq++) {
                frame.put(Kind.VOQ, "far|" + port + voq + "|0", nowNs, Metric.DEPTH_BYTES, 1000);
                if (frame.isFull()) {
                    records.add(frame.build("c", nowNs));
                }
            }
            records.add(frame.build("c", nowNs));
        }
        records.add(new Tick("c", START + 2 * SECOND, SECOND, Tick.Type.END));
        analytics.send(live, FabricSettings.DEFAULT, records);
        assertThat(run.totals(TimeRange.ALL).values()).isEqualTo(40_000);
        assertThat(SharedStore.lines(
                        "SELECT uniqExact(egress_port) FROM voq_windows WHERE fabric = '" + scope.fabric() + "'"))
                .containsExactly("20000");
    }

    @Test
    void aCollectorsClockThatStepsAnHourAheadIsNamedAndCostsNoLaterWindow() throws InterruptedException {
        long windowNs = Tick.MIN_WINDOW_NS;
        long backNs = 0;
        try (TelemetryPublisher publisher = TelemetryPublisher.start(analytics.cluster, live, FabricSettings.DEFAULT)) {
            long nowNs = 0;
            for (int window = 0; window < 15; window++) {
                Thread.sleep(100);
                nowNs = System.currentTimeMillis() / 100 * windowNs + (window / 5 == 1 ? 3600 * SECOND : 0);
                backNs = window == 12 ? nowNs : backNs;
                publisher.put(Tick.regular("ahead", nowNs, windowNs));
                publisher.put(new FrameBuilder("leaf")
                        .put(Kind.PORT, "eth-0", nowNs, Metric.IN_BYTES, window)
                        .build("ahead", nowNs));
                publisher.flush();
            }
            publisher.put(new Tick("ahead", nowNs + windowNs, windowNs, Tick.Type.END));
            publisher.flush();
        }
        analytics.drain();
        assertThat(run.totals(TimeRange.since(backNs)).values()).isGreaterThanOrEqualTo(3);
        assertThat(run.latestFabric(TimeRange.ALL).endNs() / 1_000_000).isLessThan(System.currentTimeMillis() + 1000);
        assertThat(run.warnings(TimeRange.ALL))
                .anyMatch(warning -> warning.contains("clock of collector ahead is about 60 min ahead"));
    }

    @Test
    void aRecordThatIsNoTelemetryBecomesADeadLetterAndTheNextIsWorked() throws Exception {
        try (Producer<byte[], byte[]> producer = new KafkaProducer<>(
                analytics.cluster.producerProperties(), new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(
                            analytics.cluster.name(Topic.TELEMETRY), RunKey.partition(scope, 2), null, new byte[] {
                                9, 9, 9
                            }))
                    .get();
        }
        analytics.send(RunKey.newAttempt(scope), demo.settings(), demoUntil(4));
        assertThat(analytics.read(Topic.DEAD_LETTERS))
                .singleElement()
                .satisfies(letter -> assertThat(letter.value()).containsExactly(9, 9, 9));
        assertThat(run.totals(TimeRange.ALL).windows()).isEqualTo(3);
    }

    @Test
    void recordsThatKafkaDeletedUnreadAreCountedForTheTwinAndTheSink() throws Exception {
        KafkaCluster cluster = Topics.create(1);
        TopicPartition partition = new TopicPartition(cluster.name(Topic.TELEMETRY), 0);
        try (TelemetryPublisher publisher = TelemetryPublisher.start(cluster, live, demo.settings());
                Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.address()))) {
            demoUntil(10).forEach(publisher::put);
            publisher.flush();
            Stream.of(cluster.twinGroup(), cluster.sinkGroup())
                    .forEach(group -> cluster.moveGroup(group, Map.of(partition, 20L)));
            admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(70)))
                    .all()
                    .get();
        }
        try (Analytics late = new Analytics(cluster)) {
            late.drain();
        }
        assertThat(SharedStore.lines("SELECT reader, first_offset, records FROM pipeline_losses WHERE topic = '"
                        + partition.topic() + "'"))
                .containsExactlyInAnyOrder("twin\t20\t50", "sink\t20\t50");
    }

    private List<Telemetry> demoUntil(int ticks) {
        List<Telemetry> records = new ArrayList<>();
        Telemetry record;
        for (int seen = 0; seen < ticks && (record = demo.next()) != null; seen += record instanceof Tick ? 1 : 0) {
            records.add(record);
        }
        return records;
    }
}
