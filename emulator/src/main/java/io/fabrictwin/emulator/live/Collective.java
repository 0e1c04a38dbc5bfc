package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Background;
import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.topology.Topology;
import java.util.List;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The traffic of one step of a job, which is the same every time the step runs.
 *
 * @param openLoopNs for background traffic, which waits for nobody, the time that its bytes are spread over; otherwise 0
 */
record Collective(List<LeafDemand> demands, int rounds, int trafficClass, double openLoopNs) {
    private static final double BACKGROUND_NS = 1e9;

    static Collective of(Topology topology, Job job, Step step, RandomGenerator random) {
        Exchange exchange = new Exchange(topology, job, step, random);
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
        return new Collective(demands, exchange.rounds(), job.trafficClass(), 0);
    }

    static Collective of(Topology topology, Background background) {
        List<LeafDemand> demands = IntStream.range(0, topology.leaves())
                .filter(leaf -> topology.portCount(leaf) > 0)
                .mapToObj(leaf -> LeafDemand.even(topology, leaf, background.load() * BACKGROUND_NS))
                .toList();
        return new Collective(demands, 1, background.trafficClass(), BACKGROUND_NS);
    }

    boolean isOpenLoop() {
        return openLoopNs > 0;
    }
}
