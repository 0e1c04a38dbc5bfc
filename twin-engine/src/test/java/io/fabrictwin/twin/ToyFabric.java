package io.fabrictwin.twin;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * The counters of a small one-stage fabric whose leaves send in a ring, with scripted faults and imperfect telemetry.
 * Times are in seconds from the start. Leaves are l0..., elements e0..., links f0... in their peers' order.
 */
final class ToyFabric {
    static final long START_NS = 1_800_000_000_000_000_000L;
    static final Scope SCOPE = new Scope("toy", "test");
    static final double NEVER = Double.POSITIVE_INFINITY;
    private static final double LEAF_BPS = 400e9;
    private static final int STEPS = 20;

    enum Trouble {
        DOWN,
        ISOLATED,
        /** Corrected errors grow by the amount each second. */
        DECAY,
        /** The amount is the share of cells lost. */
        LOSS,
        /** Down, and the named end says that it is shut. */
        SHUT,
        /** The amount is the packets that a port drops each second. */
        DROPS,
        /** The amount is how many times more errors it corrects. */
        NOISE,
        DEAD,
        SILENT,
        CLEARED
    }

    private record Fault(Trouble trouble, String part, double from, double to, double amount) {}

    double period = 10;
    double jitter = 0.03;
    /** Counters are copied to where they are read this often; 0 where they are always current. */
    double refresh;

    /** Whether links' status is copied only at every third refresh, as SONiC's is. */
    boolean statusLags;

    /** Whether only the end that is named reports an isolation. */
    boolean isolatesOneEnd;

    double lostSamples;
    double speedUp = 1.6;
    /** A leaf's share of line rate, by its number and the time. */
    DoubleBinaryOperator load = (leaf, time) -> 0.3 + 0.15 * Math.sin(time / 3.7 + leaf / 20);

    /** A link that is up names its peer all the same. */
    final Set<Metric> withheld = EnumSet.noneOf(Metric.class);

    final Set<String> unmonitored = new HashSet<>();
    final Map<String, Double> periods = new HashMap<>();
    final Map<String, Double> skews = new HashMap<>();
    final Map<String, String> collectors = new HashMap<>();

    private final Random random;
    private final List<Box> boxes = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();
    private final int leaves;
    private final int parallel;

    private static final class Box {
        String name;
        final List<Plug> links = new ArrayList<>();
        final List<Plug> ports = new ArrayList<>();
        double due;
        double refreshed;
        int refreshes;
        double booted = -1e6;
    }

    private static final class Plug {
        Box box;
        String name;
        Plug peer;
        double usualErrors;
        boolean up = true;
        boolean readableUp = true;
        boolean isolated;
        boolean shut;
        final Map<Metric, Double> counters = new EnumMap<>(Metric.class);
        Map<Metric, Double> readable = counters;

        String id() {
            return box.name + "|" + name;
        }

        void add(Metric metric, double amount) {
            counters.merge(metric, amount, Double::sum);
        }
    }

    ToyFabric(int leaves, int elements, int parallel, long seed) {
        this(leaves, IntStream.range(0, elements).mapToObj(i -> "e" + i).toList(), parallel, seed);
    }

    ToyFabric(int leaves, List<String> elements, int parallel, long seed) {
        this.leaves = leaves;
        this.parallel = parallel;
        random = new Random(seed);
        for (int i = 0; i < leaves + elements.size(); i++) {
            Box box = new Box();
            box.name = i < leaves ? "l" + i : elements.get(i - leaves);
            boxes.add(box);
        }
        for (Box leaf : boxes.subList(0, leaves)) {
            for (int i = 0; i < parallel * elements.size(); i++) {
                Plug near = plug(leaf, leaf.links, "f");
                Box element = boxes.get(leaves + i / parallel);
                near.peer = plug(element, element.links, "f");
                near.peer.peer = near;
            }
            plug(leaf, leaf.ports, "p");
            plug(leaf, leaf.ports, "p");
        }
    }

    private Plug plug(Box box, List<Plug> plugs, String prefix) {
        Plug plug = new Plug();
        plug.box = box;
        plug.name = prefix + plugs.size();
        plug.usualErrors = Math.pow(10, 1 + 2 * random.nextDouble());
        plugs.add(plug);
        return plug;
    }

    ToyFabric with(Trouble trouble, String part, double from, double to) {
        return with(trouble, part, from, to, 0);
    }

    ToyFabric with(Trouble trouble, String part, double from, double to, double amount) {
        faults.add(new Fault(trouble, part, from, to, amount));
        return this;
    }

