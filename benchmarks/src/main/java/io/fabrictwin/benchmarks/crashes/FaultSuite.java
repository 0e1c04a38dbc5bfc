package io.fabrictwin.benchmarks.crashes;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.Pause;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Feeds two fabrics through one deployment while things go wrong, and then feeds each alone, with the same input, while
 * nothing does. A third fabric has a real collector, which is killed.
 */
final class FaultSuite {
    private static final List<String> FABRICS = List.of("east", "west");
    private static final String DISTURBED = "disturbed";
    private static final String UNDISTURBED = "undisturbed";
    private static final Scope ORPHANED = Scope.live("orphaned");
    private static final Duration WINDOW_EVERY = Duration.ofMillis(400);
    private static final Duration DEADLINE = Duration.ofMinutes(6);
    private static final int MAX_DELAY_MS = 4_000;

    /**
     * What came of it.
     *
     * @param recoveries for each disturbance, the times until what had been sent was stored
     * @param orphanedIncidents those of the fabric whose collector was killed
     */
    record Outcome(
            Map<Disturbance, List<Duration>> recoveries,
            List<Audit.Comparison> comparisons,
            long damagedRecords,
            long deadLetters,
            List<Incident> orphanedIncidents) {}

    private final Deployment deployment;
    private final Random random;
    private final PrintWriter log;
    private final Map<Disturbance, List<Duration>> recoveries = new EnumMap<>(Disturbance.class);
    private final AtomicInteger windows = new AtomicInteger();
    private long damagedRecords;

    FaultSuite(Deployment deployment, long seed, PrintWriter log) {
        this.deployment = deployment;
        this.random = new Random(seed);
        this.log = log;
    }

    Outcome run(List<Disturbance> plan, Duration outage) throws IOException, InterruptedException {
        killCollector();
        disturb(plan, outage);
        await("the killed collector's gap", () -> !orphanedIncidents().isEmpty());
        drain();
        for (String fabric : FABRICS) {
            try (Feeder feeder = feeder(fabric, UNDISTURBED)) {
                for (int window = 1; window <= windows.get(); window++) {
                    feeder.sendWindow();
                }
            }
        }
        drain();
        deployment.store().rollUpAll();
        long deadLetters = Audit.recordsByKey(deployment.cluster, Topic.DEAD_LETTERS).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        return new Outcome(recoveries, compare(), damagedRecords, deadLetters, orphanedIncidents());
    }

    private void killCollector() throws IOException {
        try (ServedFabric fabric = ServedFabric.start(DemoScenario.of(Preset.named("small")), ServeOptions.LOOPBACK)) {
            String targets = fabric.devices().stream()
                    .map(device -> "  %s: {address: '%s', profile: emulator}\n".formatted(device.name(), device.gnmi()))
                    .collect(Collectors.joining());
            Child collector = deployment.run(
                    "collector",
                    "collector",
                    "fabric: " + ORPHANED.fabric() + "\nsample-interval: 1s\ninsecure: true\ntargets:\n" + targets);
            await("the collector's devices", () -> {
                Windowed<FabricWindow> last = deployment.store().run(ORPHANED).latestFabric(TimeRange.ALL);
                return last != null
                        && last.value().getDevicesReporting()
                                == fabric.devices().size();
            });
            collector.kill();
        }
    }

