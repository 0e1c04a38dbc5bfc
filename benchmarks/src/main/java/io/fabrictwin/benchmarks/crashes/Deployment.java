package io.fabrictwin.benchmarks.crashes;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaSettings;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.analytics.store.client.UserQuery;
import io.fabrictwin.app.Main;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.FreePort;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** A broker, a ClickHouse and two analytics processes, each a process of its own, as they are in production. */
final class Deployment implements AutoCloseable {
    private static final String WRITER = "writer";

    final Child broker;
    final List<Child> analytics;
    final KafkaCluster cluster;

    private final Path folder;
    private final DataDirectory directory;
    private final OpenStore server;
    private final String servers;
    private final List<Child> children = new CopyOnWriteArrayList<>();
    private final Thread atExit = new Thread(() -> children.forEach(Child::kill));

    private Deployment(Path folder) throws IOException {
        this.folder = folder;
        Runtime.getRuntime().addShutdownHook(atExit);
        int port = FreePort.find();
        broker = start("broker", BrokerMain.class, folder.resolve("kafka").toString(), Integer.toString(port));
        directory = DataDirectory.at(folder.resolve("store")).lock();
        server = OpenStore.serve(StoreConfig.EMBEDDED, directory);
        servers = """
                kafka: {address: '127.0.0.1:%d', partitions: 4, takeover-after: 10s}
                clickhouse: {url: '%s', username: %s, password-file: '%s'}
                """.formatted(
                        port, server.readerSettings().url(), WRITER, directory.secretFile("clickhouse-" + WRITER));
        KafkaSettings kafka = Config.load(Files.writeString(folder.resolve("servers.yaml"), servers), Map.of())
                .kafka();
        broker.awaitOutput(BrokerMain.READY);
        cluster = KafkaCluster.open(Objects.requireNonNull(kafka.connection()), kafka);
        analytics = List.of(run("analytics-0", "analytics", ""), run("analytics-1", "analytics", ""));
    }

    static Deployment start(Path folder) throws IOException {
        return new Deployment(folder);
    }

    /** Starts {@code fabric-twin run} in one role, with more lines in its config. */
    Child run(String name, String role, String moreConfig) throws IOException {
        Path config = Files.writeString(folder.resolve(name + ".yaml"), servers + moreConfig);
        return start(name, Main.class, "run", "--role", role, "--config", config.toString());
    }

    Store store() {
        return server.store();
    }

    /** It is started again by itself once it has died. */
    ProcessHandle clickHouse() {
        return Objects.requireNonNull(server.serverProcess());
    }

    List<String> query(String sql) {
        StringWriter rows = new StringWriter();
        store().query(sql, UserQuery.Layout.TAB_SEPARATED, rows);
        return rows.toString().lines().toList();
    }

    /** Runs a statement as an administrator would, past the product. */
    void administer(String sql) throws IOException, InterruptedException {
        StoreSettings settings = server.readerSettings();
        HttpRequest request = HttpRequest.newBuilder(URI.create(settings.url() + "/?database=" + settings.database()))
                .version(HttpClient.Version.HTTP_1_1)
                .header("X-ClickHouse-User", WRITER)
                .header("X-ClickHouse-Key", directory.secret("clickhouse-" + WRITER))
                .POST(HttpRequest.BodyPublishers.ofString(sql))
                .build();
        HttpResponse<String> response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(response.body());
        }
    }

    /** Throws where a process has ended that was not killed. */
    void check() {
        children.forEach(Child::check);
    }

    @Override
    public void close() {
        children.forEach(Child::kill);
        Runtime.getRuntime().removeShutdownHook(atExit);
        cluster.close();
        server.close();
        directory.close();
    }

    private Child start(String name, Class<?> main, String... args) {
        Child child = new Child(folder.resolve(name + ".log"), main, args);
        children.add(child);
        child.start();
        return child;
    }
}
