package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.results.LatencyBuckets;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A small fabric that moves bytes in steps of two microseconds, and knows the true latency of each. Eight leaves of four
 * 100G ports have two links to each of four elements, and are sampled every 100 ms, each at a moment of its own.
 */
public final class SteppedFabric {
    public static final int LEAVES = 8;
    public static final int PORTS = 32;
    public static final long BASE_NS = 3600;

    private static final int PER_LEAF = PORTS / LEAVES;
    private static final int LINKS = 8;
    private static final long PORT_BPS = 100_000_000_000L;
    private static final long LINK_BPS = 57_250_000_000L;
    private static final int STEP_NS = 2000;
    private static final double PORT_BYTES = PORT_BPS / 8e9 * STEP_NS;
    private static final long WINDOW_NS = 100_000_000;
    private static final long START_NS = 1_800_000_000_000_000_000L;

    public long thresholdBytes = 8_000_000;
    public int windows = 9;
    public double backgroundLoad;

    /** Is told each window before it begins, and may change the hosts and links. */
    public IntConsumer script = window -> {};

    /** The share of its speed at which each port's host accepts bytes. At 0 it stalls, and sends no pause. */
    public final double[] accepted = new double[PORTS];

    /** How many of each leaf's links are down, from the first. */
    public final int[] linksDown = new int[LEAVES];

    private final Random random;
    private final List<Run> runs = new ArrayList<>();
    private final List<ArrayDeque<Chunk>> hosts = new ArrayList<>();
    private final Voq[][] voqs = new Voq[PORTS][LEAVES];
    private final double[] held = new double[PORTS];
    private final double[] mostHeld = new double[PORTS];
    private final double[] pausingNs = new double[PORTS];
    private final double[] pausedNs = new double[PORTS];
    private final double[] inBytes = new double[PORTS];
    private final double[] outBytes = new double[PORTS];
    private final double[] queued = new double[PORTS];
    private final double[] sincePause = new double[PORTS];
    private final long[] pausesOut = new long[PORTS];
    private final long[] pausesIn = new long[PORTS];
    private final double[] upBytes = new double[LEAVES];
    private final double[] downBytes = new double[LEAVES];
    private final double[] latencies = new double[LatencyBuckets.COUNT];
    private final List<Frame> frames = new ArrayList<>();
    private long nowNs;

    private static final class Chunk {
        final int from;
        final int to;
        final long atNs;
        final @Nullable Run run;
        double bytes;

        Chunk(int from, int to, long atNs, @Nullable Run run, double bytes) {
            this.from = from;
            this.to = to;
            this.atNs = atNs;
            this.run = run;
            this.bytes = bytes;
        }
    }

    private static final class Voq {
        final ArrayDeque<Chunk> chunks = new ArrayDeque<>();
        double depth;
        double peak;
        double sent;
        double grant;
    }

    private static final class Run {
        final Traffic traffic;
        long nextNs;
        long beganNs;
        double left;
        double busyNs;
        double bytes;
        double iterationBytes;

        Run(Traffic traffic, long firstNs) {
            this.traffic = traffic;
            nextNs = firstNs;
        }
    }

    public SteppedFabric(long seed, Traffic... jobs) {
        random = new Random(seed);
        Arrays.fill(accepted, 1);
        for (Traffic job : jobs) {
            runs.add(new Run(job, (long) (1000 * job.computeUs() * random.nextDouble())));
        }
        for (int port = 0; port < PORTS; port++) {
            hosts.add(new ArrayDeque<>());
            Arrays.setAll(voqs[port], leaf -> new Voq());
        }
    }

    public SteppedFabric run() {

        long[] phasesNs =
                random.longs(LEAVES, WINDOW_NS / 20, WINDOW_NS * 19 / 20).toArray();
        for (int window = 0; window < windows; window++) {
            script.accept(window);
            TreeMap<Long, Integer> samples = new TreeMap<>();
            for (int leaf = 0; leaf < LEAVES; leaf++) {
                samples.put(window * WINDOW_NS + phasesNs[leaf] + random.nextInt(2_000_000), leaf);
            }
            samples.forEach((atNs, leaf) -> {
                while (nowNs < atNs) {
                    step();
                }
                frames.add(sample(leaf));
            });
        }
        return this;
    }

