package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * The random fabric of one trial, to which a family adds its traffic. The fabric is slowed, with its delays stretched to
 * match, until the run costs about a million packets.
 */
final class Sketch {
    static final long PERIOD_NS = 100_000_000;
    /** Devices are usually sampled every 10 s, and read their watermarks once a minute. */
    static final int SAMPLES_PER_WATERMARK = 6;

    static final int LINKS_PER_PAIR = 2;

    private static final double PACKETS = 1.2e6;
    private static final double MEAN_DUTY = 0.35;
    private static final double REAL_PORT_BPS = 100e9;

    private static final List<Size> SIZES =
            List.of(new Size(1, 4, 4), new Size(1, 8, 4), new Size(1, 8, 8), new Size(2, 4, 4), new Size(1, 12, 3));

    final Random random;
    final int leaves;
    final int portsPerLeaf;
    final int elements;
    final int packetBytes;
    final long durationNs;

    private final Size size;
    private final StringBuilder jobs = new StringBuilder();
    private final StringBuilder faults = new StringBuilder();
    private String background = "{}";
    private double portBps;

    private record Size(int pods, int leaves, int portsPerLeaf) {}

    Sketch(Random random, int index, int windows) {
        this.random = random;
        size = SIZES.get(index % SIZES.size());
        leaves = size.pods() * size.leaves();
        portsPerLeaf = size.portsPerLeaf();
        elements = random.nextInt(4, 7);
        packetBytes = oneOf(2048, 4096, 4096, 4200, 8192);
        durationNs = windows * PERIOD_NS;
        portBps = PACKETS * packetBytes * 8e9 / (ports() * MEAN_DUTY * durationNs);
    }

    int ports() {
        return leaves * portsPerLeaf;
    }

    /** For traffic that keeps few ports busy, and so can afford faster ones. Call it first. */
    void quicken(double factor) {
        portBps *= factor;
    }

    /** What a port sends in that time. */
    long bytesIn(double ns) {
        return Math.max(1, Math.round(ns * portBps / 8e9));
    }

    double between(double least, double most) {
        return random.nextDouble(least, most);
    }

    double logBetween(double least, double most) {
        return Math.exp(between(Math.log(least), Math.log(most)));
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** One to three iterations in a sample, of which the network takes a part. */
    Rhythm rhythm() {
        return rhythm(logBetween(0.33, 1));
    }

    Rhythm rhythm(double windows) {
        double duty = between(0.15, 0.55);
        return new Rhythm(Math.round(windows * PERIOD_NS * duty), Math.round(windows * PERIOD_NS * (1 - duty)));
    }

    /** How long an iteration's traffic would take at the port's speed, and the gap after it. */
    record Rhythm(long burstNs, long gapNs) {}

    void job(String keys) {
        jobs.append("  - {").append(keys).append("}\n");
    }

    /** The keys of a step in which each rank's port is busy for about the rhythm's burst. */
    String step(Workload workload, int ranks, Rhythm rhythm) {
        long bytes = Math.max(1, Math.round(bytesIn((double) rhythm.burstNs()) / workload.busFactor(ranks)));
        return "workload: " + workload.label() + ", size: " + bytes + ", compute: " + rhythm.gapNs() + "ns";
    }

    void fault(String keys) {
        faults.append("  - {").append(keys).append("}\n");
    }

    void background(double load, long messageBytes) {
        background = "{load: " + load + ", size: " + messageBytes + "}";
    }

    String yaml() {
        double slowdown = REAL_PORT_BPS / portBps;
        double speedUp = between(1.05, 1.35);
        return String.format(
                Locale.ROOT,
                """
                seed: %d
                duration: %dns
                fabric: {pods: %d, leaves: %d, ports-per-leaf: %d, port-speed: %.0f,
                         elements: %d, links-per-pair: %d, spines-per-plane: %d, link-speed: %.0f}
                hardware: {packet-bytes: %d, credit-bytes: %d, cell-bytes: %d, packing: %b, link-buffer-bytes: %d,
                           leaf-delay: %.0fns, hop-delay: %.0fns, pause-threshold-bytes: %.0f}
                telemetry: {period: %dns, tier: watermarks, synchronised: %b, jitter: %dms, clock-skew: %dms,
                            refresh: %dms, loss: %.3f}
                background: %s
                jobs:
                %sfaults:
                %s""",
                random.nextInt(1 << 30),
                durationNs,
                size.pods(),
                size.leaves(),
                portsPerLeaf,
                portBps,
                elements,
                LINKS_PER_PAIR,
                size.pods() > 1 ? 2 : 0,
                speedUp * portsPerLeaf * portBps / (LINKS_PER_PAIR * elements),
                packetBytes,
                oneOf(packetBytes / 2, packetBytes, packetBytes, 2 * packetBytes),
                oneOf(128, 256, 256),
                random.nextBoolean(),
                oneOf(64_000, 256_000),
                between(300, 900) * slowdown,
                between(150, 600) * slowdown,
                logBetween(48, 512) * packetBytes,
                PERIOD_NS,
                random.nextInt(4) == 0,
                random.nextInt(6),
                oneOf(0, 2, 20, 400),
                oneOf(0, 0, 0, 0, 0, 250),
                between(0, 0.03),
                background,
                jobs,
                faults);
    }
}
