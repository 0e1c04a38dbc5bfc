package io.fabrictwin.analytics.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Topics;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class StoreSinkTest {
    private final Scope scope = SharedStore.newScope();

    @Test
    void whatTheStoreRefusesWaitsInKafkaForTheNextSink() {
        try (KafkaCluster cluster = Topics.create(1);
                Store readOnly = Store.open(SharedStore.readerSettings())) {
            try (TelemetryPublisher publisher =
                    TelemetryPublisher.start(cluster, RunKey.live(scope.fabric()), FabricSettings.DEFAULT)) {
                publisher.put(Tick.regular("c", 1_000_000_000L, 1_000_000_000L));
                publisher.flush();
            }
            try (StoreSink refused = StoreSink.start(cluster, readOnly)) {
                Waiting.await("a refusal", () -> refused.counts().failedInserts() > 0);
                assertThat(refused.problem()).contains("readonly mode");
            }
            // A poll that came before the record may have committed the start.
            assertThat(cluster.committedOffsets(cluster.sinkGroup()).values()).allMatch(offset -> offset == 0);
            try (StoreSink unused = StoreSink.start(cluster, SharedStore.store())) {
                Waiting.await("the commit", () -> new Backlog(cluster).lag().sinkRecords() == 0);
            }
            assertThat(SharedStore.lines("SELECT collector FROM ticks WHERE fabric = '" + scope.fabric() + "'"))
                    .containsExactly("c");
        }
    }

    @Test
    void damagedResultsBecomeADeadLetterAndTheNextAreStored() throws Exception {
        Results whole = Results.newBuilder()
                .setVersion(1)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setOverview(FabricWindow.newBuilder().setValues(7))
                .setWindowEndNs(1)
                .build();
        try (KafkaCluster cluster = Topics.create(1);
                StoreSink sink = StoreSink.start(cluster, SharedStore.store());
                Producer<byte[], byte[]> producer = new KafkaProducer<>(
                        cluster.producerProperties(), new ByteArraySerializer(), new ByteArraySerializer())) {
            for (byte[] value : List.of(new byte[] {0x5a, 9}, whole.toByteArray())) {
                producer.send(new ProducerRecord<>(cluster.name(Topic.RESULTS), value))
                        .get();
            }
            Waiting.await("both records", () -> sink.counts().records() == 2);
            assertThat(Topics.read(cluster.address(), cluster.name(Topic.DEAD_LETTERS)))
                    .singleElement()
                    .satisfies(letter -> assertThat(letter.value()).containsExactly(0x5a, 9));
            assertThat(SharedStore.store().run(scope).totals(TimeRange.ALL).values())
                    .isEqualTo(7);
        }
    }

    @Test
    void everyInsertIsOnDiskBeforeItsOffsetsCanBeCommitted() {
        assertThat(
                        SharedStore.lines(
                                "SELECT DISTINCT engine_full LIKE '%fsync_after_insert = 1%fsync_part_directory = 1%' FROM system.tables WHERE database = currentDatabase() AND endsWith(name, '_data')"))
                .containsExactly("1");
    }
}
