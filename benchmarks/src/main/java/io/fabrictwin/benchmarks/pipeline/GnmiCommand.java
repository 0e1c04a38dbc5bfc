package io.fabrictwin.benchmarks.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.app.Main;
import io.fabrictwin.embedded.broker.EmbeddedBroker;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleBiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures gNMI into Kafka: our collector and gnmic, each a process of its own, one after the other on one stream. */
@Command(
        name = "gnmi",
        description = "Measure gNMI into Kafka, in values per CPU-second, beside gnmic if that is on PATH.")
public final class GnmiCommand implements Callable<Integer> {
    private static final Duration START_LIMIT = Duration.ofMinutes(3);

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "How long each runs unmeasured. Default: 40.")
    int warmUpS = 40;

    @Option(names = "--measure", paramLabel = "SECONDS", description = "How long each is measured. Default: 20.")
    int measureS = 20;

    @Option(names = "--period", paramLabel = "MS", description = "The sample period. Default: 1000.")
    int periodMs = 1000;

    private record Figures(String collector, double values, double seconds, double cpuSeconds, long peakKb) {
        double perCpuSecond() {
            return values / cpuSeconds;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        List<Figures> results = new ArrayList<>();
        try (Scratch scratch = Scratch.create();
                EmbeddedBroker broker = EmbeddedBroker.start(scratch.path().resolve("kafka"), 0, Map.of());
                BusyServers servers = new BusyServers(Duration.ofMillis(periodMs))) {
            results.add(ours(scratch.path(), broker.address(), servers));
            if (isOnPath("gnmic")) {
                for (String format : List.of("event", "proto")) {
                    results.add(gnmic(format, scratch.path(), broker.address(), servers));
                }
            }
        }
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        out.println(
                results.size() == 1
                        ? "gnmic is not on PATH, so there is nothing to compare with."
                        : "%.1f times gnmic's values per CPU-second, in its event format."
                                .formatted(results.get(0).perCpuSecond()
                                        / results.get(1).perCpuSecond()));
        Table table = new Table("COLLECTOR", "VALUES PER CPU-SECOND", "VALUES A SECOND", "CPU-SECONDS", "PEAK MEMORY");
        results.forEach(each -> table.row(
                each.collector(),
                Math.round(each.perCpuSecond()),
                Math.round(each.values() / each.seconds()),
                "%.2f".formatted(each.cpuSeconds()),
                each.peakKb() == 0 ? "unknown" : Format.bytes(1024.0 * each.peakKb())));
        table.print(out);
        return 0;
    }

    /** With the launcher's own JVM flags, and JAVA_OPTS. Values are counted by decoding the frames in Kafka. */
    private Figures ours(Path folder, String broker, BusyServers servers) throws IOException, InterruptedException {
        Path config =
                Files.writeString(folder.resolve("ours.yaml"), """
                kafka: {address: '%s', partitions: 1}
                sample-interval: %dms
                insecure: true
                timeout: 10m
                profile: emulator
                """.formatted(broker, periodMs) + servers.targets());
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of("run", "--role", "collector", "--config", config.toString()));
        try (TopicCount topic = new TopicCount(broker, Topic.TELEMETRY.nameUnder("fabric-twin"))) {
            return measure("fabric-twin", command, folder, topic, topic::valuesInFrames);
        }
    }

    /** gnmic writes a record for each notification. It batches as ours does, never drops, and does not compress. */
    private Figures gnmic(String format, Path folder, String broker, BusyServers servers)
            throws IOException, InterruptedException, ExecutionException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
            admin.createTopics(List.of(new NewTopic(format, 1, (short) 1)))
                    .all()
                    .get();
        }
        Path config = Files.writeString(
                folder.resolve(format + ".yaml"), """
                insecure: true
                encoding: proto
                subscriptions:
                  all: {paths: [/], stream-mode: sample, sample-interval: %dms}
                outputs:
                  kafka:
                    type: kafka
                    address: '%s'
                    topic: %s
                    format: %s
                    flush-frequency: 100ms
                    buffer-size: 1000
                    timeout: 10m
                """.formatted(periodMs, broker, format, format) + servers.targets());
        try (TopicCount topic = new TopicCount(broker, format)) {
            return measure(
                    "gnmic, " + format,
                    List.of("gnmic", "--config", config.toString(), "subscribe"),
                    folder,
                    topic,
                    (from, to) -> (to - from) * servers.valuesPerNotification());
        }
    }

    private Figures measure(
            String name, List<String> command, Path folder, TopicCount topic, ToDoubleBiFunction<Long, Long> values)
            throws IOException, InterruptedException {
        System.err.println("Measuring " + name);
        Path log = folder.resolve("collector.log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            long deadlineNs = System.nanoTime() + START_LIMIT.toNanos();
            while (topic.end() == 0) {
                if (process.waitFor(1, TimeUnit.SECONDS) || System.nanoTime() > deadlineNs) {
                    throw new IOException(name + " sent nothing to Kafka: " + Files.readString(log));
                }
            }
            TimeUnit.SECONDS.sleep(warmUpS);
            long from = topic.end();
            Duration cpuBefore = cpu(process);
            long startNs = System.nanoTime();
            TimeUnit.SECONDS.sleep(measureS);
            long to = topic.end();
            double cpuSeconds = cpu(process).minus(cpuBefore).toMillis() / 1e3;
            double seconds = (System.nanoTime() - startNs) / 1e9;
            return new Figures(name, values.applyAsDouble(from, to), seconds, cpuSeconds, peakKb(process));
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private static Duration cpu(Process process) {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** The most that was resident, where Linux tells. */
    private static long peakKb(Process process) throws IOException {
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        Matcher peak =
                Pattern.compile("VmHWM:\\s*(\\d+)").matcher(Files.exists(status) ? Files.readString(status) : "");
        return peak.find() ? Long.parseLong(peak.group(1)) : 0;
    }

    private static boolean isOnPath(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }
}
