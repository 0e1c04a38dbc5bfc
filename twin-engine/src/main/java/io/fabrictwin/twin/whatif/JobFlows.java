package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.twin.load.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A job as flows between its ports. Counters tell which leaf sends to a port, and not which of that leaf's ports, so those are
 * paired in any way that gives each its bytes.
 *
 * @param stretch how many times longer than at line rate its bursts took
 * @param otherFlows where the flows are rings by a guess, those that it would have as an all-to-all; else empty
 * @param rings whether every port sends to one other, and receives as much from one
 */
public record JobFlows(Job job, double stretch, List<Flow> flows, List<Flow> otherFlows, boolean rings) {
    /** A port that sends to more than this many is given an even sample of them, with all its bytes. */
    private static final int MOST_DESTINATIONS = 256;

    private static final int MOST_FLOWS = 3_000_000;
    /** Rates that differ by this share of a port's are the same, counted at different moments. */
    private static final double NOISE = 0.25;

    /** A mean rate between two of the job's ports, by their places in it. */
    public record Flow(int from, int to, double bps) {}

    /** Whether no VOQ counted who sends to whom. */
    public boolean isGuessed() {
        return job.volumes().isEmpty();
    }

    static JobFlows of(Job job, double stretch) {
        Map<String, List<Integer>> ranksOn = new LinkedHashMap<>();
        IntStream.range(0, job.ports().size())
                .forEach(rank -> ranksOn.computeIfAbsent(job.ports().get(rank).device(), leaf -> new ArrayList<>())
                        .add(rank));
        List<Flow> flows;
        List<Flow> otherFlows = List.of();
        if (job.volumes().isEmpty()) {
            TrafficGuess guess = new TrafficGuess(job);
            flows = spread(job, ranksOn, guess.spread(MOST_DESTINATIONS));
            if (guess.mayBeRings()) {
                otherFlows = flows;
                flows = paired(job, ranksOn, guess.ringSources());
            }
        } else if (job.loads().stream()
                .allMatch(load -> load.outBps() == 0 || !load.source().isEmpty())) {
            flows = paired(
                    job, ranksOn, job.loads().stream().map(Job.PortLoad::source).toList());
        } else {
            flows = spread(job, ranksOn, job.volumes());
        }
        boolean rings = flows.size() == job.ports().size()
                && job.loads().stream()
                        .allMatch(load -> Math.abs(load.inBps() - load.outBps()) < NOISE * load.outBps());
        return new JobFlows(job, stretch, flows, otherFlows, rings);
    }

    /** Each port takes its bytes from as few ports of its one source leaf as it can. */
    private static List<Flow> paired(Job job, Map<String, List<Integer>> ranksOn, List<String> sources) {
        double[] unsentBps =
                job.loads().stream().mapToDouble(Job.PortLoad::inBps).toArray();
        List<Flow> flows = new ArrayList<>();
        // Those on their source's own leaf choose first, since they cannot choose themselves.
        List<Integer> receivers = IntStream.range(0, sources.size())
                .boxed()
                .sorted(Comparator.comparing(
                        rank -> !sources.get(rank).equals(job.ports().get(rank).device())))
                .toList();
        for (int to : receivers) {
            List<Integer> senders = new ArrayList<>(ranksOn.getOrDefault(sources.get(to), List.of()));
            Collections.rotate(senders, -1 - senders.indexOf(to));
            senders.removeIf(from -> from == to
                    || unsentBps[from] <= NOISE * job.loads().get(from).inBps());
            double neededBps = job.loads().get(to).outBps();
            for (int from : senders) {
                if (neededBps
                        > NOISE * Math.min(unsentBps[from], job.loads().get(to).outBps())) {
                    double bps = neededBps < (1 + NOISE) * unsentBps[from] ? neededBps : unsentBps[from];
                    flows.add(new Flow(from, to, bps));
                    unsentBps[from] -= bps;
                    neededBps -= bps;
                }
            }
        }
        return flows;
    }

    /** Each volume goes from all the senders on one leaf to all the receivers on the other, in proportion to their bytes. */
    private static List<Flow> spread(Job job, Map<String, List<Integer>> ranksOn, List<Job.Volume> volumes) {
        List<Job.PortLoad> loads = job.loads();
        long senderCount = loads.stream().filter(load -> load.inBps() > 0).count();
        long pairs = volumes.stream()
                .mapToLong(volume ->
                        (long) ranksOn.getOrDefault(volume.from(), List.of()).size()
                                * ranksOn.getOrDefault(volume.to(), List.of()).size())
                .sum();
        long every = 1 + (pairs - 1) / Math.max(1, senderCount * MOST_DESTINATIONS);
        List<Flow> flows = new ArrayList<>();
        for (Job.Volume volume : volumes) {
            List<Integer> senders = ranksOn.getOrDefault(volume.from(), List.of()).stream()
                    .filter(rank -> loads.get(rank).inBps() > 0)
                    .toList();
            List<Integer> receivers = ranksOn.getOrDefault(volume.to(), List.of()).stream()
                    .filter(rank -> loads.get(rank).outBps() > 0)
                    .toList();
            double sentBps = senders.stream()
                    .mapToDouble(rank -> loads.get(rank).inBps())
                    .sum();
            int step = (int) Math.max(1, Math.min(every, receivers.size()));
            // Some receivers would be chosen more often than others, unless the step divides both sides.
            while (senders.size() % step != 0 || receivers.size() % step != 0) {
                step--;
            }
            for (int place = 0; place < senders.size(); place++) {
                int from = senders.get(place);
                List<Integer> chosen = new ArrayList<>();
                for (int i = (place + 1) % step; i < receivers.size(); i += step) {
                    chosen.add(receivers.get(i));
                }
                chosen.remove((Integer) from);
                double perReceivedBps = volume.bps()
                        * loads.get(from).inBps()
                        / sentBps
                        / chosen.stream()
                                .mapToDouble(to -> loads.get(to).outBps())
                                .sum();
                chosen.forEach(to -> flows.add(
                        new Flow(from, to, perReceivedBps * loads.get(to).outBps())));
            }
            if (flows.size() > MOST_FLOWS) {
                throw new BadInputException("the job at " + job.ports().get(0)
                        + " is too large to simulate: it passes the limit of " + MOST_FLOWS + " flows");
            }
        }
        return flows;
    }
}
