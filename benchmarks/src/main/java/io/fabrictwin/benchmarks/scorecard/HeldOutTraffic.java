package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.Workload;
import java.util.List;

/** The families that the twin is never tuned on. */
final class HeldOutTraffic {
    private HeldOutTraffic() {}

    static void add(Family family, Sketch sketch) {
        switch (family) {
            case HOT_EXPERTS -> hotExperts(sketch);
            case HEAVY_TAILS -> heavyTails(sketch);
            case SEVERAL_JOBS -> severalJobs(sketch);
            case SLOW_RECEIVER -> slowReceiver(sketch);
            case POISSON ->
                sketch.background(sketch.between(0.2, 0.6), Math.round(sketch.packetBytes * sketch.logBetween(1, 64)));
            case MOVING_INCAST -> movingIncast(sketch);
            case LONG_BURSTS -> longBursts(sketch);
            default -> throw new IllegalArgumentException(family + " is not held out");
        }
    }

    private static void hotExperts(Sketch sketch) {
        Sketch.Rhythm rhythm = sketch.rhythm();
        sketch.job(sketch.step(Workload.ALL_TO_ALL, sketch.ports(), rhythm) + ", placement: random, hot-experts: "
                + sketch.oneOf(1, 2, 4) + ", hot-factor: " + sketch.between(1.5, 5) + ", jitter: "
                + rhythm.burstNs() / 20 + "ns");
    }

    private static void heavyTails(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.INCAST, Workload.INCAST, Workload.ALL_TO_ALL);
        sketch.quicken(workload == Workload.INCAST ? sketch.ports() / 2.0 : 1);
        sketch.job(
                sketch.step(workload, sketch.ports(), sketch.rhythm()) + ", size-spread: " + sketch.between(0.4, 1.2));
    }

    private static void severalJobs(Sketch sketch) {
        int ranks = sketch.ports() / 3;
        for (Workload workload : List.of(Workload.ALL_REDUCE, Workload.ALL_TO_ALL, Workload.INCAST)) {
            Sketch.Rhythm rhythm = sketch.rhythm();
            sketch.job(sketch.step(workload, ranks, rhythm) + ", ranks: " + ranks + ", placement: random, start: "
                    + sketch.random.nextInt(100) + "ms, stragglers: {chance: 0.05, delay: " + rhythm.burstNs() / 2
                    + "ns}");
        }
    }

    private static void slowReceiver(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.PERMUTATION, Workload.ALL_TO_ALL);
        sketch.job(sketch.step(workload, sketch.ports(), sketch.rhythm()));
        sketch.fault("kind: slow-receiver, part: ncp-1|eth-0, rate: " + sketch.between(0.3, 0.8));
    }

    private static void movingIncast(Sketch sketch) {
        Sketch.Rhythm rhythm = sketch.rhythm();
        sketch.job(sketch.step(Workload.ALL_TO_ALL, sketch.ports(), rhythm)
                + ", order: ascending, stragglers: {chance: 0.1, delay: " + rhythm.burstNs() / 4 + "ns}");
    }

    private static void longBursts(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.ALL_REDUCE, Workload.ALL_TO_ALL, Workload.INCAST);
        sketch.quicken(workload == Workload.INCAST ? sketch.ports() / 4.0 : 1);
        Sketch.Rhythm rhythm = sketch.rhythm(sketch.between(3, 8));
        sketch.job(sketch.step(workload, sketch.ports(), rhythm) + ", jitter: " + rhythm.burstNs() / 10 + "ns");
    }
}
