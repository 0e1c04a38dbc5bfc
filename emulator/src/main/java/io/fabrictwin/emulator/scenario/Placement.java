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
        List<Integer> free = new ArrayList<>();
        for (int port = taken.nextClearBit(0); port < topology.ports(); port = taken.nextClearBit(port + 1)) {
            free.add(port);
        }
        if (ranks > free.size()) {
            throw new BadInputException("the job needs " + ranks + " ports, and only " + free.size()
                    + " of the fabric's " + topology.ports() + " are free");
        }
        if (this == RANDOM) {
            Collections.shuffle(free, new Random(seed));
        } else if (this != PACKED) {
            free.sort(Comparator.comparingInt(port -> port - topology.firstPort(topology.leafOf(port))));
        }
        List<Integer> chosen = new ArrayList<>(free.subList(0, ranks));
        if (this == RAIL) {
            Collections.sort(chosen);
        }
        chosen.forEach(taken::set);
        return chosen;
    }
}
