package io.fabrictwin.twin;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.ToyFabric.Trouble;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** However the same telemetry is ordered or repeated, every result is the same. */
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
        List<Results> expected = sorted(ToyFabric.results(records));
        assertThat(expected).anyMatch(results -> results.getIncidentsCount() > 0);
        List<Results> got = sorted(actual);
        assertThat(got).hasSameSizeAs(expected);
        for (int i = 0; i < got.size(); i++) {
            assertThat(got.get(i)).isEqualTo(expected.get(i));
        }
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

        assertSame(ToyFabric.results(repeated), records);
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

        assertSame(ToyFabric.results(shuffled), records);
    }
}
