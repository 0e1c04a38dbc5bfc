package io.fabrictwin.analytics.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.sink.StoreSink;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Topics;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A twin and a sink on the shared servers, under a topic prefix of their own. */
final class Analytics implements AutoCloseable {
    final KafkaCluster cluster;
    private final StoreSink sink;
    private TwinStreams twin;

    Analytics(KafkaCluster cluster) {
        this.cluster = cluster;
        sink = StoreSink.start(cluster, SharedStore.store());
        twin = TwinStreams.start(cluster, SharedStore.store());
    }

    void restartTwin() {
        twin.close();
        twin = TwinStreams.start(cluster, SharedStore.store());
    }

    void send(RunKey run, FabricSettings settings, List<? extends Telemetry> records) {
        try (TelemetryPublisher publisher = TelemetryPublisher.start(cluster, run, settings)) {
            records.forEach(publisher::put);
            publisher.flush();
        }
        drain();
    }

    void drain() {
        long deadlineNs = System.nanoTime() + Waiting.PATIENCE.toNanos();
        new Backlog(cluster).drain(left -> {
            twin.check();
            sink.check();
            assertThat(deadlineNs - System.nanoTime())
                    .as("time left for %d records", left)
                    .isPositive();
        });
    }

    List<ConsumerRecord<String, byte[]>> read(Topic topic) {
        return Topics.read(cluster.address(), cluster.name(topic));
    }

    @Override
    public void close() {
        twin.close();
        sink.close();
        cluster.close();
    }
}
