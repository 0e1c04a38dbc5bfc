package io.fabrictwin.emulator.scenario;

import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Which free ports a job gets, and in what order of rank. A host has the same port on every leaf: one for each rail. */
public enum Placement {
    /** Whole hosts, with neighbouring ranks on different leaves: every hop of a ring crosses the fabric. */
    SPREAD,
    /** Whole hosts, ranked rail by rail: a ring crosses the fabric once for each leaf. */
    RAIL,
    /** As few leaves as will hold the job. */
    PACKED,
    RANDOM;

    /** Chooses among the ports that are not {@code taken}, and marks them so. */
    public List<Integer> place(Topology topology, int ranks, BitSet taken, long seed) {
        List<Integer> free = freePorts(topology, ranks, taken);
        if (this == RANDOM) {
            Collections.shuffle(free, new Random(seed));
        } else if (this != PACKED) {
            free.sort(byPlaceOnLeaf(topology));
        }
        List<Integer> chosen = new ArrayList<>(free.subList(0, ranks));
        if (this == RAIL) {
            Collections.sort(chosen);
        }
        chosen.forEach(taken::set);
        return chosen;
    }

    /**
     * The same for hosts of several GPUs, each GPU with a port. Under {@link #RAIL} and {@link #RANDOM} a host's ports
     * are on consecutive leaves, one for each rail; under the others they share a leaf.
     */
    public List<Integer> place(Topology topology, int ranks, int gpusPerHost, BitSet taken, long seed) {
        if (gpusPerHost == 1) {
            return place(topology, ranks, taken, seed);
        }
        List<Integer> free = freePorts(topology, ranks, taken);
        if (this == RAIL || this == RANDOM) {
            free.sort(Comparator.<Integer>comparingInt(port -> topology.leafOf(port) / gpusPerHost)
                    .thenComparing(byPlaceOnLeaf(topology)));
        }
        List<List<Integer>> hosts = new ArrayList<>();
        for (int first = 0; first < free.size(); first += gpusPerHost) {
            hosts.add(free.subList(first, Math.min(free.size(), first + gpusPerHost)));
        }
        List<List<Integer>> whole = hosts.subList(0, free.size() / gpusPerHost);
        if (this == RANDOM) {
            Collections.shuffle(whole, new Random(seed));
        } else if (this == SPREAD) {
            whole.sort(Comparator.comparing(host -> host.get(0), byPlaceOnLeaf(topology)));
        }
        List<Integer> chosen = hosts.stream().flatMap(List::stream).limit(ranks).toList();
        chosen.forEach(taken::set);
        return chosen;
    }

    private static List<Integer> freePorts(Topology topology, int ranks, BitSet taken) {
        List<Integer> free = new ArrayList<>();
        for (int port = taken.nextClearBit(0); port < topology.ports(); port = taken.nextClearBit(port + 1)) {
            free.add(port);
        }
        if (ranks > free.size()) {
            throw new BadInputException("the job needs " + ranks + " ports, and only " + free.size()
                    + " of the fabric's " + topology.ports() + " are free");
        }
        return free;
    }

    private static Comparator<Integer> byPlaceOnLeaf(Topology topology) {
        return Comparator.comparingInt(port -> port - topology.firstPort(topology.leafOf(port)));
    }
}
