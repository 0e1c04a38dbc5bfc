package io.fabrictwin.twin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.ToyFabric.Trouble;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** However the same telemetry is partitioned, ordered, repeated or interrupted, every result is the same. */
class SameAnswersTest {

    /** Two collectors, of which the second times out and returns, over a fabric with a fault of each kind. */
    private static List<Telemetry> eventful(Random random) {
        ToyFabric fabric = new ToyFabric(4, 3, 1 + random.nextInt(2), random.nextLong())
                .with(Trouble.DOWN, "l0|f0", 43, 75)
                .with(Trouble.DOWN, "l0|f0", 120, 123)
                .with(Trouble.DECAY, "l1|f1", 80, ToyFabric.NEVER, 1.08)
                .with(Trouble.ISOLATED, "l1|f1", 190, ToyFabric.NEVER)
                .with(Trouble.LOSS, "l2|f0", 70, ToyFabric.NEVER, 0.02)
                .with(Trouble.DEAD, "e2", 131, 170)
                .with(Trouble.CLEARED, "l2", 30, 31)
                .with(Trouble.SILENT, "l3", 60, 120);
        fabric.collectors.put("l3", "second");
        fabric.lostSamples = 0.02;
        fabric.refresh = random.nextInt(3) == 0 ? 14 : 0;
        if (random.nextInt(3) == 0) {
            fabric.withoutStatus();
        }
        List<Telemetry> records = new ArrayList<>();
        for (Telemetry record : fabric.run(235)) {
            double time = ToyFabric.seconds(record.arrivalNs());
            if (!(record instanceof Tick tick) || !tick.collector().equals("second") || time <= 60 || time >= 110) {
                records.add(record);
            } else if (time == 80) {
                records.add(new Tick("second", ToyFabric.nanos(70), tick.windowNs(), Tick.Type.TIMEOUT));
            }
        }
        return records;
    }

    private static List<Results> sorted(List<Results> results) {
        return results.stream()
                .sorted(Comparator.comparingLong(Results::getWindowEndNs).thenComparing(Results::getDevice))
                .toList();
    }

    private static void assertSame(List<Results> actual, List<Telemetry> records) {
        List<Results> expected = sorted(ToyFabric.results(records, 1));
        assertThat(expected).anyMatch(results -> results.getIncidentsCount() > 0);
        List<Results> got = sorted(actual);
        assertThat(got).hasSameSizeAs(expected);
        for (int i = 0; i < got.size(); i++) {
            assertThat(got.get(i)).isEqualTo(expected.get(i));
        }
    }

    @Property(tries = 4, seed = "1", shrinking = ShrinkingMode.OFF)
    void onOnePartitionAndOnSeven(@ForAll long seed) {
        List<Telemetry> records = eventful(new Random(seed));

        assertSame(ToyFabric.results(records, 7), records);
    }

    @Property(tries = 4, seed = "2", shrinking = ShrinkingMode.OFF)
    void withFramesRepeatedAtOnceOrWindowsLater(@ForAll long seed) {
        Random random = new Random(seed);
        List<Telemetry> records = eventful(random);
        List<Telemetry> repeated = new ArrayList<>();
        for (int i = 0; i < records.size(); i++) {
            repeated.add(records.get(i));
            Telemetry earlier = records.get(Math.max(0, i - random.nextInt(40)));
            if (i < records.size() - 2 && (earlier instanceof Frame || earlier.equals(records.get(i)))) {
                repeated.add(earlier);
            }
        }

        assertSame(ToyFabric.results(repeated, 1), records);
    }

    @Property(tries = 4, seed = "3", shrinking = ShrinkingMode.OFF)
    void withFramesInAnyOrderUpToTheirCollectorsNextTick(@ForAll long seed) {
        Random random = new Random(seed);
        List<Telemetry> records = eventful(random);
        List<Telemetry> shuffled = new ArrayList<>(records);
        for (int from = 0, to = 0; to < shuffled.size(); to++) {
            if (shuffled.get(to) instanceof Tick) {
                Collections.shuffle(shuffled.subList(from, to), random);
                from = to + 1;
            }
        }

        assertSame(ToyFabric.results(shuffled, 3), records);
    }

