package io.fabrictwin.twin.senders;

import io.fabrictwin.twin.watermarks.Backlog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Splits what a leaf's ports held among its VOQs. A Jericho charges each queued packet to its ingress port as well as
 * its VOQ, so the two add up alike. VOQ bytes say where the traffic went, and the receivers where it had to wait.
 */
final class IngressSplit {
    /** Excesses that differ by less than this do not tell two VOQs apart. */
    private static final double SAME_EXCESS = 0.02;

    /** An excess over all of a port's bytes that is below this is no cause of a queue. */
    static final double LEAST_EXCESS = 0.002;

    private final VoqIngressPorts[] feeds;
    private final double[] bps;
    private final double[] excesses;
    private final @Nullable Backlog[] backlogs;

    private IngressSplit(VoqIngressPorts[] feeds, double[] bps, double[] excesses) {
        this.feeds = feeds;
        this.bps = bps;
        this.excesses = excesses;
        backlogs = new Backlog[bps.length];
    }

    /**
     * Returns each VOQ's backlog, or null where its ports have no reading.
     *
     * @param ports as they were matched with the VOQs
     * @param excesses for each VOQ, the share of a burst that is still queued when its senders have finished
     */
    static @Nullable Backlog[] of(
            LeafTraffic leaf, List<PortReading> ports, VoqIngressPorts[] feeds, double[] bps, double[] excesses) {
        Map<Double, List<Integer>> groups = new LinkedHashMap<>();
        for (int voq = 0; voq < bps.length; voq++) {
            if (bps[voq] > 0) {
                groups.computeIfAbsent(feeds[voq].groupBps(), group -> new ArrayList<>())
                        .add(voq);
            }
        }
        Map<Double, List<PortTraffic>> members = new HashMap<>();
        for (PortReading port : ports) {
            if (port.inBps() > Demand.IDLE_LOAD * port.speedBps()) {
                double group = groups.keySet().stream()
                        .filter(fastest -> VoqIngressPorts.isInGroup(port, fastest))
                        .findFirst()
                        .orElse(VoqIngressPorts.NO_GROUP);
                members.computeIfAbsent(group, unused -> new ArrayList<>())
                        .add(leaf.ports().get(port.name()));
            }
        }
        IngressSplit split = new IngressSplit(feeds, bps, excesses);
        groups.forEach((group, voqs) -> {
            List<PortTraffic> own = members.get(group);
            split.add(
                    own != null
                            ? own
                            : leaf.ports().values().stream()
                                    .filter(PortTraffic::sends)
                                    .toList(),
                    voqs);
        });
        return split.backlogs;
    }

    private void add(List<PortTraffic> ports, List<Integer> voqs) {
        boolean dedicated = voqs.stream().allMatch(voq -> feeds[voq].dedicated());
        if (dedicated && voqs.stream().mapToInt(voq -> feeds[voq].ports()).sum() == ports.size()) {
            deal(ports, voqs);
        } else {
            spread(ports, voqs);
        }
    }

    /** Each port feeds one VOQ, and no counter says which. The fullest ports go to the VOQs with the most excess. */
    private void deal(List<PortTraffic> ports, List<Integer> voqs) {
        List<PortTraffic> fullest = ports.stream()
                .sorted(Comparator.comparingDouble(IngressSplit::rank).reversed())
                .toList();
        List<Integer> slowest = voqs.stream()
                .sorted(Comparator.comparingDouble(voq -> -excesses[voq]))
                .toList();
        int next = 0;
        for (int voq : slowest) {
            List<PortTraffic> own = fullest.subList(next, next + feeds[voq].ports());
            next += own.size();
            backlogs[voq] = own.stream().anyMatch(port -> port.held() == null) ? null : sum(own, 1);
        }
        for (int from = 0, to = 0; from < slowest.size(); from = to) {
            while (to < slowest.size() && excesses[slowest.get(from)] - excesses[slowest.get(to)] < SAME_EXCESS) {
                to++;
            }
            widen(slowest.subList(from, to));
        }
    }

    /** A port with no reading may have a queue, and so comes before those that have none. */
    private static double rank(PortTraffic port) {
        Backlog held = port.held();
        return held == null ? 0 : port.queued() ? held.bytes() : held.bytes() - Integer.MAX_VALUE;
    }

    /** VOQs that nothing tells apart may have had each other's ports. */
    private void widen(List<Integer> alike) {
        DoubleSummaryStatistics perPort = new DoubleSummaryStatistics();
        for (int voq : alike) {
            Backlog backlog = backlogs[voq];
            if (backlog != null) {
                perPort.accept(backlog.bytes() / feeds[voq].ports());
            }
        }
        for (int voq : alike) {
            Backlog backlog = backlogs[voq];
            backlogs[voq] = backlog == null
                    ? null
                    : backlog.between(perPort.getMin() * feeds[voq].ports(), perPort.getMax() * feeds[voq].ports());
        }
    }

    /** Each port feeds many VOQs. What came by chance is where its bytes went, and the rest is where they had to wait. */
    private void spread(List<PortTraffic> ports, List<Integer> voqs) {
        double allBps = 0;
        double excessBps = 0;
        for (int voq : voqs) {
            allBps += bps[voq];
            excessBps += bps[voq] * excesses[voq];
        }
        double excess = excessBps / allBps;
        Backlog all = sum(ports, excess);
        long known = ports.stream().filter(port -> port.held() != null).count();
        boolean most = 2 * known >= ports.size();
        if (all == null || !(most || ports.stream().anyMatch(PortTraffic::pausing))) {
            return;
        }
        double scale = most ? (double) ports.size() / known : 1;
        for (int voq : voqs) {
            double ofChance = bps[voq] / allBps;
            double ofSteady = excess > LEAST_EXCESS ? bps[voq] * excesses[voq] / excessBps : ofChance;
            backlogs[voq] = most || ofSteady > 0 ? all.part(scale * ofSteady, scale * ofChance) : null;
        }
    }

    private static @Nullable Backlog sum(List<PortTraffic> ports, double excess) {
        Backlog sum = null;
        for (PortTraffic port : ports) {
            Backlog held = port.explained(excess);
            sum = held == null ? sum : held.plus(sum);
        }
        return sum;
    }
}
