package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Who sends to whom, where no VOQ counts it. Spraying gives every link the same mix, so only each leaf's totals are
 * known: the guess is the most even matrix that has them, and its band is all that they allow. A ring is at the edge of
 * that band, and looks here like all-to-all.
 */
final class InferredTraffic {
    /** The guess covers this many of the busiest senders, and as many receivers. */
    private static final int MOST_LEAVES = 64;

    private static final int ROUNDS = 12;

    private InferredTraffic() {}

    static List<VoqWindow> of(Map<String, LeafSummary.Traffic> leaves) {
        List<String> names = List.copyOf(leaves.keySet());
        List<LeafSummary.Traffic> traffic = List.copyOf(leaves.values());
        double[] sent =
                traffic.stream().mapToDouble(LeafSummary.Traffic::sentBps).toArray();
        double[] received =
                traffic.stream().mapToDouble(LeafSummary.Traffic::receivedBps).toArray();
        List<Integer> senders = busiest(sent)
                .filter(leaf -> !traffic.get(leaf).seesVoqs())
                .limit(MOST_LEAVES)
                .toList();
        if (senders.isEmpty()) {
            return List.of();
        }
        // Proportional fitting with an empty diagonal: entry (i, j) is from[i] * to[j].
        double[] to = received.clone();
        double[] from = fit(sent, to);
        for (int round = 0; round < ROUNDS; round++) {
            to = fit(received, from);
            from = fit(sent, to);
        }
        double total =
                Math.max(Arrays.stream(sent).sum(), Arrays.stream(received).sum());
        List<Integer> receivers = busiest(received).limit(MOST_LEAVES).toList();
        List<VoqWindow> rows = new ArrayList<>();
        for (int i : senders) {
            for (int j : receivers) {
                if (i != j) {
                    double least = Math.max(0, sent[i] + received[j] - total);
                    rows.add(row(names.get(i), names.get(j), from[i] * to[j], least, Math.min(sent[i], received[j])));
                }
            }
            double localBps = traffic.get(i).localBps();
            if (localBps > 0.02 * sent[i]) {
                rows.add(row(names.get(i), names.get(i), localBps, 0.9 * localBps, 1.1 * localBps));
            }
        }
        return rows;
    }

    private static double[] fit(double[] totals, double[] others) {
        double sum = Arrays.stream(others).sum();
        double[] factors = new double[totals.length];
        Arrays.setAll(factors, leaf -> sum > others[leaf] ? totals[leaf] / (sum - others[leaf]) : 0);
        return factors;
    }

    private static Stream<Integer> busiest(double[] bps) {
        return IntStream.range(0, bps.length)
                .filter(leaf -> bps[leaf] > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(leaf -> -bps[leaf]));
    }

    private static VoqWindow row(String from, String to, double bps, double lowBps, double highBps) {
        return VoqWindow.newBuilder()
                .setIngressDevice(from)
                .setEgressDevice(to)
                .setDrainedBps(bps)
                .setCreditBps(Estimates.band(lowBps, highBps, Basis.INFERRED))
                .setGuessed(true)
                .build();
    }
}