    public FabricSettings settings() {
        return new FabricSettings(Transport.SCHEDULED, BASE_NS, thresholdBytes, List.of());
    }

    public double latencyNs(double quantile) {
        return LatencyMix.quantile(latencies, quantile);
    }

    /** The time that a job's collectives took, for each byte. */
    public double collectiveNsPerByte(int job) {
        return runs.get(job).busyNs / runs.get(job).bytes;
    }

    /** The frames and their ticks, with only the metrics that the filter keeps, and no ingress watermark or pause time. */
    public List<Telemetry> telemetry(BiPredicate<Kind, Metric> kept) {
        Set<Metric> ofBoxes = Set.of(Metric.INGRESS_PEAK_BYTES, Metric.PFC_IN_NS, Metric.PFC_OUT_NS);
        return withTicks(frame -> only(frame, (kind, metric) -> kept.test(kind, metric) && !ofBoxes.contains(metric)));
    }

    /** The frames and their ticks, as a kind of box gives them. */
    public List<Telemetry> telemetry(Exports box) {
        return withTicks(box.reader());
    }

    private List<Telemetry> withTicks(UnaryOperator<Frame> change) {
        List<Telemetry> records = new ArrayList<>(List.of(Tick.regular("test", START_NS, WINDOW_NS)));
        for (int i = 0; i < frames.size(); i++) {
            records.add(change.apply(frames.get(i)));
            if (i % LEAVES == LEAVES - 1) {
                records.add(Tick.regular("test", START_NS + (i / LEAVES + 1) * WINDOW_NS, WINDOW_NS));
            }
        }
        records.add(new Tick("test", START_NS + windows * WINDOW_NS, WINDOW_NS, Tick.Type.END));
        return records;
    }

    private void step() {
        runs.forEach(this::begin);
        if (backgroundLoad > 0 && random.nextDouble() < backgroundLoad * PORTS * PORT_BYTES / 256_000) {
            int from = random.nextInt(PORTS);
            hosts.get(from)
                    .addFirst(new Chunk(from, (from + 1 + random.nextInt(PORTS - 1)) % PORTS, nowNs, null, 256_000));
        }
        if (backgroundLoad > 0 || runs.stream().anyMatch(run -> run.left > 0)) {
            drain();
            for (int port = 0; port < PORTS; port++) {
                send(port);
            }
        }
        nowNs += STEP_NS;
    }

    private void begin(Run run) {
        if (run.left > 0 || nowNs < run.nextNs) {
            return;
        }
        double scale = Math.exp(run.traffic.burstSpread() * random.nextGaussian());
        run.beganNs = Long.MAX_VALUE;
        for (int port : run.traffic.ports()) {
            long atNs = nowNs + (long) (1000 * run.traffic.staggerUs() * random.nextDouble());
            for (Traffic.Message message : run.traffic.plan().of(port, random)) {
                double bytes = scale * message.bytes() * Math.exp(run.traffic.sizeSpread() * random.nextGaussian());
                hosts.get(port).add(new Chunk(port, message.to(), atNs, run, bytes));
                run.left += bytes;
                run.beganNs = Math.min(run.beganNs, atNs);
            }
        }
        run.iterationBytes = run.left;
    }

    private void send(int port) {
        ArrayDeque<Chunk> host = hosts.get(port);
        double room = Math.min(PORT_BYTES, thresholdBytes - held[port]);
        boolean paused = room < PORT_BYTES && !host.isEmpty();
        // A pause ends once a part of the threshold has drained, and is renewed where nothing drains.
        sincePause[port] += !paused ? 0 : room > 1 ? room : PORT_BYTES;
        if (paused && sincePause[port] > thresholdBytes / 8.0) {
            sincePause[port] = 0;
            pausesOut[port]++;
        }
        pausingNs[port] += paused ? STEP_NS * (1 - room / PORT_BYTES) : 0;
        while (room > 1 && !host.isEmpty() && host.element().atNs <= nowNs) {
            Chunk message = host.element();
            double bytes = Math.min(room, message.bytes);
            Voq voq = voqs[message.to][port / PER_LEAF];
            voq.chunks.add(new Chunk(port, message.to, nowNs, message.run, bytes));
            voq.depth += bytes;
            voq.peak = Math.max(voq.peak, voq.depth);
            queued[message.to] += bytes;
            held[port] += bytes;
            mostHeld[port] = Math.max(mostHeld[port], held[port]);
            inBytes[port] += bytes;
            room -= bytes;
            message.bytes -= bytes;
            if (message.bytes <= 0) {
                host.remove();
            }
        }
    }

