package io.fabrictwin.twin.load;

import io.fabrictwin.twin.load.Block.Leaf;
import io.fabrictwin.twin.load.Block.Port;
import io.fabrictwin.twin.load.Block.Voq;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Groups ports by their mean rates alone. What a job sends, it also receives, so a group that balances needs no other port
 * to explain it.
 */
final class BalancedGroups {
    /** With VOQs: a step in load that may part two jobs, the widest spread of one job's loads, and what still balances. */
    private static final double LOAD_STEP = 1.02;

    private static final double WIDEST = 1.3;
    private static final double BALANCED = 1.05;

    /** Without VOQs, both limits must allow for leaves that are read at different points of a burst. */
    private static final double ALIKE = 1.1;

    /** A port that passes this many times more one way than the other only acknowledges. */
    private static final double ONE_WAY = 10;
    /** A VOQ with this many times fewer bytes than its port's largest does not count as a source. */
    private static final double MINOR_VOQ = 10;

    private BalancedGroups() {}

    /**
     * Numbers the groups of ports that each send as much as they receive, have the same load and kind of fan-in, and whose VOQs
     * hold on every leaf just what they sent there. No job reaches out of such a group. Ports that are in none are left out.
     */
    static Map<Port, Integer> withVoqs(List<Port> active) {
        Map<Port, Integer> numbers = new HashMap<>();
        Map<Boolean, List<Port>> byFanIn = active.stream()
                .filter(port -> within(BALANCED, port.meanInBps(), port.meanOutBps()))
                .sorted(Comparator.comparingDouble(BalancedGroups::load))
                .collect(Collectors.partitioningBy(BalancedGroups::hasSeveralSources));
        for (List<Port> ports : byFanIn.values()) {
            double[] loads = ports.stream().mapToDouble(BalancedGroups::load).toArray();
            for (int first = 0; first < loads.length; ) {
                int end = endOfBalanced(ports, loads, first);
                int number = numbers.size();
                ports.subList(first, end).forEach(port -> numbers.put(port, number));
                first = end > first ? end : nextStep(loads, first);
            }
        }
        return numbers;
    }

    /** The jobs: ports of one load, and then all that do not balance as one, such as an incast's senders and its receiver. */
    static List<List<Port>> withoutVoqs(List<Port> active) {
        List<List<Port>> jobs = new ArrayList<>();
        List<List<Port>> unbalanced = new ArrayList<>();
        Map<Boolean, List<Port>> byWays = active.stream()
                .sorted(Comparator.comparingDouble(BalancedGroups::load))
                .collect(Collectors.partitioningBy(port -> within(ONE_WAY, port.meanInBps(), port.meanOutBps())));
        for (List<Port> ports : byWays.values()) {
            for (int first = 0, end = 1; end <= ports.size(); end++) {
                if (end == ports.size() || load(ports.get(end)) > ALIKE * load(ports.get(first))) {
                    List<Port> group = ports.subList(first, end);
                    (balances(group, BALANCED) ? jobs : unbalanced).add(group);
                    first = end;
                }
            }
        }
        List<Port> rest = unbalanced.stream().flatMap(List::stream).toList();
        jobs.addAll(balances(rest, ALIKE) ? List.of(rest) : unbalanced);
        return jobs;
    }

    /** Where the smallest balanced group that starts at {@code first} ends; {@code first} where there is none. */
    private static int endOfBalanced(List<Port> ports, double[] loads, int first) {
        Map<Leaf, double[]> sentAndQueued = new HashMap<>();
        for (int from = first; from < loads.length && loads[from] <= WIDEST * loads[first]; ) {
            int end = nextStep(loads, from);
            for (Port port : ports.subList(from, end)) {
                sentAndQueued.computeIfAbsent(port.leaf, leaf -> new double[2])[0] += port.meanInBps();
                port.voqs.forEach(
                        voq -> sentAndQueued.computeIfAbsent(voq.from, leaf -> new double[2])[1] += voq.meanBps());
            }
            double strayBps = ports.get(first).meanInBps() / MINOR_VOQ;
            if (sentAndQueued.values().stream()
                    .allMatch(bps -> within(BALANCED, bps[0], bps[1]) || Math.max(bps[0], bps[1]) < strayBps)) {
                return end;
            }
            from = end;
        }
        return first;
    }

    private static int nextStep(double[] loads, int from) {
        int next = from + 1;
        while (next < loads.length && loads[next] <= LOAD_STEP * loads[next - 1]) {
            next++;
        }
        return next;
    }

    private static boolean hasSeveralSources(Port port) {
        double mostBps = port.voqs.stream().mapToDouble(Voq::meanBps).max().orElse(0);
        return port.voqs.stream()
                        .filter(voq -> voq.meanBps() * MINOR_VOQ > mostBps)
                        .count()
                > 1;
    }

    private static boolean balances(List<Port> ports, double ratio) {
        return within(
                ratio,
                ports.stream().mapToDouble(Port::meanInBps).sum(),
                ports.stream().mapToDouble(Port::meanOutBps).sum());
    }

    /** What it sends, or else what it receives, as a share of its speed. */
    private static double load(Port port) {
        double inBps = port.meanInBps();
        double outBps = port.meanOutBps();
        return (inBps * ONE_WAY > outBps ? inBps : outBps) / port.speedBps;
    }

    private static boolean within(double ratio, double a, double b) {
        return a < ratio * b && b < ratio * a;
    }
}
