package io.fabrictwin.app.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaConnection;
import io.fabrictwin.analytics.kafka.KafkaSettings;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.kafka.TopicTail;
import io.fabrictwin.analytics.sink.StoreSink;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.streams.TwinStreams;
import io.fabrictwin.analytics.testing.SharedServers;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.pipeline.Pipeline;
import io.fabrictwin.app.pipeline.PipelineRole;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.broker.EmbeddedBroker;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The embedded broker's login, and the rights that docs/how-to/operate.md lists. */
class KafkaRightsTest {
    private static final String JAAS = PlainLoginModule.class.getName()
            + " required username=\"admin\" password=\"admin\" user_admin=\"admin\" user_collector=\"collector\" user_analytics=\"analytics\";";

    @TempDir
    Path folder;

    @Test
    void theEmbeddedBrokerLetsInNobodyWithoutItsGeneratedPassword() throws IOException {
        Config config = Config.load(
                Files.writeString(
                        folder.resolve("config.yaml"),
                        "clickhouse: {url: '%s', username: writer, password: '%s'}"
                                .formatted(SharedServers.clickHouseUrl(), SharedServers.password("writer"))),
                Map.of());
        try (Pipeline pipeline = Pipeline.open(
                        config, DataDirectory.at(folder.resolve("data")), Set.of(PipelineRole.ANALYTICS));
                Admin stranger = Admin.create(Map.of(
                        "bootstrap.servers",
                        pipeline.cluster().address(),
                        "default.api.timeout.ms",
                        1500,
                        "request.timeout.ms",
                        1500))) {
            KafkaConnection guess =
                    KafkaConnection.login(pipeline.cluster().address(), EmbeddedBroker.USER, new Secret("guess"));
            assertThatThrownBy(() -> KafkaCluster.open(guess, config.kafka()))
                    .hasMessageContaining("refused the login");
            assertThatThrownBy(() -> stranger.listTopics().names().get()).isInstanceOf(ExecutionException.class);
            assertThat(pipeline.cluster().topicNames()).contains("fabric-twin.telemetry");
        }
        assertThat(Files.getPosixFilePermissions(folder.resolve("data/secrets/kafka")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void theDocumentedRightsAreEnoughAndACollectorCannotRead() throws Exception {
        try (EmbeddedBroker broker = EmbeddedBroker.start(
                folder.resolve("kafka"),
                0,
                Map.of(
                        "listener.security.protocol.map",
                        "CLIENTS:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "sasl.enabled.mechanisms",
                        "PLAIN",
                        "sasl.mechanism.inter.broker.protocol",
                        "PLAIN",
                        "listener.name.clients.plain.sasl.jaas.config",
                        JAAS,
                        "authorizer.class.name",
                        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users",
                        "User:admin;User:ANONYMOUS"))) {
            grant(login(broker, "admin"));
            KafkaSettings settings = KafkaKeys.read(YamlFile.parse("test", "kafka: {partitions: 1}"));
            Scope scope = SharedStore.newScope();
            try (KafkaCluster analytics = KafkaCluster.open(login(broker, "analytics"), settings);
                    KafkaCluster collector = KafkaCluster.open(login(broker, "collector"), settings);
                    StoreSink sink = StoreSink.start(analytics, SharedStore.store());
                    TwinStreams twin = TwinStreams.start(analytics, SharedStore.store());
                    TelemetryPublisher publisher =
                            TelemetryPublisher.start(collector, RunKey.live(scope.fabric()), FabricSettings.DEFAULT)) {
                LongStream.of(1, 2)
                        .forEach(second -> publisher.put(Tick.regular("c", second * 1_000_000_000L, 1_000_000_000L)));
                publisher.flush();
                new Backlog(analytics).drain(left -> {
                    twin.check();
                    sink.check();
                });
                assertThat(SharedStore.store().run(scope).totals(TimeRange.ALL).windows())
                        .isPositive();
                try (TopicTail tail =
                        new TopicTail(login(broker, "collector"), collector.name(Topic.TELEMETRY), "theirs")) {
                    assertThatThrownBy(() -> Waiting.await("a refusal", () -> {
                                tail.poll(Duration.ofMillis(100), (key, value) -> {});
                                return false;
                            }))
                            .cause()
                            .hasMessageContaining("denied access");
                }
            }
        }
    }

    private static void grant(KafkaConnection admin) throws Exception {
        List<AclBinding> rights = Stream.of(
                        allow("collector", ResourceType.TOPIC, "fabric-twin", "DESCRIBE"),
                        allow("collector", ResourceType.TOPIC, "fabric-twin.telemetry", "WRITE"),
                        allow(
                                "analytics",
                                ResourceType.TOPIC,
                                "fabric-twin",
                                "DESCRIBE",
                                "DESCRIBE_CONFIGS",
                                "CREATE",
                                "READ",
                                "WRITE"),
                        allow("analytics", ResourceType.GROUP, "fabric-twin", "DESCRIBE", "READ"),
                        allow("analytics", ResourceType.TRANSACTIONAL_ID, "fabric-twin", "DESCRIBE", "WRITE"))
                .flatMap(each -> each)
                .toList();
        try (Admin client = Admin.create(admin.clientProperties())) {
            client.createAcls(rights).all().get();
            Waiting.await(
                    "the rights",
                    () -> client.describeAcls(AclBindingFilter.ANY)
                                    .values()
                                    .get()
                                    .size()
                            == rights.size());
        }
    }

    private static Stream<AclBinding> allow(String user, ResourceType type, String prefix, String... operations) {
        return Stream.of(operations)
                .map(operation -> new AclBinding(
                        new ResourcePattern(type, prefix, PatternType.PREFIXED),
                        new AccessControlEntry(
                                "User:" + user, "*", AclOperation.valueOf(operation), AclPermissionType.ALLOW)));
    }

    private static KafkaConnection login(EmbeddedBroker broker, String user) {
        return KafkaConnection.login(broker.address(), user, new Secret(user));
    }
}