    /** Each port splits its credits evenly, and a leaf that is short of links cuts all its grants alike. */
    private void drain() {
        double[] up = new double[LEAVES];
        double[] down = new double[LEAVES];
        for (int port = 0; port < PORTS; port++) {
            if (queued[port] > 0.01) {
                grant(port);
                for (int leaf = 0; leaf < LEAVES; leaf++) {
                    up[leaf] += leaf == port / PER_LEAF ? 0 : voqs[port][leaf].grant;
                    down[port / PER_LEAF] += leaf == port / PER_LEAF ? 0 : voqs[port][leaf].grant;
                }
            }
        }
        for (int port = 0; port < PORTS; port++) {
            int own = port / PER_LEAF;
            for (int leaf = 0; leaf < LEAVES && queued[port] > 0.01; leaf++) {
                if (voqs[port][leaf].grant > 0) {
                    double share = Math.min(1, Math.min(linkBytes(leaf) / up[leaf], linkBytes(own) / down[own]));
                    deliver(voqs[port][leaf], voqs[port][leaf].grant * (leaf == own ? 1 : share));
                }
            }
        }
    }

    private double linkBytes(int leaf) {
        return (LINKS - linksDown[leaf]) * (LINK_BPS / 8e9) * STEP_NS;
    }

    private void grant(int port) {
        pausesIn[port] += accepted[port] > 0 && accepted[port] < 1 ? 1 : 0;
        pausedNs[port] += accepted[port] > 0 ? STEP_NS * (1 - accepted[port]) : 0;
        double left = PORT_BYTES * accepted[port];
        int hungry = 0;
        for (Voq voq : voqs[port]) {
            voq.grant = 0;
            hungry += voq.depth > 0 ? 1 : 0;
        }
        while (left > 1 && hungry > 0) {
            double share = left / hungry;
            hungry = 0;
            for (Voq voq : voqs[port]) {
                double more = Math.max(0, Math.min(share, voq.depth - voq.grant));
                voq.grant += more;
                left -= more;
                hungry += voq.depth - voq.grant > 1e-6 ? 1 : 0;
            }
        }
    }

    private void deliver(Voq voq, double granted) {
        for (double left = granted; left > 1e-6 && !voq.chunks.isEmpty(); ) {
            Chunk chunk = voq.chunks.element();
            double bytes = chunk.bytes < left + 0.1 ? chunk.bytes : left;
            boolean local = chunk.from / PER_LEAF == chunk.to / PER_LEAF;
            latencies[LatencyBuckets.of(nowNs - chunk.atNs - STEP_NS + BASE_NS * (local ? 0.8 : 1))] += bytes;
            upBytes[chunk.from / PER_LEAF] += local ? 0 : bytes;
            downBytes[chunk.to / PER_LEAF] += local ? 0 : bytes;
            left -= bytes;
            chunk.bytes -= bytes;
            voq.sent += bytes;
            held[chunk.from] -= bytes;
            queued[chunk.to] -= bytes;
            outBytes[chunk.to] += bytes;
            if (chunk.bytes <= 0) {
                voq.chunks.remove();
            }
            voq.depth = voq.chunks.isEmpty() ? 0 : voq.depth - bytes;
            if (chunk.run != null && chunk.run.left > 0) {
                arrived(chunk.run, bytes);
            }
        }
    }

