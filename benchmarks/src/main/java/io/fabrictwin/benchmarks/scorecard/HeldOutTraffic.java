package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The families that the twin is never tuned on. */
final class HeldOutTraffic {
    private HeldOutTraffic() {}

    static void add(Family family, Sketch sketch) {
        switch (family) {
            case LONG_BURSTS -> longBursts(sketch);
            case NOISY_NEIGHBOURS -> noisyNeighbours(sketch);
            case UNEVEN_SHORTAGE -> unevenShortage(sketch);
            case TWO_TENANTS -> twoTenants(sketch);
            case SLOW_HOSTS -> slowHosts(sketch);
            case CHECKPOINT -> checkpoint(sketch);
            case JOB_CHANGE -> jobChange(sketch);
            default -> throw new IllegalArgumentException(family + " is not held out");
        }
    }

    private static void longBursts(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.ALL_REDUCE, Workload.ALL_TO_ALL, Workload.INCAST);
        sketch.quicken(workload == Workload.INCAST ? sketch.ports() / 4.0 : 1);
        Sketch.Rhythm rhythm = sketch.rhythm(sketch.between(3, 8));
        sketch.job(sketch.step(workload, sketch.ports(), rhythm) + ", jitter: " + rhythm.burstNs() / 10 + "ns");
    }

    private static void noisyNeighbours(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.ALL_REDUCE, Workload.ALL_TO_ALL, Workload.INCAST);
        sketch.job(sketch.step(workload, sketch.ports(), sketch.rhythm()));
        sketch.background(sketch.between(0.02, 0.15), Math.round(sketch.packetBytes * sketch.logBetween(1, 32)));
    }

    private static void unevenShortage(Sketch sketch) {
        OpenTraffic.hotExperts(sketch);
        sketch.fault("kind: device-down, part: ncf-0");
        sketch.fault("kind: device-down, part: ncf-1");
    }

    private static void twoTenants(Sketch sketch) {
        int ranks = sketch.ports() / 2;
        for (int tenant = 0; tenant < 2; tenant++) {
            Workload workload = sketch.oneOf(Workload.ALL_GATHER, Workload.ALL_TO_ALL, Workload.ALL_TO_ALL);
            Sketch.Rhythm rhythm = sketch.rhythm();
            sketch.job(sketch.step(workload, ranks, rhythm) + ", ranks: " + ranks + ", placement: random, size-spread: "
                    + sketch.between(0, 0.3) + ", jitter: " + rhythm.burstNs() / 10 + "ns");
        }
    }

    private static void slowHosts(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.ALL_REDUCE, Workload.ALL_GATHER, Workload.ALL_TO_ALL);
        sketch.job(sketch.step(workload, sketch.ports(), sketch.rhythm()) + ", placement: random");
        for (String port : List.of("ncp-0|eth-1", "ncp-2|eth-0", "ncp-3|eth-2")) {
            sketch.fault("kind: slow-receiver, part: " + port + ", rate: " + sketch.between(0.2, 0.9));
        }
    }

    /** Most ports train, and the others write shards of uneven size to one of their own, less often. */
    private static void checkpoint(Sketch sketch) {
        int writers = sketch.ports() / 4;
        int ranks = sketch.ports() - writers;
        sketch.job(
                sketch.step(Workload.ALL_REDUCE, ranks, sketch.rhythm()) + ", ranks: " + ranks + ", placement: random");
        Sketch.Rhythm rhythm = sketch.rhythm(sketch.between(1, 3));
        sketch.job(sketch.step(Workload.INCAST, writers, rhythm) + ", ranks: " + writers
                + ", placement: random, size-spread: " + sketch.between(0, 0.5) + ", jitter: " + rhythm.burstNs() / 4
                + "ns");
    }

    /** One job ends part of the way through the run, and another kind takes over the fabric. */
    private static void jobChange(Sketch sketch) {
        List<Workload> workloads = new ArrayList<>(List.of(Workload.ALL_REDUCE, Workload.ALL_TO_ALL, Workload.INCAST));
        Collections.shuffle(workloads, sketch.random);
        long changeNs = Math.round(sketch.durationNs * sketch.between(0.3, 0.6));
        int ranks = sketch.ports() / 2;
        String placed = ", ranks: " + ranks + ", placement: random";
        Sketch.Rhythm first = sketch.rhythm();
        sketch.job(sketch.step(workloads.get(0), ranks, first) + placed + ", iterations: "
                + changeNs / (first.burstNs() + first.gapNs()));
        sketch.job(sketch.step(workloads.get(1), ranks, sketch.rhythm()) + placed + ", start: " + changeNs + "ns");
    }
}
