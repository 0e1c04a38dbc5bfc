package io.fabrictwin.app.pipeline;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaConnection;
import io.fabrictwin.analytics.kafka.KafkaSettings;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.broker.EmbeddedBroker;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.UnavailableException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The Kafka and the ClickHouse that some roles need: those of the config, or else ones started in the data directory. */
final class Servers implements AutoCloseable {
    private final Parts parts = new Parts();
    private final DataDirectory directory;
    private @Nullable KafkaCluster cluster;
    private @Nullable OpenStore store;
    private boolean usesDirectory;

    private Servers(DataDirectory directory) {
        this.directory = directory;
    }

    static Servers open(Config config, DataDirectory directory, Set<PipelineRole> roles) {
        Servers servers = new Servers(directory);
        try {
            servers.start(config, roles);
            return servers;
        } catch (RuntimeException e) {
            servers.close();
            throw e instanceof CompletionException && e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    KafkaCluster cluster() {
        return Objects.requireNonNull(cluster, "this role has no Kafka");
    }

    OpenStore store() {
        return Objects.requireNonNull(store, "this role has no store");
    }

    /** Throws {@link UnavailableException} where a server in the data directory cannot go on. */
    void check() {
        if (usesDirectory) {
            FreeSpace.require(directory.path());
        }
    }

    @Override
    public void close() {
        parts.close();
    }

    private void start(Config config, Set<PipelineRole> roles) {
        boolean analyses = roles.contains(PipelineRole.ANALYTICS);
        boolean needsKafka = analyses || roles.contains(PipelineRole.COLLECTOR);
        if (needsKafka && !analyses && config.kafka().connection() == null) {
            throw new BadInputException("a collector without the analytics role needs kafka.address in its config");
        }
        usesDirectory = analyses
                && (config.kafka().connection() == null || config.store().server() == null);
        if (usesDirectory) {
            parts.add(directory.lock());
            FreeSpace.require(directory.path());
        }
        CompletableFuture<Void> kafka = CompletableFuture.runAsync(() -> {
            if (needsKafka) {
                cluster = openKafka(config.kafka());
            }
        });
        try {
            if (analyses) {
                store = parts.add(OpenStore.serve(config.store(), directory));
            } else if (roles.contains(PipelineRole.CONSOLE)) {
                store = parts.add(OpenStore.write(config.store(), directory)).shared();
            }
        } finally {
            kafka.exceptionally(failure -> null).join();
        }
        kafka.join();
    }

    private KafkaCluster openKafka(KafkaSettings settings) {
        KafkaConnection configured = settings.connection();
        if (configured != null) {
            return parts.add(KafkaCluster.open(configured, settings));
        }
        String password = directory.secret("kafka");
        EmbeddedBroker broker = parts.add(EmbeddedBroker.start(directory.folder("kafka"), password));
        KafkaCluster own = parts.add(KafkaCluster.open(
                KafkaConnection.login(broker.address(), EmbeddedBroker.USER, new Secret(password)), settings));
        own.evictPredecessor();
        return own;
    }
}
