package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.Workload;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The families that the twin may be tuned on. */
final class OpenTraffic {
    private OpenTraffic() {}

    static void add(Family family, Sketch sketch) {
        switch (family) {
            case RING -> ring(sketch);
            case ALL_TO_ALL -> allToAll(sketch);
            case INCAST -> incasts(sketch, 0);
            case STAGGERED -> incasts(sketch, sketch.logBetween(0.2, 2));
            case SHORTAGE -> shortage(sketch);
            case TRAINING -> training(sketch);
            case HOT_EXPERTS -> hotExperts(sketch);
            case SEVERAL_JOBS -> severalJobs(sketch);
            case POISSON ->
                sketch.background(sketch.between(0.2, 0.6), Math.round(sketch.packetBytes * sketch.logBetween(1, 64)));
            case MOVING_INCAST -> movingIncast(sketch);
            case HEAVY_TAILS -> heavyTails(sketch);
            case SLOW_RECEIVER -> slowReceiver(sketch);
            default -> throw new IllegalArgumentException(family + " is held out");
        }
    }

    /** For the forecast: an iteration lasts several samples, so that the next differs from the last. */
    static void periodic(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.ALL_REDUCE, Workload.ALL_TO_ALL, Workload.INCAST);
        Sketch.Rhythm rhythm = sketch.rhythm(sketch.between(2.5, 9));
        sketch.job(sketch.step(workload, sketch.ports(), rhythm) + ", jitter: " + rhythm.gapNs() / 100 + "ns");
        sketch.background(0.02, sketch.packetBytes);
    }

    private static void ring(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.ALL_REDUCE, Workload.ALL_GATHER, Workload.PERMUTATION);
        sketch.job(sketch.step(workload, sketch.ports(), sketch.rhythm()) + ", placement: "
                + sketch.oneOf("spread", "spread", "rail", "random"));
    }

    private static void allToAll(Sketch sketch) {
        Sketch.Rhythm rhythm = sketch.rhythm();
        sketch.job(sketch.step(Workload.ALL_TO_ALL, sketch.ports(), rhythm) + ", order: "
                + sketch.oneOf("interleaved", "rotating") + ", jitter: "
                + Math.round(rhythm.burstNs() * sketch.between(0, 0.2)) + "ns");
    }

    /** Groups of ports that each send to one of their own, starting within {@code stagger} bursts of each other. */
    private static void incasts(Sketch sketch, double stagger) {
        int groups = sketch.oneOf(1, 2, 4);
        int ranks = sketch.ports() / groups;
        sketch.quicken(ranks / 2.0);
        Sketch.Rhythm rhythm = sketch.rhythm();
        for (int group = 0; group < groups; group++) {
            sketch.job(sketch.step(Workload.INCAST, ranks, rhythm) + ", ranks: " + ranks
                    + ", placement: random, jitter: " + Math.round(rhythm.burstNs() * stagger) + "ns");
        }
    }

    private static void shortage(Sketch sketch) {
        Workload workload = sketch.oneOf(Workload.PERMUTATION, Workload.ALL_REDUCE, Workload.ALL_TO_ALL);
        sketch.job(sketch.step(workload, sketch.ports(), sketch.rhythm()));
        sketch.fault("kind: device-down, part: ncf-0");
        sketch.fault(sketch.oneOf("kind: device-down, part: ncf-1", "kind: link-down, part: ncp-1|fab-2"));
    }

    private static void training(Sketch sketch) {
        Sketch.Rhythm whole = sketch.rhythm();
        Sketch.Rhythm third = new Sketch.Rhythm(whole.burstNs() / 3, whole.gapNs() / 3);
        String steps = Stream.of(Workload.ALL_GATHER, Workload.ALL_TO_ALL, Workload.REDUCE_SCATTER)
                .map(workload -> "{" + sketch.step(workload, sketch.ports(), third) + "}")
                .collect(Collectors.joining(", "));
        sketch.job("steps: [" + steps + "], placement: " + sketch.oneOf("spread", "rail", "random") + ", jitter: "
                + Math.round(third.burstNs() * sketch.between(0.05, 0.5)) + "ns");
    }

    static void hotExperts(Sketch sketch) {
        Sketch.Rhythm rhythm = sketch.rhythm();
        sketch.job(sketch.step(Workload.ALL_TO_ALL, sketch.ports(), rhythm) + ", placement: random, hot-experts: "
                + sketch.oneOf(1, 2, 4) + ", hot-factor: " + sketch.between(1.5, 5) + ", jitter: "
                + rhythm.burstNs() / 20 + "ns");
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

    private static void movingIncast(Sketch sketch) {
        Sketch.Rhythm rhythm = sketch.rhythm();
        sketch.job(sketch.step(Workload.ALL_TO_ALL, sketch.ports(), rhythm)
                + ", order: ascending, stragglers: {chance: 0.1, delay: " + rhythm.burstNs() / 4 + "ns}");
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
}
