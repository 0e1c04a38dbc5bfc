package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Background;
import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The traffic of one step of a job, which is the same every time the step runs.
 *
 * @param openLoopNs for background traffic, which waits for nobody, the time that its bytes are spread over; otherwise 0
 * @param evenPart of an all-to-all with hot experts: what every rank is sent, before the hot ones get the rest
 */
record Collective(
        List<LeafDemand> demands,
        int rounds,
        int trafficClass,
        double openLoopNs,
        @Nullable Collective evenPart) {
    private static final double BACKGROUND_NS = 1e9;

    static Collective of(Topology topology, Job job, Step step, long seed) {
        if (step.order() == Step.Order.ASCENDING) {
            throw new BadInputException("the live engine cannot time an all-to-all in ascending order; use 'simulate'");
        }
        Exchange exchange = new Exchange(topology, job, step, new SplittableRandom(seed));
        List<LeafDemand> demands = IntStream.range(0, job.ranks())
                .filter(rank -> exchange.fanOut(rank) > 0)
                .boxed()
                .collect(Collectors.groupingBy(
                        rank -> topology.leafOf(job.ports().get(rank)), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(ranks -> ranks.stream().mapToInt(Integer::intValue).toArray())
                .map(ranks -> LeafDemand.of(topology, job.ports(), ranks, exchange))
                .toList();
        Collective evenPart = step.hotExperts() == 0 ? null : of(topology, job, evenPart(step, job.ranks()), seed);
        return new Collective(demands, exchange.rounds(), job.trafficClass(), 0, evenPart);
    }

    static Collective of(Topology topology, Background background) {
        List<LeafDemand> demands = IntStream.range(0, topology.leaves())
                .filter(leaf -> topology.portCount(leaf) > 0)
                .mapToObj(leaf -> LeafDemand.even(topology, leaf, background.load() * BACKGROUND_NS))
                .toList();
        return new Collective(demands, 1, background.trafficClass(), BACKGROUND_NS, null);
    }

    boolean isOpenLoop() {
        return openLoopNs > 0;
    }

    private static Step evenPart(Step step, int ranks) {
        int hot = Math.min(step.hotExperts(), ranks);
        double bytes = (double) step.sizeBytes() * ranks / (hot * step.hotFactor() + ranks - hot);
        return new Step(step.workload(), Math.max(1, (long) bytes), 0, 0, 1, step.sizeSpread(), step.order());
    }
}
