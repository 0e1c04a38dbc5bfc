package io.fabrictwin.twin.load;

import io.fabrictwin.twin.load.Block.Leaf;
import io.fabrictwin.twin.load.Block.Port;
import io.fabrictwin.twin.load.Block.Voq;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Finds the sets of ports that talk to each other. A VOQ names the port that it sends to, but not those that feed it.
 * They are found by their ripple: a leaf's counters are read at one moment, which cuts each job's bursts at a point of
 * its own, so the rates of one job's ports and VOQs rise and fall together from window to window.
 */
final class JobFinder {
    private static final double IN_STEP = 0.7;
    private static final double READ_TOGETHER = 0.9;

    /** Ports with the same mean rate need only this correlation to be of one job. */
    private static final double LOOSELY_IN_STEP = 0.3;

    /** Over fewer windows, two jobs' ripples match by chance on some leaf, and one match would join the jobs. */
    private static final int FEWEST_WINDOWS = 16;

    private static final double SAME_RATE = 1.03;

    /** With no VOQ to join them, groups on different leaves are one job where their loads are this close. */
    private static final double SAME_LOAD = 1.1;

    private final Map<Port, Port> parents = new LinkedHashMap<>();
    private final Map<Port, Port> strongestSource = new LinkedHashMap<>();
    private final List<Group> unjoined = new ArrayList<>();

    /** The groups whose ripple matched none of their leaf's VOQs, with those. */
    private final Map<Group, List<Voq>> unmatched = new LinkedHashMap<>();

    /** Ports of one leaf that send in step. */
    @SuppressWarnings("ArrayRecordComponent") // Two groups are equal only if they are one.
    private record Group(Port first, double bps, double[] ripple) {
        long windows() {
            return Arrays.stream(ripple).filter(step -> step != 0).count();
        }

        double load() {
            return bps / first.speedBps;
        }
    }

    private JobFinder() {}

    /** The active ports of each job, in the order of their leaves' names. */
    static List<List<Port>> find(Block block) {
        List<Port> active = block.leaves.values().stream()
                .flatMap(leaf -> leaf.ports.values().stream())
                .filter(port ->
                        port.isActive(Math.max(port.queuedBps(), Math.max(port.meanInBps(), port.meanOutBps()))))
                .toList();
        JobFinder finder = new JobFinder();
        if (block.voqCount() == 0) {
            BalancedGroups.withoutVoqs(active).forEach(job -> job.forEach(port -> finder.union(job.get(0), port)));
        } else {
            Map<Port, Integer> balanced = BalancedGroups.withVoqs(active);
            block.leaves.values().forEach(leaf -> finder.join(leaf, port -> balanced.getOrDefault(port, -1)));
            finder.strongestSource.forEach(finder::union);
            finder.unmatched.forEach(finder::joinLikeliest);
            finder.joinByLoad();
        }
        Map<Port, List<Port>> jobs = new LinkedHashMap<>();
        active.forEach(port -> jobs.computeIfAbsent(finder.root(port), root -> new ArrayList<>())
                .add(port));
        return List.copyOf(jobs.values());
    }

    /** Ripples can match by chance, so they are compared only within each of the {@link BalancedGroups}. */
    private void join(Leaf leaf, Function<Port, Integer> balancedGroup) {
        boolean readTogether = !leaf.voqs.isEmpty() && readTogether(leaf);
        Map<Integer, List<Voq>> voqs =
                leaf.voqs.stream().collect(Collectors.groupingBy(voq -> balancedGroup.apply(voq.to)));
        leaf.ports.values().stream()
                .collect(Collectors.groupingBy(balancedGroup, TreeMap::new, Collectors.toList()))
                .forEach((number, ports) -> join(leaf, ports, voqs.getOrDefault(number, List.of()), readTogether));
    }

    private void join(Leaf leaf, List<Port> ports, List<Voq> voqs, boolean readTogether) {
        List<Group> groups = new ArrayList<>();
        for (Port port : ports) {
            boolean onlyReceives = port.voqs.isEmpty() && leaf.voqs.isEmpty() && port.meanOutBps() > port.meanInBps();
            Trace rate = onlyReceives ? port.outBps : port.inBps;
            Group own = new Group(port, rate.mean(port.seconds), rate.ripple(port.seconds));
            if (port.isActive(own.bps())) {
                groups.stream()
                        .filter(group -> inStep(group, own))
                        // Where there are VOQs, they tell if unequal senders are one job, and do not match by chance.
                        .filter(group -> leaf.voqs.isEmpty() || sameRate(group.bps(), own.bps()))
                        .findFirst()
                        .ifPresentOrElse(group -> union(group.first(), port), () -> groups.add(own));
            }
        }
        if (leaf.voqs.isEmpty()) {
            unjoined.addAll(groups);
        } else if (!groups.isEmpty() && !readTogether) {
            joinByRate(voqs, groups);
        } else if (!groups.isEmpty()) {
            List<Group> lonely = new ArrayList<>(groups);
            voqs.forEach(voq -> join(voq, groups, lonely));
            lonely.forEach(group -> unmatched.put(group, voqs));
        }
    }

