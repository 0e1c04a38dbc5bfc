package io.fabrictwin.twin.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The distinct phases of a recording, however long it is. A phase like one already kept only adds to its time. Past the
 * limit, the two most alike become one, and the harder on the fabric stands for both.
 */
final class Phases {
    private static final int MOST = 48;
    private static final double ALIKE = 0.03;

    /** What another wiring adds to the distance, so that phases of one wiring merge first. */
    private static final double OTHER_WIRING = 0.05;

    private final List<Kept> kept = new ArrayList<>();
    private double blur;

    /**
     * @param burstBps what each leaf sends and receives during bursts
     * @param routes tells apart phases in which the same leaves send as much to different leaves, or are paused
     */
    private record Kept(Phase phase, Map<String, Double> burstBps, int routes, int wiring) {
        static Kept of(Phase phase) {
            Map<String, Double> burstBps = new TreeMap<>();
            int routes = 0;
            for (Job job : phase.jobs()) {
                for (Job.Share share : job.leaves()) {
                    burstBps.merge("from " + share.leaf(), share.upBps() / job.duty(), Double::sum);
                    burstBps.merge("to " + share.leaf(), share.downBps() / job.duty(), Double::sum);
                }
                routes += job.ports().hashCode() + (job.pausedSenders() ? 1 : 0) + (job.isHeldBack() ? 2 : 0);
                for (Job.Volume volume : job.volumes()) {
                    routes += volume.from().hashCode() * (volume.to().hashCode() | 1);
                }
            }
            return new Kept(
                    phase, burstBps, routes, phase.topology().live().cables().hashCode());
        }

        double hardness() {
            return burstBps.values().stream().mapToDouble(bps -> bps * bps).sum();
        }

        /** The most by which one of its leaves asks for more than in the other phase, as a share. */
        double excessOver(Kept other) {
            double excess = 0;
            for (Map.Entry<String, Double> leaf : burstBps.entrySet()) {
                double share = 1 - other.burstBps.getOrDefault(leaf.getKey(), 0.0) / leaf.getValue();
                excess = share > excess ? share : excess;
            }
            return excess;
        }

        double distance(Kept other) {
            return Math.max(excessOver(other), other.excessOver(this))
                    + (routes == other.routes ? 0 : ALIKE)
                    + (wiring == other.wiring ? 0 : OTHER_WIRING);
        }
    }

    void add(Phase phase) {
        if (phase.jobs().isEmpty()) {
            return;
        }
        Kept next = Kept.of(phase);
        kept.add(next);
        for (int i = 0; i < kept.size() - 1; i++) {
            if (kept.get(i).distance(next) < ALIKE) {
                merge(i, kept.size() - 1, kept.get(i).phase().sampledS() >= phase.sampledS());
                return;
            }
        }
        if (kept.size() > MOST) {
            mergeClosest();
        }
    }

    List<Phase> all() {
        return kept.stream().map(Kept::phase).toList();
    }

    /** The most by which a phase that was given up asked more of some leaf than the one that stands for it. */
    double blur() {
        return blur;
    }

    private void mergeClosest() {
        int first = 0;
        int second = 1;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < kept.size(); i++) {
            for (int j = i + 1; j < kept.size(); j++) {
                double distance = kept.get(i).distance(kept.get(j));
                if (distance < least) {
                    least = distance;
                    first = i;
                    second = j;
                }
            }
        }
        Kept a = kept.get(first);
        Kept b = kept.get(second);
        boolean keepFirst = a.hardness() >= b.hardness();
        blur = Math.max(blur, keepFirst ? b.excessOver(a) : a.excessOver(b));
        merge(first, second, keepFirst);
    }

    private void merge(int first, int second, boolean keepFirst) {
        Kept stays = kept.get(keepFirst ? first : second);
        Phase both = stays.phase()
                .standingFor(kept.get(keepFirst ? second : first).phase().seconds());
        kept.set(first, new Kept(both, stays.burstBps(), stays.routes(), stays.wiring()));
        kept.remove(second);
    }
}
