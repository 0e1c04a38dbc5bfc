package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.EntityTable;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * A leaf's live fabric links. What is not known is NaN.
 *
 * @param elements the hashes of the names of its elements, rising; empty where some link does not name its peer
 * @param elementBps the live capacity to each of them
 * @param down how many links are down or isolated
 */
@SuppressWarnings("ArrayRecordComponent") // Sent with every note, and never compared.
public record LeafLinks(
        int[] elements,
        double[] elementBps,
        double capacityBps,
        double linkBps,
        int down,
        double inBps,
        double outBps) {

    public static final LeafLinks UNKNOWN =
            new LeafLinks(new int[0], new double[0], Double.NaN, Double.NaN, 0, Double.NaN, Double.NaN);

    static LeafLinks of(EntityTable links) {
        if (links.size() == 0) {
            return UNKNOWN;
        }
        Map<Integer, Double> byElement = new TreeMap<>();
        boolean named = true;
        int live = 0;
        double capacityBps = 0;
        double inBps = 0;
        double outBps = 0;
        for (int row = 0; row < links.size(); row++) {
            Endpoint peer = links.peer(row);
            double bps = links.isLive(row) ? links.level(row, Metric.SPEED_BPS) : 0;
            if (peer != null) {
                byElement.merge(peer.device().hashCode(), bps, Double::sum);
            }
            if (links.isLive(row)) {
                named &= peer != null;
                live++;
                capacityBps += bps;
                inBps += 8 * links.rate(row, Metric.IN_BYTES);
                outBps += 8 * links.rate(row, Metric.OUT_BYTES);
            }
        }
        if (!named) {
            byElement.clear();
        }
        return new LeafLinks(
                byElement.keySet().stream().mapToInt(hash -> hash).toArray(),
                byElement.values().stream().mapToDouble(bps -> bps).toArray(),
                capacityBps,
                capacityBps / live,
                links.size() - live,
                inBps,
                outBps);
    }

    /** The capacity between two leaves on the same elements; NaN where they share none, or do not say. */
    public double toward(LeafLinks other) {
        double sharedBps = 0;
        boolean shares = false;
        for (int i = 0, j = 0; i < elements.length && j < other.elements.length; ) {
            int order = Integer.compare(elements[i], other.elements[j]);
            if (order == 0) {
                shares = true;
                sharedBps += Math.min(elementBps[i], other.elementBps[j]);
            }
            i += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        return shares ? sharedBps : Double.NaN;
    }

    /** Whether both leaves name their elements, and have none in common. */
    public boolean isApartFrom(LeafLinks other) {
        for (int element : elements) {
            if (Arrays.binarySearch(other.elements, element) >= 0) {
                return false;
            }
        }
        return elements.length > 0 && other.elements.length > 0;
    }
}
