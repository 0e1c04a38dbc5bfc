package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.app.broker.SharedKafka;
import io.fabrictwin.app.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Opens what each release wrote. To add a release's files, run it with {@code -Dwrite.release=VERSION}. Those of one that
 * has been published are never written again.
 */
class EarlierReleasesTest {
    private static final Path RELEASES = Path.of(System.getProperty("project.root", ".."), "app/src/test/releases");
    private static final String LINK = "ncp-3|fab-2";

    @TempDir
    Path folder;

    @BeforeAll
    static void writeThisReleaseIfAsked(@TempDir Path scratch) throws Exception {
        String version = System.getProperty("write.release");
        if (version != null) {
            ReleaseFixture.write(RELEASES.resolve(version), scratch);
        }
    }

    static List<Path> releases() throws IOException {
        try (Stream<Path> folders = Files.list(RELEASES)) {
            return folders.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsRecordingReplays(Path release) throws IOException {
        assertHoldsTheRepairedLink(
                Outcome.of("replay", release.resolve("recording.ftr"), "--json").json());
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsStoreOpens(Path release) throws Exception {
        ReleaseFixture.tar("-xzf", release.resolve("store.tar.gz").toString(), "-C", folder.toString());

        Outcome rows = Outcome.of(
                "query",
                "--data-dir",
                folder,
                "SELECT subject, `end` IS NOT NULL, (SELECT count() FROM samples) > 0 FROM incidents WHERE kind = 'link_down'");

        assertThat(rows.out()).as(rows.err()).isEqualToIgnoringNewLines(LINK + "\t1\t1");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void theTwinGoesOnFromItsTopicsAndClosesTheIncidentThatItOpened(Path release) throws Exception {
        TestSite site = TestSite.in(folder, 1, "");
        Config config = site.config();
        try (Pipeline pipeline =
                Pipeline.open(config, config.store().directory(folder), Set.of(PipelineRole.ANALYTICS))) {
            load(TopicDump.read(release.resolve("topics.gz")), site.fabric());
            pipeline.analyse();
            pipeline.drain(Duration.ofMinutes(2), left -> {});
        }

        String ours = "fabric = 'default' AND run = 'live'";
        assertThat(site.query("SELECT subject, `end` IS NOT NULL FROM incidents WHERE kind = 'link_down' AND " + ours))
                .containsExactly(LINK + "\t1");
        JsonNode replayed =
                Outcome.of("replay", release.resolve("recording.ftr"), "--json").json();
        assertThat(site.query("SELECT sum(`values`) FROM fabric_windows WHERE " + ours))
                .containsExactly(replayed.get("values").asText());
        assertThat(site.read("dead-letters")).isEmpty();
    }

    private static void assertHoldsTheRepairedLink(JsonNode report) {
        assertThat(report.get("incidents"))
                .filteredOn(incident -> incident.get("kind").asText().equals("link_down"))
                .singleElement()
                .matches(incident -> incident.get("subject").asText().equals(LINK) && incident.hasNonNull("end"));
    }

    private static void load(List<ProducerRecord<String, byte[]>> records, String prefix) throws Exception {
        Map<String, Object> client = Map.of("bootstrap.servers", SharedKafka.address());
        try (Admin admin = Admin.create(client);
                Producer<String, byte[]> producer =
                        new KafkaProducer<>(client, new StringSerializer(), new ByteArraySerializer())) {
            admin.createTopics(ReleaseFixture.CHANGELOGS.stream()
                            .map(topic -> new NewTopic(prefix + "." + topic, 1, (short) 1)
                                    .configs(Map.of("cleanup.policy", "compact")))
                            .toList())
                    .all()
                    .get();
            for (ProducerRecord<String, byte[]> record : records) {
                String topic = prefix + record.topic().substring(ReleaseFixture.PREFIX.length());
                var unused =
                        producer.send(new ProducerRecord<>(topic, 0, record.key(), record.value(), record.headers()));
            }
        }
    }
}