    ToyFabric withoutStatus() {
        withheld.addAll(Set.of(Metric.UP, Metric.ISOLATED, Metric.FLAPS));
        return this;
    }

    static double seconds(long unixNs) {
        return (unixNs - START_NS) / 1e9;
    }

    static long nanos(double seconds) {
        return START_NS + Math.round(seconds * 1e9);
    }

    static List<Results> results(List<Telemetry> records) {
        List<Results> results = new ArrayList<>();
        records.forEach(new Twin(SCOPE, FabricSettings.DEFAULT, results::add)::accept);
        return results;
    }

    /** The incidents of the kinds that are faults, as they stand at the end. */
    static List<Incident> faults(List<Telemetry> records) {
        return incidents(records).stream()
                .filter(incident -> incident.getKindValue() <= 6)
                .toList();
    }

    static List<Incident> incidents(List<Telemetry> records) {
        RunTotals totals = new RunTotals();
        results(records).forEach(totals);
        return totals.incidents();
    }

    List<Telemetry> run(double duration) {
        List<Telemetry> records = new ArrayList<>();
        List<String> names = boxes.stream().map(this::collector).distinct().toList();
        for (Box box : boxes) {
            box.due = random.nextDouble() * periods.getOrDefault(box.name, period);
            box.refreshes = boxes.indexOf(box);
            box.refreshed = -random.nextDouble() * refresh;
        }
        double step = period / STEPS;
        for (int count = 0; count * step < duration; count++) {
            double now = count * step;
            if (count % STEPS == 0) {
                names.forEach(name -> records.add(Tick.regular(name, nanos(now), Math.round(period * 1e9))));
            }
            boxes.stream()
                    .filter(box -> box.due < now + step)
                    .sorted(Comparator.comparing(box -> box.name))
                    .forEach(box -> sample(box, now, records));
            setStates(now, step);
            carry(now, step);
        }
        names.forEach(name -> records.add(new Tick(name, nanos(duration), Math.round(period * 1e9), Tick.Type.END)));
        return records;
    }

    private String collector(Box box) {
        return collectors.getOrDefault(box.name, "main");
    }

    private Fault active(Trouble trouble, String part, double now) {
        for (Fault fault : faults) {
            if (fault.trouble == trouble && now >= fault.from && now < fault.to && fault.part.equals(part)) {
                return fault;
            }
        }
        return null;
    }

    private boolean strikes(Trouble trouble, Plug plug, double now) {
        return active(trouble, plug.id(), now) != null
                || (plug.peer != null && active(trouble, plug.peer.id(), now) != null);
    }

    private void setStates(double now, double step) {
        for (Box box : boxes) {
            boolean dead = active(Trouble.DEAD, box.name, now) != null;
            box.booted = dead ? now + step : box.booted;
            boolean refreshes = refresh > 0 && now >= box.refreshed + refresh;
            box.refreshed += refreshes ? refresh : 0;
            box.refreshes += refreshes ? 1 : 0;
            for (List<Plug> plugs : List.of(box.links, box.ports)) {
                for (Plug plug : plugs) {
                    boolean peerDead = plug.peer != null && active(Trouble.DEAD, plug.peer.box.name, now) != null;
                    boolean up = !dead
                            && !peerDead
                            && !strikes(Trouble.DOWN, plug, now)
                            && !strikes(Trouble.SHUT, plug, now);
                    plug.shut = active(Trouble.SHUT, plug.id(), now) != null;
                    Fault drops = active(Trouble.DROPS, plug.id(), now);
                    plug.add(Metric.DROPPED_PACKETS, drops == null ? 0 : drops.amount * step);
                    Fault noise = active(Trouble.NOISE, plug.id(), now);
                    plug.add(Metric.FLAPS, plug.up && !up && now > 0 ? 1 : 0);
                    plug.up = up;
                    plug.readableUp = (!statusLags || (refreshes && box.refreshes % 3 == 0)) ? up : plug.readableUp;
                    plug.isolated = isolatesOneEnd
                            ? active(Trouble.ISOLATED, plug.id(), now) != null
                            : strikes(Trouble.ISOLATED, plug, now);
                    Fault decay = active(Trouble.DECAY, plug.id(), now);
                    double errors =
                            plug.usualErrors * step * (decay == null ? 1 : Math.pow(decay.amount, now - decay.from));
                    plug.add(
                            Metric.FEC_CORRECTED,
                            up ? (noise == null ? 1 : noise.amount) * errors * (0.5 + random.nextDouble()) : 0);
                    if (dead || active(Trouble.CLEARED, box.name, now) != null) {
                        plug.counters.clear();
                    }
                    plug.readable =
                            refreshes || (refresh > 0 && now == 0) ? new EnumMap<>(plug.counters) : plug.readable;
                }
            }
        }
    }

