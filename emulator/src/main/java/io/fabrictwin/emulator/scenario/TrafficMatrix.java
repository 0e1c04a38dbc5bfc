package io.fabrictwin.emulator.scenario;

import java.util.List;

/** Who sends how much to whom in an uneven all-to-all, such as one read from a recording. Immutable, and equal only to itself. */
public final class TrafficMatrix {
    private final List<List<Flow>> byRank;

    /** What a rank sends to another, as a share of the step's size. */
    public record Flow(int to, double share) {}

    /** Takes each rank's flows, in the order of sending. */
    public TrafficMatrix(List<List<Flow>> byRank) {
        this.byRank = byRank.stream().map(List::copyOf).toList();
    }

    public List<Flow> from(int rank) {
        return byRank.get(rank);
    }

    public long flows() {
        return byRank.stream().mapToLong(List::size).sum();
    }

    /** What all the ranks send. */
    public double total() {
        return byRank.stream().flatMap(List::stream).mapToDouble(Flow::share).sum();
    }
}
