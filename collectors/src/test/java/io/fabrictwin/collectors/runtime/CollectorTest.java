package io.fabrictwin.collectors.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.collectors.gnmi.decode.Notes;
import io.fabrictwin.collectors.gnmi.decode.Seen;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.TargetStatus.State;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectorTest {
    private static final long WINDOW_NS = 100_000_000;

    private final Seen seen = new Seen();

    @TempDir
    Path folder;

    /** A protocol that hands its feed to the test. */
    private record Handed(List<SampleSink> feeds) implements Source {
        @Override
        public String protocol() {
            return "test";
        }

        @Override
        public Session start(SampleSink feed) {
            feeds.add(feed);
            return () -> {};
        }

        @Override
        public ProbeResult probe(String device) {
            throw new UnsupportedOperationException();
        }
    }

    @Test
    void noFrameFollowsATickThatPromisedItWhateverThreadsAndTheClockDo() {
        List<SampleSink> feeds = new ArrayList<>();
        AtomicLong calls = new AtomicLong();
        LongSupplier unsteady = () -> {
            long call = calls.incrementAndGet();
            return Notes.T0 + call * 1_000_003 - (call % 7 == 0 ? 3 * WINDOW_NS : 0);
        };
        try (Collector collector = new Collector(settings(feeds, "a", "b", "c", "d"), seen::offer, unsteady)) {
            collector.start();
            feeds.stream()
                    .map(feed -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 2000).forEach(i -> feed.send(frame(feed))),
                            task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        feeds.get(0).send(frame(feeds.get(0)));

        List<Telemetry> all = seen.all(Telemetry.class);
        assertThat(all).extracting(Telemetry::arrivalNs).isSorted();
        assertThat(all.get(0)).isInstanceOf(Tick.class);
        assertThat(all.get(all.size() - 1))
                .isInstanceOfSatisfying(
                        Tick.class, tick -> assertThat(tick.type()).isEqualTo(Tick.Type.END));
        assertThat(seen.all(Frame.class)).hasSize(8000);
        long windowEndNs = Notes.T0 + WINDOW_NS;
        int statuses = 0;
        for (Telemetry record : all.subList(1, all.size() - 1)) {
            if (record instanceof Tick) {
                assertThat(record.arrivalNs()).isEqualTo(windowEndNs);
                assertThat(statuses).isEqualTo(feeds.size());
                windowEndNs += WINDOW_NS;
                statuses = 0;
            } else {
                assertThat(record.arrivalNs()).isLessThan(windowEndNs);
                statuses += record instanceof TargetStatus ? 1 : 0;
            }
        }
    }

    @Test
    void framesThatTheSinkDropsAreCounted() throws InterruptedException {
        List<SampleSink> feeds = new ArrayList<>();
        try (Collector collector =
                new Collector(settings(feeds, "a"), record -> !(record instanceof Frame) && seen.offer(record))) {
            collector.start();
            feeds.get(0).send(frame(feeds.get(0)));
            assertThat(seen.awaitStatus(status -> status.counts().droppedFrames() == 1)
                            .device())
                    .isEqualTo("a");
        }
    }

    @Test
    void everyTargetFallsToExactlyOneShard() {
        List<Target> targets = IntStream.range(0, 900)
                .mapToObj(i -> new Target("ncp-" + i, List.of()))
                .toList();
        List<Target> owned = new ArrayList<>();
        for (int shard = 0; shard < 3; shard++) {
            CollectorSettings settings =
                    CollectorSettings.read(YamlFile.parse("c", "collector: {shards: 3, shard: " + shard + "}"));
            List<Target> share = targets.stream().filter(settings::owns).toList();
            assertThat(share).hasSizeBetween(250, 350);
            owned.addAll(share);
        }
        assertThat(owned).containsExactlyInAnyOrderElementsOf(targets);
    }

    @Test
    void anUnreachableTargetHasAStatusAndTheWatchedFileAddsAndRemovesTargets() throws Exception {
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String target = ": {address: '127.0.0.1:" + reserved.getLocalPort() + "'}\n";
            Path file = Files.writeString(folder.resolve("targets.yaml"), "old" + target);
            Path config =
                    Files.writeString(folder.resolve("c.yaml"), "{sample-interval: 100ms, targets-file: targets.yaml}");
            try (Collector collector = new Collector(CollectorSettings.read(YamlFile.read(config)), seen::offer)) {
                collector.start();
                TargetStatus down =
                        seen.awaitStatus(status -> !status.lastError().isEmpty());
                assertThat(down.state()).isEqualTo(State.DISCONNECTED);
                assertThat(down.lastError()).isEqualTo("cannot connect (Connection refused)");
                assertThat(down.lastDataNs()).isNull();

                Files.writeString(file, "old: {adress: broken}");
                long brokenNs = System.currentTimeMillis() * 1_000_000;
                seen.awaitStatus(status -> status.arrivalNs() > brokenNs + 12 * WINDOW_NS);
                assertThat(seen.all(TargetStatus.class)).noneMatch(status -> status.state() == State.REMOVED);

                Files.writeString(file, "new" + target);
                seen.awaitStatus(status -> status.device().equals("new"));
            }
        }
        assertThat(seen.all(TargetStatus.class))
                .filteredOn(status -> status.device().equals("old"))
                .last()
                .extracting(TargetStatus::state)
                .isEqualTo(State.REMOVED);
    }

    private static CollectorSettings settings(List<SampleSink> feeds, String... names) {
        List<Target> targets = Stream.of(names)
                .map(name -> new Target(name, List.of(new Handed(feeds))))
                .toList();
        return new CollectorSettings("c", Duration.ofNanos(WINDOW_NS), 0, 1, targets, null, Map.of());
    }

    private static Frame frame(SampleSink feed) {
        return new FrameBuilder(feed.device())
                .put(Kind.DEVICE, "", 1, Metric.UPTIME_S, 1)
                .build("", 0);
    }
}
