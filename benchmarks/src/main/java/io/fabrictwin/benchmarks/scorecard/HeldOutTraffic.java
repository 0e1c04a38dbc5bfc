package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.Workload;

/** The families that the twin is never tuned on. */
final class HeldOutTraffic {
    private HeldOutTraffic() {}

    static void add(Family family, Sketch sketch) {
        switch (family) {
            case HEAVY_TAILS -> heavyTails(sketch);
            case SLOW_RECEIVER -> slowReceiver(sketch);
            case LONG_BURSTS -> longBursts(sketch);
            case NOISY_NEIGHBOURS -> noisyNeighbours(sketch);
            case UNEVEN_SHORTAGE -> unevenShortage(sketch);
            case TWO_TENANTS -> twoTenants(sketch);
            default -> throw new IllegalArgumentException(family + " is not held out");
        }
    }

    private static void heavyTails(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.INCAST, Workload.INCAST, Workload.ALL_TO_ALL);
        sketch.quicken(workload == Workload.INCAST ? sketch.ports() / 2.0 : 1);
        sketch.job(
                sketch.step(workload, sketch.ports(), sketch.rhythm()) + ", size-spread: " + sketch.between(0.4, 1.2));
    }

    private static void slowReceiver(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.PERMUTATION, Workload.ALL_TO_ALL);
        sketch.job(sketch.step(workload, sketch.ports(), sketch.rhythm()));
        sketch.fault("kind: slow-receiver, part: ncp-1|eth-0, rate: " + sketch.between(0.3, 0.8));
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
}
