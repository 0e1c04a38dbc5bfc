package io.fabrictwin.twin.links;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The cells that a link's far end sent and this end never counted. */
final class LossWatch {
    private final Shortfall shortfall = new Shortfall();
    private @Nullable Balance balance;
    /** What the far end last sent on this link, over the mean of its parallel ones. */
    private double sentShare = 1;

    private boolean compared;
    private boolean alarmed;
    private long sinceNs;
    private double lost;
    private double sent;

    void sentShare(double share) {
        sentShare = share;
    }

    /** Takes a sample of a link that has parallel ones, each of which received {@code usual} cells. */
    void compare(double received, double usual, long nowNs) {
        double missing = 1 - received / usual / Math.min(1, sentShare);
        if (Double.isFinite(missing)) {
            balance = null;
            shortfall.add(missing, usual);
            count(missing * usual, usual, shortfall.isSuspect(), shortfall.isAlarmed(), nowNs);
        }
    }

    /** Takes the samples of a link that has no parallel one. Either may be missing. */
    void balance(@Nullable Flow own, @Nullable Flow far, long nowNs) {
        Balance books = balance == null ? new Balance() : balance;
        balance = books;
        if (far != null) {
            books.addFar(far);
        }
        if (own != null) {
            books.addOwn(own);
        }
        books.drainInto(this, nowNs);
    }

    void count(double missing, double cells, boolean suspect, boolean alarm, long nowNs) {
        sinceNs = !suspect ? 0 : sinceNs == 0 ? nowNs : sinceNs;
        lost = suspect ? lost + missing : 0;
        sent = suspect ? sent + cells : 0;
        alarmed = alarm;
        compared = true;
    }

    /** 0 until a loss stands out from the noise, and NaN where nothing could be compared. */
    double ratio() {
        return alarmed ? Math.max(0, Math.min(1, lost / sent)) : compared ? 0 : Double.NaN;
    }

    @Nullable
    Decay decay() {
        if (!alarmed) {
            return null;
        }
        String how = balance == null
                ? "receives %.2g%% fewer cells than its parallel links"
                : "and its far end count %.2g%% fewer cells received than sent";
        return new Decay(sinceNs, String.format(Locale.ROOT, how, 100 * ratio()), Math.max(0, lost));
    }

    void save(Encoder out) {
        shortfall.save(out);
        out.real(sentShare)
                .flag(compared)
                .flag(alarmed)
                .number(sinceNs)
                .real(lost)
                .real(sent)
                .flag(balance != null);
        if (balance != null) {
            balance.save(out);
        }
    }

    static LossWatch read(Decoder in) {
        LossWatch watch = new LossWatch();
        watch.shortfall.restore(in);
        watch.sentShare = in.real();
        watch.compared = in.flag();
        watch.alarmed = in.flag();
        watch.sinceNs = in.number();
        watch.lost = in.real();
        watch.sent = in.real();
        watch.balance = in.flag() ? Balance.read(in) : null;
        return watch;
    }
}