    /** Whether its VOQs ripple as its ports do. They do not where one is polled over SNMP and the other streamed. */
    private static boolean readTogether(Leaf leaf) {
        Trace sent = new Trace(leaf.seconds.size());
        Trace queued = new Trace(leaf.seconds.size());
        leaf.ports.values().forEach(port -> sent.add(port.inBps));
        leaf.voqs.forEach(voq -> queued.add(voq.bps));
        Trace seconds = Block.commonSeconds(leaf, leaf.ports.values());
        return correlation(sent.ripple(seconds), queued.ripple(seconds)) >= READ_TOGETHER;
    }

    /** With no ripple to go by, a VOQ is fed by the ports that send as much as its own port does. */
    private void joinByRate(List<Voq> voqs, List<Group> groups) {
        List<Voq> active =
                voqs.stream().filter(voq -> voq.to.isActive(voq.meanBps())).toList();
        List<Group> lonely = new ArrayList<>(groups);
        for (Voq voq : active) {
            Group nearest = Collections.min(groups, Comparator.comparingDouble(group -> rateGap(group, voq)));
            for (Group group : groups) {
                if (sameRate(group.bps(), nearest.bps())) {
                    union(group.first(), voq.to);
                    lonely.remove(group);
                }
            }
        }
        for (Group group : lonely) {
            active.stream()
                    .min(Comparator.comparingDouble(voq -> rateGap(group, voq)))
                    .ifPresent(voq -> union(group.first(), voq.to));
        }
    }

    private static double rateGap(Group group, Voq voq) {
        return Math.abs(Math.log(group.bps() / Math.max(voq.to.meanInBps(), voq.meanBps())));
    }

    /** A port is of the job that sends it most, and of any other whose ripple reaches it. */
    private void join(Voq voq, List<Group> groups, List<Group> lonely) {
        double[] ripple = voq.ripple();
        Group best = groups.stream()
                .max(Comparator.comparingDouble(group -> likeness(group, voq, ripple)))
                .orElseThrow();
        double bps = voq.meanBps();
        if (!voq.to.isActive(bps)) {
            return;
        }
        boolean asLarge = dot(best.ripple(), ripple) >= 0.5 * dot(best.ripple(), best.ripple());
        if ((asLarge && correlation(best.ripple(), ripple) >= IN_STEP) || sameRate(best.bps(), bps)) {
            union(best.first(), voq.to);
            lonely.remove(best);
        } else if (voq.to.voqs.stream().noneMatch(other -> other.meanBps() > bps)) {
            strongestSource.putIfAbsent(voq.to, best.first());
        }
    }

    /** Its bytes went somewhere, even if a deep queue has blurred their ripple. A guess could join two jobs, so it comes last. */
    private void joinLikeliest(Group group, List<Voq> voqs) {
        Port job = root(group.first());
        double followedBps = voqs.stream()
                .filter(voq -> root(voq.to).equals(job))
                .mapToDouble(Voq::meanBps)
                .sum();
        if (followedBps < group.bps() / 2) {
            voqs.stream()
                    .max(Comparator.comparingDouble(voq -> likeness(group, voq, voq.ripple())))
                    .ifPresent(voq -> union(group.first(), voq.to));
        }
    }

    private static double likeness(Group group, Voq voq, double[] ripple) {
        return correlation(group.ripple(), ripple) + (sameRate(group.bps(), voq.meanBps()) ? 0.5 : 0);
    }

    private void joinByLoad() {
        unjoined.sort(Comparator.comparingDouble(Group::load));
        for (int i = 1, first = 0; i < unjoined.size(); i++) {
            if (unjoined.get(i).load() <= SAME_LOAD * unjoined.get(first).load()) {
                union(unjoined.get(first).first(), unjoined.get(i).first());
            } else {
                first = i;
            }
        }
    }

    private static boolean inStep(Group a, Group b) {
        double correlation = correlation(a.ripple(), b.ripple());
        return sameRate(a.bps(), b.bps())
                ? correlation >= LOOSELY_IN_STEP
                : correlation >= IN_STEP && a.windows() >= FEWEST_WINDOWS;
    }

    private static boolean sameRate(double a, double b) {
        return a < SAME_RATE * b && b < SAME_RATE * a;
    }

    /** Two rates that are both flat cannot be told apart, and count as in step. */
    private static double correlation(double[] a, double[] b) {
        double flat = 1e-7 * a.length;
        return (dot(a, b) + flat) / Math.sqrt((dot(a, a) + flat) * (dot(b, b) + flat));
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    private void union(Port a, Port b) {
        Port root = root(a);
        Port other = root(b);
        if (!root.equals(other)) {
            parents.put(other, root);
        }
    }

    private Port root(Port port) {
        Port root = port;
        for (Port parent; (parent = parents.get(root)) != null; root = parent) {
            parents.put(root, parents.getOrDefault(parent, parent));
        }
        return root;
    }
}
