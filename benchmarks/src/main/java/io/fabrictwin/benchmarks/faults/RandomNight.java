package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.benchmarks.faults.Night.Episode;
import io.fabrictwin.benchmarks.faults.Night.Trouble;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Shape;
import io.fabrictwin.emulator.topology.Topology;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws a night: two or three faults that overlap, on a small fabric whose jobs start and end meanwhile. */
final class RandomNight {
    private static final long SECOND = RandomFabric.SECOND;
    private static final int JOB_CHANGES_AN_HOUR = 4;

    private final RandomGenerator random;
    private final RandomFabric draw;
    private final Night.Source source;
    private final VendorDialect voicing;
    private final Topology topology;
    private final Subjects subjects;
    private final long periodNs;
    private final List<Job> jobs = new ArrayList<>();
    private final List<Episode> episodes = new ArrayList<>();
    private final Map<String, String> hostByPort = new HashMap<>();
    /** Each fault has a leaf and an element to itself, so that none hides another's part. */
    private final Queue<Integer> leaves;

    private final Queue<Integer> elements;

    private RandomNight(Night.Source source, long seed) {
        this.source = source;
        random = new SplittableRandom(31 * seed + source.name().hashCode());
        draw = new RandomFabric(random);
        voicing = new VendorDialect(
                source == Night.Source.SONIC ? Dialect.SONIC : Dialect.EOS,
                draw.oneOf(source == Night.Source.EOS ? List.of(2L, 5L, 10L) : List.of(5L, 10L)) * SECOND,
                random.nextInt(3) == 0);
        periodNs = voicing.periodNs();
        int ports = random.nextInt(3, 5);
        int elementCount = random.nextInt(3, 5);
        int linksPerPair = random.nextInt(1, 3);
        long portBps = draw.oneOf(List.of(100L, 400L, 800L)) * 1_000_000_000L;
        long linkBps =
                Math.round(random.nextDouble(1.05, 1.8) * ports * (double) portBps / (elementCount * linksPerPair));
        topology = new Topology(
                new Shape(1, random.nextInt(4, 6), ports, portBps, elementCount, linksPerPair, 0, linkBps).wiring());
        subjects = new Subjects(topology, voicing);
        leaves = shuffled(0, topology.leaves());
        elements = shuffled(topology.leaves(), topology.devices());
    }

    static Night of(Night.Source source, long seed) {
        return new RandomNight(source, seed).eventful();
    }

    static Night healthy(Night.Source source, long seed, long durationNs) {
        RandomNight night = new RandomNight(source, seed);
        long turnNs = Duration.ofHours(1).toNanos() / JOB_CHANGES_AN_HOUR;
        List<Fault> clears = new ArrayList<>();
        for (long fromNs = 0; fromNs < durationNs; fromNs += turnNs) {
            for (Job job : night.jobs(new BitSet())) {
                night.jobs.add(job.between(
                        fromNs + night.random.nextLong(turnNs / 3),
                        fromNs + turnNs - night.random.nextLong(5 * SECOND, turnNs / 3)));
            }
            long atNs = fromNs + night.random.nextLong(1, turnNs);
            clears.add(Fault.of(
                    Fault.Type.COUNTERS_CLEARED,
                    night.topology.devicePart(night.random.nextInt(night.topology.devices())),
                    atNs,
                    atNs + 1));
        }
        return night.night(clears, durationNs);
    }

    private Night eventful() {
        List<Trouble> troubles = new ArrayList<>(List.of(Trouble.values()));
        Collections.shuffle(troubles, new Random(random.nextLong()));
        troubles.subList(random.nextInt(2, 4), troubles.size()).clear();
        BitSet taken = new BitSet();
        int receiver = topology.firstPort(leaves.remove()) + topology.ports() / topology.leaves() - 1;
        List<Integer> incast = IntStream.range(0, topology.leaves())
                .mapToObj(leaf -> (receiver + leaf * topology.ports() / topology.leaves()) % topology.ports())
                .toList();
        incast.stream().filter(port -> troubles.contains(Trouble.INCAST)).forEach(taken::set);
        long lagNs = voicing.statusLagNs();
        long atNs = periods(8, 10);
        long lastNs = 0;
        for (Trouble trouble : troubles) {
            long endNs = atNs + periods(9, 15) + 2 * lagNs;
            Episode episode = trouble == Trouble.INCAST ? incast(incast, atNs, endNs) : episode(trouble, atNs, endNs);
            episodes.add(episode);
            lastNs = Math.max(lastNs, episode.endNs());
            atNs += periods(5, 10) + 2 * lagNs;
        }
        for (Job job : jobs(taken)) {
            jobs.add(job.between(
                    random.nextInt(3) == 0 ? random.nextLong(lastNs) / 2 : 0,
                    random.nextInt(3) == 0 ? lastNs / 2 + random.nextLong(lastNs) / 2 : Scenario.NEVER));
        }
        return night(
                episodes.stream().flatMap(episode -> episode.faults().stream()).toList(),
                lastNs + 5 * periodNs + lagNs);
    }

    private Episode incast(List<Integer> ports, long atNs, long endNs) {
        jobs.add(job(ports, Workload.INCAST).between(atNs, endNs));
        return new Episode(Trouble.INCAST, List.of(), atNs, atNs, endNs, subjects.of(topology.portPart(ports.get(0))));
    }