    @Property(tries = 6, seed = "4", shrinking = ShrinkingMode.OFF)
    void withStagesThatRunAtTheirOwnPaceAndRestartAfterAnyRecord(@ForAll long seed) {
        Random random = new Random(seed);
        List<Telemetry> records = eventful(random);
        Cluster cluster = new Cluster(3);
        records.forEach(cluster::publish);
        cluster.drain(random);

        assertThat(cluster.finished).isTrue();
        assertSame(cluster.results, records);
    }

    @Property(tries = 3, seed = "5", shrinking = ShrinkingMode.OFF)
    void withEveryRecordBetweenStagesDeliveredTwice(@ForAll long seed) {
        Random random = new Random(seed);
        List<Telemetry> records = eventful(random);
        Cluster cluster = new Cluster(3);
        cluster.copies = 2;
        records.forEach(cluster::publish);

        cluster.drain(random);

        assertSame(cluster.results, records);
    }

    @Example
    void aDamagedRecordIsRefusedAndLeavesNoTrace() {
        MapStore store = new MapStore();
        Stage stage = Stage.fabric(ToyFabric.SCOPE, FabricSettings.DEFAULT, 1, store);

        assertThatThrownBy(() -> stage.accept(new byte[] {2, 0, (byte) 0x80}, new Cluster(1).output(2, 0)))
                .isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> stage.accept(new byte[] {18}, new Cluster(1).output(2, 0)))
                .hasMessageContaining("version 9");
        assertThat(store.values).isEmpty();
    }

    /** The stages joined by queues, one for each pair of sender and receiver. */
    private static final class Cluster {
        private record Route(int stage, int partition, int sender) {}

        final List<Results> results = new ArrayList<>();
        boolean finished;
        int copies = 1;
        private final int partitions;
        private final Map<Route, Queue<byte[]>> queues = new TreeMap<>(Comparator.comparing(Route::toString));
        private final Map<Route, MapStore> stores = new HashMap<>();
        private final Map<Route, Stage> stages = new HashMap<>();

        Cluster(int partitions) {
            this.partitions = partitions;
        }

        void publish(Telemetry record) {
            for (int partition = 0; partition < partitions; partition++) {
                if (!(record instanceof Frame frame) || Stage.partitionOf(frame.device(), partitions) == partition) {
                    send(new Route(0, partition, 0), TelemetryCodec.encode(ToyFabric.SCOPE, record));
                }
            }
        }

        void drain(Random random) {
            while (!queues.isEmpty()) {
                Route route = List.copyOf(queues.keySet()).get(random.nextInt(queues.size()));
                byte[] record = queues.get(route).remove();
                queues.values().removeIf(Queue::isEmpty);
                Route task = new Route(route.stage(), route.partition(), 0);
                if (random.nextInt(4) == 0) {
                    stages.remove(task);
                }
                stages.computeIfAbsent(task, this::start).accept(record, output(route.stage(), route.partition()));
            }
        }

        private Stage start(Route task) {
            MapStore store = stores.computeIfAbsent(task, key -> new MapStore());
            return switch (task.stage()) {
                case 0 -> Stage.devices(FabricSettings.DEFAULT, task.partition(), partitions, store);
                case 1 -> Stage.receivers(ToyFabric.SCOPE, FabricSettings.DEFAULT, task.partition(), partitions, store);
                default -> Stage.fabric(ToyFabric.SCOPE, FabricSettings.DEFAULT, partitions, store);
            };
        }

        private void send(Route route, byte[] record) {
            queues.computeIfAbsent(route, key -> new ArrayDeque<>()).add(record);
        }

        Stage.Output output(int stage, int sender) {
            return new Stage.Output() {
                @Override
                public void send(int partition, byte[] record) {
                    for (int copy = 0; copy < copies; copy++) {
                        Cluster.this.send(new Route(stage + 1, partition, sender), record);
                    }
                }

                @Override
                public void results(Results window) {
                    assertThat(finished).isFalse();
                    results.add(window);
                }

                @Override
                public void finished() {
                    finished |= stage == 2;
                }
            };
        }
    }
}
