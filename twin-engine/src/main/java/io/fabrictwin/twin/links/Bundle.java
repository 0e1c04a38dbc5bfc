package io.fabrictwin.twin.links;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The links from one peer to a device, each known by the peer's name for it. */
final class Bundle {
    /** With fewer cells than this, a sample says nothing of loss. */
    private static final double FEWEST_CELLS = 1000;

    /** One window of one end of a link. */
    record Sample(String farName, CellCounts flow, double speedBps) {
        boolean isComparable() {
            return flow.steady() && flow.cells() > 0;
        }
    }

    private List<String> farNames = List.of();
    private List<SilentLoss> watches = List.of();

    /** Takes what the peer sent. Only one end of a cable keeps its balance, which is the same from both. */
    void addSent(List<Sample> sent, boolean keepsBalance) {
        for (Sample sample : sent) {
            SilentLoss watch = watch(sample.farName());
            double usual = meanOfOthers(sent, sample, false);
            if (watch != null && sample.flow().steady() && usual >= FEWEST_CELLS) {
                watch.sentShare(sample.flow().out() / usual);
            } else if (watch != null && keepsBalance && isAlone(sent, sample)) {
                watch.addFar(sample.flow());
            }
        }
    }

    /** Takes what the device received, and what a leaf's links usually did; that is NaN for an element. */
    void addReceived(List<Sample> received, double usualOfLeaf) {
        for (int i = 0; i < received.size(); i++) {
            Sample sample = received.get(i);
            CellCounts flow = sample.flow();
            double usual = meanOfOthers(received, sample, true);
            if (sample.isComparable() && usual >= FEWEST_CELLS) {
                watches.get(i).compareWithParallel(flow.in(), usual, flow.readNs());
                continue;
            }
            watches.get(i).addOwn(flow);
            if (sample.isComparable() && received.size() == 1 && usualOfLeaf >= FEWEST_CELLS) {
                watches.get(i).compareWithOthers(flow.in(), usualOfLeaf);
            }
        }
    }

    /** Makes its links those of the samples, in their order. */
    void align(List<Sample> received) {
        boolean same = received.size() == farNames.size();
        for (int i = 0; same && i < received.size(); i++) {
            same = received.get(i).farName().equals(farNames.get(i));
        }
        if (!same) {
            List<SilentLoss> kept = new ArrayList<>();
            for (Sample sample : received) {
                SilentLoss watch = watch(sample.farName());
                kept.add(watch == null || kept.contains(watch) ? new SilentLoss() : watch);
            }
            watches = List.copyOf(kept);
            farNames = List.copyOf(received.stream().map(Sample::farName).toList());
        }
    }

    List<SilentLoss> watches() {
        return watches;
    }

    @Nullable
    SilentLoss watch(String farName) {
        int index = farNames.indexOf(farName);
        return index < 0 ? null : watches.get(index);
    }

    /** Whether no parallel link is in use. */
    private static boolean isAlone(List<Sample> samples, Sample own) {
        for (Sample sample : samples) {
            if (sample.flow().steady() && !sample.farName().equals(own.farName())) {
                return false;
            }
        }
        return true;
    }

    /** Over the parallel links that were up throughout, and are as fast; NaN where there is none. */
    private static double meanOfOthers(List<Sample> samples, Sample own, boolean received) {
        double sum = 0;
        int count = 0;
        for (Sample sample : samples) {
            CellCounts flow = sample.flow();
            boolean alike = sample.speedBps() == own.speedBps() && flow.isOfSameSample(own.flow());
            if (alike && sample.isComparable() && !sample.farName().equals(own.farName())) {
                sum += received ? flow.in() : flow.out();
                count++;
            }
        }
        return sum / count;
    }
}