    private Episode episode(Trouble trouble, long atNs, long endNs) {
        int leaf = leaves.remove();
        int element = elements.remove();
        List<Part> links = Arrays.stream(topology.endsOf(leaf))
                .boxed()
                .sorted(Comparator.comparing(end -> topology.deviceOf(Topology.peerOf(end)) != element))
                .map(topology::endPart)
                .toList();
        Part link = links.get(0);
        Part port = topology.portPart(topology.firstPort(leaf) + 1);
        long downNs = voicing.statusLagNs() + periodNs + SECOND;
        long everyNs = 2 * downNs + periods(0, 2);
        return switch (trouble) {
            case LINK_DOWN -> of(trouble, Fault.Type.LINK_DOWN, List.of(link), atNs, endNs);
            case LINKS_DOWN ->
                of(
                        trouble,
                        Fault.Type.LINK_DOWN,
                        links.subList(0, random.nextInt(2, Math.max(3, links.size() / 2 + 1))),
                        atNs,
                        endNs);
            case DOWN_FROM_THE_START -> of(trouble, Fault.Type.LINK_DOWN, List.of(link), 0, endNs);
            case LINK_SHUT -> of(trouble, Fault.Type.SHUTDOWN, List.of(link), atNs, endNs);
            case ISOLATION -> of(trouble, Fault.Type.ISOLATION, List.of(link), atNs, endNs);
            case LINK_FLAP ->
                of(trouble, new Fault(Fault.Type.FLAP, link, atNs, atNs + 3 * everyNs, 0, everyNs, downNs), atNs);
            case PORT_FLAP ->
                of(trouble, new Fault(Fault.Type.FLAP, port, atNs, atNs + 3 * everyNs, 0, everyNs, downNs), atNs);
            case DECAY -> {
                long overNs = periods(14, 20);
                Fault decay = new Fault(Fault.Type.DECAY, link, atNs, endNs + overNs, 1e-7, overNs, 0);
                yield of(
                        trouble,
                        decay,
                        new LiveFabric(Scenario.on(topology).withFaults(List.of(decay)), 0)
                                .faults()
                                .get(1)
                                .atNs());
            }
            case ELEMENT_DOWN, ELEMENT_DRAINED ->
                of(trouble, Fault.Type.DEVICE_DOWN, List.of(topology.devicePart(element)), atNs, endNs);
            case LEAF_DOWN -> of(trouble, Fault.Type.DEVICE_DOWN, List.of(topology.devicePart(leaf)), atNs, endNs);
            case TELEMETRY_OUTAGE ->
                of(
                        trouble,
                        Fault.Type.TELEMETRY_OUTAGE,
                        List.of(topology.devicePart(random.nextBoolean() ? leaf : element)),
                        atNs,
                        endNs);
            case PORT_DOWN -> of(trouble, Fault.Type.LINK_DOWN, List.of(port), atNs, endNs);
            case HOST_DOWN -> {
                List<Part> rails = IntStream.range(0, topology.leaves())
                        .mapToObj(each -> topology.portPart(topology.firstPort(each)))
                        .toList();
                rails.forEach(rail -> subjects.of(rail).forEach(name -> hostByPort.put(name, "gpu-17")));
                Episode down = of(trouble, Fault.Type.LINK_DOWN, rails, atNs, endNs);
                down.subjects().add("gpu-17");
                yield down;
            }
            case SLOW_RECEIVER ->
                of(
                        trouble,
                        new Fault(Fault.Type.SLOW_RECEIVER, port, atNs, endNs, random.nextDouble(0.1, 0.7), 0, 0),
                        atNs);
            case PAUSE_STORM -> of(trouble, Fault.Type.STALLED_RECEIVER, List.of(port), atNs, endNs);
            case CREDIT_STALL, INCAST -> of(trouble, Fault.Type.CREDIT_STALL, List.of(port), atNs, endNs);
        };
    }

    private Episode of(Trouble trouble, Fault.Type type, List<Part> parts, long atNs, long endNs) {
        return new Episode(
                trouble,
                parts.stream().map(part -> Fault.of(type, part, atNs, endNs)).toList(),
                atNs,
                atNs,
                endNs,
                parts.stream()
                        .flatMap(part -> subjects.of(part).stream())
                        .collect(Collectors.toCollection(HashSet::new)));
    }

    private Episode of(Trouble trouble, Fault fault, long harmNs) {
        return new Episode(trouble, List.of(fault), fault.atNs(), harmNs, fault.endNs(), subjects.of(fault.part()));
    }

    private List<Job> jobs(BitSet taken) {
        List<Job> drawn = new ArrayList<>();
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            List<Integer> ports = draw.oneOf(List.of(Placement.SPREAD, Placement.RAIL, Placement.RANDOM))
                    .place(topology, (topology.ports() - taken.cardinality()) / left, taken, random.nextLong());
            drawn.add(job(
                    ports,
                    draw.oneOf(List.of(
                            Workload.ALL_REDUCE, Workload.ALL_GATHER, Workload.ALL_TO_ALL, Workload.PERMUTATION))));
        }
        return drawn;
    }

    private Job job(List<Integer> ports, Workload workload) {
        return draw.job(topology, ports, workload, draw.logUniform(5e7, 3e8), 0, Scenario.NEVER);
    }

    private Night night(List<Fault> faults, long durationNs) {
        Scenario scenario = Scenario.on(topology)
                .withJobs(jobs)
                .withFaults(faults)
                .withTelemetry(voicing.telemetry((long) draw.logUniform(1e7, 3e11)))
                .withDuration(durationNs)
                .withSeed(random.nextLong());
        return new Night(source, voicing, scenario, episodes, hostByPort);
    }

    private Queue<Integer> shuffled(int from, int to) {
        List<Integer> all = new ArrayList<>(IntStream.range(from, to).boxed().toList());
        Collections.shuffle(all, new Random(random.nextLong()));
        return new ArrayDeque<>(all);
    }

    private long periods(int least, int most) {
        return random.nextLong(least * periodNs, most * periodNs);
    }
}