    private void carry(double now, double step) {
        for (int leaf = 0; leaf < leaves; leaf++) {
            Box from = boxes.get(leaf);
            Box to = boxes.get((leaf + 1) % leaves);
            double cells = load.applyAsDouble(leaf, now) * LEAF_BPS / 8 / 256 * step;
            int elements = boxes.size() - leaves;
            int[] paths = new int[elements];
            Arrays.setAll(paths, e -> Math.min(live(from, e).size(), live(to, e).size()));
            int total = Arrays.stream(paths).sum();
            for (int e = 0; e < elements && total > 0; e++) {
                double arrived = spray(live(from, e), cells * paths[e] / total, now);
                spray(live(to, e).stream().map(plug -> plug.peer).toList(), arrived, now);
            }
            from.ports.forEach(port -> port.add(Metric.IN_BYTES, port.up ? 128 * cells : 0));
            to.ports.forEach(port -> port.add(Metric.OUT_BYTES, port.up ? 128 * cells : 0));
        }
    }

    private List<Plug> live(Box leaf, int element) {
        return leaf.links.subList(element * parallel, (element + 1) * parallel).stream()
                .filter(plug -> plug.up && !plug.isolated && !plug.peer.isolated)
                .toList();
    }

    private double spray(List<Plug> senders, double cells, double now) {
        double arrived = 0;
        for (Plug plug : senders) {
            double sent = cells / senders.size() * (1 + 3e-4 * random.nextGaussian());
            Fault loss = active(Trouble.LOSS, plug.peer.id(), now);
            double received = sent * (loss == null ? 1 : 1 - loss.amount);
            plug.add(Metric.OUT_CELLS, sent);
            plug.add(Metric.OUT_BYTES, 256 * sent);
            plug.peer.add(Metric.IN_CELLS, received);
            plug.peer.add(Metric.IN_BYTES, 256 * received);
            arrived += received;
        }
        return arrived;
    }

    private void sample(Box box, double now, List<Telemetry> records) {
        box.due += periods.getOrDefault(box.name, period) * (1 + jitter * (2 * random.nextDouble() - 1));
        boolean away = active(Trouble.DEAD, box.name, now) != null || active(Trouble.SILENT, box.name, now) != null;
        if (random.nextDouble() < lostSamples || away || unmonitored.contains(box.name)) {
            return;
        }
        long stampNs = nanos(now + skews.getOrDefault(box.name, 0.0));
        FrameBuilder frame = new FrameBuilder(box.name);
        frame.put(Kind.DEVICE, "", stampNs, Metric.ROLE, box.ports.isEmpty() ? "fabric" : "leaf");
        put(frame, Kind.DEVICE, "", stampNs, Metric.UPTIME_S, Math.max(0, now - box.booted));
        for (Plug link : box.links) {
            if (link.up || !withheld.contains(Metric.PEER)) {
                frame.put(Kind.LINK, link.name, stampNs, Metric.PEER, link.peer.id());
            }
            put(frame, Kind.LINK, link.name, stampNs, Metric.ISOLATED, link.isolated ? 1 : 0);
            put(
                    frame,
                    Kind.LINK,
                    link,
                    stampNs,
                    speedUp * LEAF_BPS / boxes.get(0).links.size());
        }
        box.ports.forEach(port -> put(frame, Kind.PORT, port, stampNs, LEAF_BPS / 2));
        records.add(frame.build(collector(box), nanos(now)));
    }

    private void put(FrameBuilder frame, Kind kind, Plug plug, long stampNs, double speedBps) {
        put(frame, kind, plug.name, stampNs, Metric.SPEED_BPS, speedBps);
        put(frame, kind, plug.name, stampNs, Metric.UP, plug.readableUp ? 1 : 0);
        if (plug.shut || !withheld.contains(Metric.UP)) {
            put(frame, kind, plug.name, stampNs, Metric.ENABLED, plug.shut ? 0 : 1);
        }
        for (Metric metric : Metric.of(kind)) {
            if (metric.type() == Metric.Type.COUNTER) {
                put(frame, kind, plug.name, stampNs, metric, plug.readable.getOrDefault(metric, 0.0));
            }
        }
    }

    private void put(FrameBuilder frame, Kind kind, String name, long stampNs, Metric metric, double value) {
        if (!withheld.contains(metric)) {
            frame.put(kind, name, stampNs, metric, (long) value);
        }
    }
}