    private void arrived(Run run, double bytes) {
        run.left -= bytes;
        if (run.left < 10) {
            run.left = 0;
            run.busyNs += (double) (nowNs - run.beganNs);
            run.bytes += run.iterationBytes;
            run.nextNs = nowNs + (long) (1000 * run.traffic.computeUs() * (0.95 + 0.1 * random.nextDouble()));
        }
    }

    private Frame sample(int leaf) {
        long atNs = START_NS + nowNs;
        FrameBuilder frame = new FrameBuilder("ncp-" + leaf).put(Kind.DEVICE, "", atNs, Metric.ROLE, "leaf");
        for (int port = leaf * PER_LEAF; port < (leaf + 1) * PER_LEAF; port++) {
            String name = "eth-" + port % PER_LEAF;
            frame.put(Kind.PORT, name, atNs, Metric.UP, 1)
                    .put(Kind.PORT, name, atNs, Metric.SPEED_BPS, PORT_BPS)
                    .put(Kind.PORT, name, atNs, Metric.IN_BYTES, (long) inBytes[port])
                    .put(Kind.PORT, name, atNs, Metric.OUT_BYTES, (long) outBytes[port])
                    .put(Kind.PORT, name, atNs, Metric.PFC_IN_FRAMES, pausesIn[port])
                    .put(Kind.PORT, name, atNs, Metric.PFC_OUT_FRAMES, pausesOut[port])
                    .put(Kind.PORT, name, atNs, Metric.PFC_IN_NS, (long) pausedNs[port])
                    .put(Kind.PORT, name, atNs, Metric.PFC_OUT_NS, (long) pausingNs[port])
                    .put(Kind.PORT, name, atNs, Metric.INGRESS_PEAK_BYTES, (long) mostHeld[port]);
            mostHeld[port] = held[port];
        }
        for (int link = 0; link < LINKS; link++) {
            String name = "fab-" + link;
            double share = link < linksDown[leaf] ? 0 : 1.0 / (LINKS - linksDown[leaf]);
            frame.put(Kind.LINK, name, atNs, Metric.PEER, "ncf-" + link / 2 + "|fab-" + (2 * leaf + link % 2))
                    .put(Kind.LINK, name, atNs, Metric.UP, share > 0 ? 1 : 0)
                    .put(Kind.LINK, name, atNs, Metric.SPEED_BPS, LINK_BPS)
                    .put(Kind.LINK, name, atNs, Metric.IN_BYTES, (long) (share * downBytes[leaf]))
                    .put(Kind.LINK, name, atNs, Metric.OUT_BYTES, (long) (share * upBytes[leaf]));
        }
        for (int port = 0; port < PORTS; port++) {
            Voq voq = voqs[port][leaf];
            if (voq.sent > 0 || voq.peak > 0) {
                String name = "ncp-" + port / PER_LEAF + "|eth-" + port % PER_LEAF + "|3";
                frame.put(Kind.VOQ, name, atNs, Metric.OUT_BYTES, (long) voq.sent)
                        .put(Kind.VOQ, name, atNs, Metric.DEPTH_BYTES, (long) voq.depth)
                        .put(Kind.VOQ, name, atNs, Metric.PEAK_BYTES, (long) voq.peak);
                voq.peak = voq.depth;
            }
        }
        return frame.build("test", atNs);
    }

    private static Frame only(Frame frame, BiPredicate<Kind, Metric> kept) {
        FrameBuilder copy = new FrameBuilder(frame.device());
        for (Kind kind : Kind.values()) {
            Readings readings = frame.readings(kind);
            for (int row = 0; row < readings.rows(); row++) {
                for (Metric metric : Metric.of(kind)) {
                    if (readings.has(row, metric) && kept.test(kind, metric)) {
                        if (metric.type() == Metric.Type.TEXT) {
                            copy.put(
                                    kind, readings.name(row), readings.timeNs(row), metric, readings.text(row, metric));
                        } else {
                            copy.put(
                                    kind,
                                    readings.name(row),
                                    readings.timeNs(row),
                                    metric,
                                    readings.number(row, metric));
                        }
                    }
                }
            }
        }
        return copy.build(frame.collector(), frame.arrivalNs());
    }
}
