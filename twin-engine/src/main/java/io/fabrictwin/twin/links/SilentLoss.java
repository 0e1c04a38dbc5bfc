package io.fabrictwin.twin.links;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The cells that a link's far end sent and this end never counted. */
final class SilentLoss {
    private final ParallelLinkLossDetector shortfall = new ParallelLinkLossDetector();
    /** Kept while the link has no parallel one to be compared with. */
    private @Nullable SingleLinkLossDetector balance;
    /** What the far end last sent on this link, over the mean of its parallel ones. */
    private double sentShare = 1;

    private double lacking;
    private boolean compared;
    private boolean alarmed;
    private long sinceNs;
    private double lost;
    private double sent;

    void sentShare(double share) {
        sentShare = share;
    }

    /** Takes a sample of a link that has parallel ones, each of which received {@code usual} cells. */
    void compareWithParallel(double received, double usual, long nowNs) {
        double missing = 1 - received / usual / Math.min(1, sentShare);
        if (Double.isFinite(missing)) {
            balance = null;
            shortfall.add(missing, usual);
            boolean suspect = shortfall.isSuspect();
            conclude(shortfall.isAlarmed(), suspect ? lost + missing * usual : 0, suspect ? sent + usual : 0, nowNs);
        }
    }

    /** Takes a sample of a leaf's lone link. A shortfall may also be another cable's loss, so it only corroborates. */
    void compareWithOthers(double received, double usual) {
        shortfall.add(1 - received / usual, usual);
        lacking = shortfall.isSuspect() ? lacking + usual - received : 0;
    }

    void addFar(CellCounts flow) {
        balance = balance == null ? new SingleLinkLossDetector() : balance;
        balance.addFar(flow);
    }

    void addOwn(CellCounts flow) {
        if (balance != null) {
            balance.addOwn(flow);
        }
    }

    /** NaN where no balance is kept. */
    double swing() {
        return balance != null && balance.hasCompared() ? balance.swing() : Double.NaN;
    }

    void judgeBalance(int siblings, double theirSwing, long nowNs) {
        if (balance != null && balance.hasCompared()) {
            boolean alarm = balance.judge(
                    new SingleLinkLossDetector.Siblings(siblings, theirSwing, shortfall.isAlarmed() ? lacking : 0));
            conclude(alarm, balance.lost(), balance.carried(), nowNs);
        }
    }

    private void conclude(boolean alarm, double lostCells, double sentCells, long nowNs) {
        sinceNs = sentCells == 0 ? 0 : sinceNs == 0 ? nowNs : sinceNs;
        lost = lostCells;
        sent = sentCells;
        alarmed = alarm && sentCells > 0;
        compared = true;
    }

    /** 0 until a loss stands out from the noise, and NaN where nothing could be compared. */
    double ratio() {
        return alarmed ? Math.max(0, Math.min(1, lost / sent)) : compared ? 0 : Double.NaN;
    }

    @Nullable
    Degradation decay() {
        if (!alarmed) {
            return null;
        }
        String share = String.format(Locale.ROOT, "%.2g%%", 100 * ratio());
        String evidence = balance == null
                ? "receives " + share + " fewer cells than its parallel links"
                : "and its far end count " + share + " fewer cells received than sent";
        return new Degradation(sinceNs, evidence, Math.max(0, lost), 0);
    }
}
