package io.fabrictwin.embedded.broker;

import io.fabrictwin.embedded.EmbeddedException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One KRaft node, both broker and controller, that listens on loopback. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedBroker.class);
    private static final String HOST = "127.0.0.1";
    private static final int NODE = 1;
    private static final String CONTROLLER_LOGIN = "listener.name.controller.plain.sasl.jaas.config";

    /** The one user of a broker that has a login. */
    public static final String USER = "fabric-twin";

    private final KafkaRaftServer server;
    private final Ports ports;

    private EmbeddedBroker(KafkaRaftServer server, Ports ports) {
        this.server = server;
        this.ports = ports;
    }

    /** Starts on a free port, with its log in the directory. Only {@link #USER} is let in, by SASL PLAIN. */
    public static EmbeddedBroker start(Path directory, String password) {
        Map<String, String> login = new HashMap<>(Map.of(
                "listener.security.protocol.map",
                "CLIENTS:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
                "sasl.enabled.mechanisms",
                "PLAIN",
                "sasl.mechanism.inter.broker.protocol",
                "PLAIN",
                "sasl.mechanism.controller.protocol",
                "PLAIN"));
        String jaas = "%s required username=\"%s\" password=\"%s\" user_%2$s=\"%3$s\";"
                .formatted(PlainLoginModule.class.getName(), USER, password);
        login.put("listener.name.clients.plain.sasl.jaas.config", jaas);
        login.put(CONTROLLER_LOGIN, jaas);
        return start(directory, 0, login);
    }

    /**
     * Starts on the given port, or on a free one for 0. It has no login unless the overrides give it one.
     *
     * @param overrides broker properties. The listener that clients use is named {@code CLIENTS}
     */
    public static EmbeddedBroker start(Path directory, int port, Map<String, String> overrides) {
        if (wasKilled(directory)) {
            LOG.info("the Kafka broker in {} was not stopped in order; recovering its log", directory);
            retirePredecessor(directory, overrides);
        }
        return launch(directory, ports -> overrides, port);
    }

    /**
     * After a kill, Kafka 4.4.0 first acts as the leader that it was, then has no leader, and then is one again. It can
     * then serve half-loaded offsets, or end a transaction without writing its marks. Either hangs its readers. So the
     * controller starts alone, and strikes off the dead broker.
     */
    private static void retirePredecessor(Path directory, Map<String, String> overrides) {
        try (EmbeddedBroker controller = launch(directory, ports -> controllerOnly(ports, overrides), 0);
                Admin admin = Admin.create(controller.adminProperties(overrides.get(CONTROLLER_LOGIN)))) {
            admin.unregisterBroker(NODE).all().get();
        } catch (ExecutionException e) {
            // A start that was itself killed may have done it already.
            if (!(e.getCause() instanceof BrokerIdNotRegisteredException)) {
                throw cannotStart(directory, e);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw cannotStart(directory, e);
        }
    }

    private static Map<String, String> controllerOnly(Ports ports, Map<String, String> overrides) {
        String listener = "CONTROLLER://" + HOST + ":" + ports.controller();
        Map<String, String> properties = new HashMap<>(overrides);
        properties.putAll(
                Map.of("process.roles", "controller", "listeners", listener, "advertised.listeners", listener));
        return properties;
    }

    private Map<String, Object> adminProperties(@Nullable String jaas) {
        Map<String, Object> properties =
                new HashMap<>(Map.of(AdminClientConfig.BOOTSTRAP_CONTROLLERS_CONFIG, HOST + ":" + ports.controller()));
        if (jaas != null) {
            properties.putAll(
                    Map.of("security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "PLAIN", "sasl.jaas.config", jaas));
        }
        return properties;
    }

    private static boolean wasKilled(Path directory) {
        return isFormatted(directory) && !Files.exists(directory.resolve(".kafka_cleanshutdown"));
    }

    private static boolean isFormatted(Path directory) {
        return Files.exists(directory.resolve("meta.properties"));
    }

    private static EmbeddedBroker launch(Path directory, Function<Ports, Map<String, String>> overrides, int port) {
        // A broker that cannot write its log ends the process, and tells only its own log, which is off.
        Exit.setHaltProcedure((status, message) -> {
            LOG.error("the Kafka broker in {} cannot go on: is its disk full? Make room and start again", directory);
            Runtime.getRuntime().halt(1);
        });
        KafkaRaftServer server = null;
        try {
            String logDirectory =
                    Files.createDirectories(directory).toAbsolutePath().toString();
            if (logDirectory.contains(",")) {
                throw new IOException("Kafka cannot keep its log under a path with a comma");
            }
            if (!isFormatted(directory)) {
                format(logDirectory);
            }
            Ports ports = Ports.free(port);
            Properties properties = properties(logDirectory, ports);
            properties.putAll(overrides.apply(ports));
            server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
            server.startup();
            return new EmbeddedBroker(server, ports);
        } catch (Exception e) {
            if (server != null) {
                server.shutdown();
            }
            throw cannotStart(directory, e);
        }
    }

    private static EmbeddedException cannotStart(Path directory, Exception cause) {
        Throwable root = cause;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return new EmbeddedException("the Kafka broker in " + directory + " cannot start: " + root.getMessage(), cause);
    }

    public String address() {
        return HOST + ":" + ports.clients();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static void format(String logDirectory) throws Exception {
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .setDirectories(List.of(logDirectory))
                .setMetadataLogDirectory(logDirectory)
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .run();
    }

    private static Properties properties(String logDirectory, Ports ports) {
        String clients = "CLIENTS://" + HOST + ":" + ports.clients();
        String controller = HOST + ":" + ports.controller();
        Properties broker = new Properties();
        broker.put("process.roles", "broker,controller");
        broker.put("node.id", Integer.toString(NODE));
        broker.put("log.dirs", logDirectory);
        broker.put("listeners", clients + ",CONTROLLER://" + controller);
        broker.put("advertised.listeners", clients);
        broker.put("inter.broker.listener.name", "CLIENTS");
        broker.put("controller.listener.names", "CONTROLLER");
        broker.put("listener.security.protocol.map", "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT");
        broker.put("controller.quorum.voters", NODE + "@" + controller);
        broker.put("auto.create.topics.enable", "false");

        // One node holds one copy of everything.
        broker.put("offsets.topic.replication.factor", "1");
        broker.put("offsets.topic.num.partitions", "1");
        broker.put("transaction.state.log.replication.factor", "1");
        broker.put("transaction.state.log.min.isr", "1");
        broker.put("transaction.state.log.num.partitions", "1");
        broker.put("share.coordinator.state.topic.replication.factor", "1");
        broker.put("share.coordinator.state.topic.min.isr", "1");

        // A data directory may lie unused for long. Offsets that expired would have its log stored again.
        broker.put("offsets.retention.minutes", Integer.toString(10 * 365 * 24 * 60));

        // Nobody else will join, so nothing waits for them.
        broker.put("group.initial.rebalance.delay.ms", "0");
        broker.put("broker.heartbeat.interval.ms", "1000");

        // A small share of the process.
        broker.put("num.network.threads", "2");
        broker.put("num.io.threads", "2");
        broker.put("background.threads", "2");
        broker.put("group.coordinator.threads", "1");
        broker.put("log.cleaner.dedupe.buffer.size", Integer.toString(8 << 20));
        broker.put("log.index.size.max.bytes", Integer.toString(1 << 20));
        broker.put("metric.reporters", "");
        return broker;
    }

    private record Ports(int clients, int controller) {
        static Ports free(int wanted) throws IOException {
            InetAddress host = InetAddress.getAllByName(HOST)[0];
            try (ServerSocket clients = new ServerSocket(wanted, 1, host);
                    ServerSocket controller = new ServerSocket(0, 1, host)) {
                return new Ports(clients.getLocalPort(), controller.getLocalPort());
            }
        }
    }
}
