package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaConnection;
import io.fabrictwin.analytics.kafka.KafkaSettings;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.app.broker.KafkaKeys;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.broker.EmbeddedBroker;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.input.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** The embedded broker and ClickHouse in a scratch folder, and what this process and ClickHouse use between them. */
final class Embedded implements AutoCloseable {
    private final Scratch scratch;
    private final DataDirectory directory;
    private final EmbeddedBroker broker;
    private final OpenStore server;

    private Embedded(Scratch scratch) {
        this.scratch = scratch;
        directory = DataDirectory.at(scratch.path()).lock();
        broker = EmbeddedBroker.start(directory.folder("kafka"), directory.secret("kafka"));
        server = OpenStore.serve(StoreConfig.EMBEDDED, directory);
    }

    static Embedded start() throws IOException {
        return new Embedded(Scratch.create());
    }

    /** New topics, with the embedded broker's defaults. */
    KafkaCluster topics(String prefix) {
        KafkaSettings settings =
                KafkaKeys.read(YamlFile.parse("the benchmark", "kafka: {topic-prefix: " + prefix + "}"));
        return KafkaCluster.open(
                KafkaConnection.login(broker.address(), EmbeddedBroker.USER, new Secret(directory.secret("kafka"))),
                settings);
    }

    Store store() {
        return server.store();
    }

    /** Of the broker and the product together, which share this process. */
    double javaCpuSeconds() {
        return cpuSeconds(ProcessHandle.current());
    }

    double clickHouseCpuSeconds() {
        return cpuSeconds(clickHouse());
    }

    /** The sum of both processes' peaks, or NaN on a system without /proc. */
    double peakResidentBytes() throws IOException {
        double bytes = 0;
        for (ProcessHandle process : List.of(ProcessHandle.current(), clickHouse())) {
            Path status = Path.of("/proc/" + process.pid() + "/status");
            List<String> lines = Files.exists(status) ? Files.readAllLines(status) : List.of();
            bytes += lines.stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToDouble(line -> 1024 * Double.parseDouble(line.replaceAll("\\D", "")))
                    .findAny()
                    .orElse(Double.NaN);
        }
        return bytes;
    }

    @Override
    public void close() throws IOException {
        server.close();
        broker.close();
        directory.close();
        scratch.close();
    }

    private ProcessHandle clickHouse() {
        return Objects.requireNonNull(server.serverProcess());
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info()
                .totalCpuDuration()
                .map(Duration::toMillis)
                .map(ms -> ms / 1e3)
                .orElse(Double.NaN);
    }
}
