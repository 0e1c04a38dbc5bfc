package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.twin.load.Job;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Who sends to whom in a job that no VOQ counts. Its links still tell how much of each leaf's traffic stays on the leaf, and
 * that is a known share where every port sends to all the others.
 */
final class TrafficGuess {
    /** How far the share that stays on a leaf may be from an all-to-all's, and the least that tells one from a ring. */
    private static final double TOLERANCE = 0.02;

    private static final double LEAST_LOCAL = 2 * TOLERANCE;
    /** Ports whose rates differ by less than this, in and out, may form rings. */
    private static final double SAME_RATE = 1.25;
    /** Schedulers hand out hosts in the order of their names' numbers, and rings follow that order. */
    static final Comparator<String> BY_NUMBER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private final Job job;
    private final Map<String, List<Integer>> ranksOn = new TreeMap<>(BY_NUMBER);

    TrafficGuess(Job job) {
        this.job = job;
        for (int rank = 0; rank < job.ports().size(); rank++) {
            ranksOn.computeIfAbsent(job.ports().get(rank).device(), leaf -> new ArrayList<>())
                    .add(rank);
        }
    }

    /** Whether every leaf keeps just the share of its traffic that it would in an all-to-all. */
    boolean isAllToAll() {
        double allOutBps =
                job.loads().stream().mapToDouble(Job.PortLoad::outBps).sum();
        double allLocal = 0;
        for (Job.Share share : job.leaves()) {
            List<Job.PortLoad> loads = loadsOn(share.leaf());
            double inBps = loads.stream().mapToDouble(Job.PortLoad::inBps).sum();
            double outBps = loads.stream().mapToDouble(Job.PortLoad::outBps).sum();
            double local = loads.stream()
                            .mapToDouble(port -> port.inBps() * (outBps - port.outBps()) / (allOutBps - port.outBps()))
                            .sum()
                    / inBps;
            if (!share.counted() || !(Math.abs(1 - share.upBps() / inBps - local) < TOLERANCE)) {
                return false;
            }
            allLocal += local;
        }
        return allLocal >= LEAST_LOCAL * job.leaves().size();
    }

    /** Whether its ports all send and receive the same, and it is not seen to be an all-to-all. */
    boolean mayBeRings() {
        DoubleSummaryStatistics bps = job.loads().stream()
                .flatMapToDouble(port -> DoubleStream.of(port.inBps(), port.outBps()))
                .summaryStatistics();
        return job.ports().size() > 1 && bps.getMax() < SAME_RATE * bps.getMin() && !isAllToAll();
    }

    /** For each port, the leaf that sends to it, were the job rings. As many ports of a leaf cross the fabric as its links show. */
    List<String> ringSources() {
        List<String> sources =
                new ArrayList<>(job.ports().stream().map(Endpoint::device).toList());
        Map<String, Long> crossing = new HashMap<>();
        for (Job.Share share : job.leaves()) {
            List<Job.PortLoad> loads = loadsOn(share.leaf());
            long ports = Math.round(loads.size()
                    * share.upBps()
                    / loads.stream().mapToDouble(Job.PortLoad::inBps).sum());
            crossing.put(share.leaf(), loads.size() == 1 ? 1 : ports);
        }
        List<String> ring = new ArrayList<>(ranksOn.keySet());
        for (int place = 0; ring.size() > 1; place++) {
            int taken = place;
            ring.removeIf(leaf -> crossing.getOrDefault(leaf, 0L) <= taken);
            for (int i = 0; i < ring.size(); i++) {
                sources.set(
                        ranksOn.getOrDefault(ring.get((i + 1) % ring.size()), List.of())
                                .get(place),
                        ring.get(i));
            }
        }
        return sources;
    }

    /** The likeliest volumes, with at most so many destinations for a leaf. */
    List<Job.Volume> volumes(int mostDestinations) {
        if (!mayBeRings()) {
            return spread(mostDestinations);
        }
        List<String> sources = ringSources();
        return IntStream.range(0, sources.size())
                .mapToObj(rank -> new Job.Volume(
                        sources.get(rank),
                        job.ports().get(rank).device(),
                        job.loads().get(rank).outBps()))
                .toList();
    }

    /** The volumes, were each leaf to send to the others in proportion to what they receive. */
    List<Job.Volume> spread(int mostDestinations) {
        List<Job.Share> receivers =
                job.leaves().stream().filter(share -> share.downBps() > 0).toList();
        int every = Math.max(1, (receivers.size() + mostDestinations - 1) / mostDestinations);
        List<Job.Volume> volumes = new ArrayList<>();
        for (int sender = 0; sender < job.leaves().size(); sender++) {
            Job.Share from = job.leaves().get(sender);
            List<Job.Share> far = IntStream.iterate((sender + 1) % every, i -> i < receivers.size(), i -> i + every)
                    .mapToObj(receivers::get)
                    .filter(to -> !to.leaf().equals(from.leaf()))
                    .toList();
            double farBps = far.stream().mapToDouble(Job.Share::downBps).sum();
            far.forEach(
                    to -> volumes.add(new Job.Volume(from.leaf(), to.leaf(), from.upBps() * to.downBps() / farBps)));
            volumes.add(new Job.Volume(
                    from.leaf(),
                    from.leaf(),
                    loadsOn(from.leaf()).stream()
                                    .mapToDouble(Job.PortLoad::inBps)
                                    .sum()
                            - from.upBps()));
        }
        volumes.removeIf(volume -> volume.bps() <= 0);
        return volumes;
    }

    private List<Job.PortLoad> loadsOn(String leaf) {
        return ranksOn.getOrDefault(leaf, List.of()).stream()
                .map(job.loads()::get)
                .toList();
    }
}