    private void disturb(List<Disturbance> plan, Duration outage) throws IOException, InterruptedException {
        List<Feeder> feeders =
                FABRICS.stream().map(fabric -> feeder(fabric, DISTURBED)).toList();
        ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
        Future<?> feeding = clock.scheduleWithFixedDelay(
                () -> {
                    feeders.forEach(Feeder::sendWindow);
                    windows.incrementAndGet();
                },
                WINDOW_EVERY.toMillis(),
                WINDOW_EVERY.toMillis(),
                TimeUnit.MILLISECONDS);
        try {
            for (Disturbance next : plan) {
                deployment.analytics.forEach(Child::start);
                sendDamagedRecord();
                Pause.of(Duration.ofMillis(random.nextInt(MAX_DELAY_MS)));
                next.cause(deployment, outage, random);
                Duration recovery = awaitStored(feeders);
                recoveries.computeIfAbsent(next, unused -> new ArrayList<>()).add(recovery);
                log.printf(Locale.ROOT, "%s: stored again after %.1f s%n", next.label, recovery.toMillis() / 1e3);
                log.flush();
                if (feeding.isDone()) {
                    throw new IllegalStateException("the input stopped");
                }
            }
        } finally {
            clock.shutdown();
        }
        if (clock.awaitTermination(DEADLINE.toSeconds(), TimeUnit.SECONDS)) {
            feeders.forEach(Feeder::close);
        }
    }

    /** Waits for a window that was sent after the disturbance, in every fabric. */
    private Duration awaitStored(List<Feeder> feeders) {
        long startNs = System.nanoTime();
        TimeRange later = TimeRange.since(feeders.get(0).sentThroughNs());
        for (String fabric : FABRICS) {
            await(
                    "recovery",
                    () -> deployment.store().run(new Scope(fabric, DISTURBED)).latestFabric(later) != null);
        }
        return Duration.ofNanos(System.nanoTime() - startNs);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A record that is not sent is missed among the dead letters.
    private void sendDamagedRecord() {
        Topic topic = Topic.TELEMETRY;
        damagedRecords++;
        try (Producer<byte[], byte[]> producer = new KafkaProducer<>(
                deployment.cluster.producerProperties(), new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(
                    deployment.cluster.name(topic), "{\"not\": \"ours\"}".getBytes(StandardCharsets.UTF_8)));
        }
    }

    private List<Audit.Comparison> compare() {
        List<Audit.Comparison> comparisons = new ArrayList<>();
        Map<String, Long> results = Audit.recordsByKey(deployment.cluster, Topic.RESULTS);
        for (String fabric : FABRICS) {
            comparisons.addAll(Audit.compare(deployment, new Scope(fabric, UNDISTURBED), new Scope(fabric, DISTURBED)));
            List<Long> expected = countsUnder(results, fabric + "/" + UNDISTURBED + "/");
            comparisons.add(new Audit.Comparison(
                    "the results topic",
                    expected.stream().mapToLong(Long::longValue).sum(),
                    expected.toString(),
                    countsUnder(results, fabric + "/" + DISTURBED + "/").toString()));
        }
        return comparisons;
    }

    private static List<Long> countsUnder(Map<String, Long> counts, String keyPrefix) {
        return counts.entrySet().stream()
                .filter(count -> count.getKey().startsWith(keyPrefix))
                .map(Map.Entry::getValue)
                .toList();
    }

    private Feeder feeder(String fabric, String run) {
        return new Feeder(deployment.cluster, new Scope(fabric, run), FABRICS.indexOf(fabric));
    }

    private List<Incident> orphanedIncidents() {
        return deployment.store().run(ORPHANED).incidents(TimeRange.ALL);
    }

    private void drain() {
        long deadlineNs = System.nanoTime() + DEADLINE.toNanos();
        new Backlog(deployment.cluster).drain(left -> check("the backlog", deadlineNs));
    }

    private void await(String what, BooleanSupplier done) {
        long deadlineNs = System.nanoTime() + DEADLINE.toNanos();
        while (!holds(done)) {
            check(what, deadlineNs);
            Pause.of(Duration.ofMillis(500));
        }
    }

    private void check(String what, long deadlineNs) {
        deployment.check();
        if (System.nanoTime() - deadlineNs > 0) {
            throw new IllegalStateException("waited " + DEADLINE.toMinutes() + " minutes for " + what);
        }
    }

    private static boolean holds(BooleanSupplier condition) {
        try {
            return condition.getAsBoolean();
        } catch (UnavailableException storeIsDown) {
            return false;
        }
    }
}
