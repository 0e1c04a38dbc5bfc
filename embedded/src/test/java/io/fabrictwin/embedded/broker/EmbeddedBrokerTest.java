package io.fabrictwin.embedded.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
    private static final int PARTITIONS = 100;
    private static final int COMMITS = 2_000;

    /** Reading the offsets must still be under way when the dead broker's session ends. */
    private static final Map<String, String> SLOW_LOAD = Map.of(
            "broker.session.timeout.ms", "1000",
            "broker.heartbeat.interval.ms", "100",
            "offsets.load.buffer.size", "100000000");

    @Test
    void aKilledBrokerComesBackWithTheLatestOffsets(@TempDir Path folder) throws Exception {
        Map<TopicPartition, OffsetAndMetadata> latest = new HashMap<>();
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("running"), 0, Map.of());
                Admin admin = admin(broker)) {
            admin.createTopics(List.of(new NewTopic("frames", PARTITIONS, (short) 1)))
                    .all()
                    .get();
            for (int offset = 0; offset < COMMITS; offset++) {
                for (int partition = 0; partition < PARTITIONS; partition++) {
                    latest.put(new TopicPartition("frames", partition), new OffsetAndMetadata(offset));
                }
                admin.alterConsumerGroupOffsets("readers", latest).all().get();
            }
            copy(folder.resolve("running"), folder.resolve("killed"));
        }

        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("killed"), 0, SLOW_LOAD);
                Admin admin = admin(broker)) {
            assertThat(admin.listConsumerGroupOffsets("readers")
                            .partitionsToOffsetAndMetadata()
                            .get())
                    .isEqualTo(latest);
        }
    }

    @Test
    void aStartThatFailsAfterAKillCanBeTriedAgain(@TempDir Path folder) throws Exception {
        Path killed = folder.resolve("killed");
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("running"), 0, Map.of());
                Admin admin = admin(broker)) {
            admin.createTopics(List.of(new NewTopic("frames", 1, (short) 1)))
                    .all()
                    .get();
            copy(folder.resolve("running"), killed);
        }
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> EmbeddedBroker.start(killed, taken.getLocalPort(), Map.of()))
                    .hasMessageContaining("cannot start");
        }

        try (EmbeddedBroker broker = EmbeddedBroker.start(killed, 0, Map.of());
                Admin admin = admin(broker)) {
            TopicPartition frames = new TopicPartition("frames", 0);
            assertThat(admin.listOffsets(Map.of(frames, OffsetSpec.latest()))
                            .all()
                            .get())
                    .containsKey(frames);
        }
    }

    private static Admin admin(EmbeddedBroker broker) {
        return Admin.create(
                Map.of("bootstrap.servers", broker.address(), "retry.backoff.ms", 10, "retry.backoff.max.ms", 10));
    }

    /** The files of a running broker are what a kill leaves. */
    private static void copy(Path from, Path to) throws IOException {
        Files.copy(from, to);
        if (Files.isDirectory(from)) {
            for (String name : from.toFile().list((folder, name) -> !name.endsWith(".tmp"))) {
                copy(from.resolve(name), to.resolve(name));
            }
        }
    }
}
