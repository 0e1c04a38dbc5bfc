package io.fabrictwin.twin.watermarks;

import org.jspecify.annotations.Nullable;

/**
 * Bytes that ingress ports held at their peaks, and that are taken to have been for one VOQ or one egress port.
 *
 * @param steadyBytes held because they drain more slowly than they come, in every burst alike
 * @param chanceBytes held because senders with many destinations happened to pick the same one
 * @param leastBytes with {@code mostBytes}, the range of the two together, where their destination or size is in doubt
 * @param pausedShare of the bytes, those that came in while the port was at its pause threshold
 * @param scatter how much the log of the peak differs between similar ports of a leaf; NaN where a port has no like
 * @param leastWaitNs the wait that a sender's own pause time shows; 0 where it shows none
 */
public record Backlog(
        double steadyBytes,
        double chanceBytes,
        double leastBytes,
        double mostBytes,
        double pausedShare,
        double scatter,
        double leastWaitNs,
        Span span) {
    public static Backlog none(Span span) {
        return new Backlog(0, 0, 0, 0, 0, 0, 0, span);
    }

    public double bytes() {
        return steadyBytes + chanceBytes;
    }

    /** A share of each kind of bytes. At most, what was taken for chance is steady too. */
    public Backlog part(double ofSteady, double ofChance) {
        double steady = ofSteady * steadyBytes;
        double chance = ofChance * chanceBytes;
        double share = bytes() > 0 ? (steady + chance) / bytes() : ofSteady;
        return new Backlog(
                steady,
                chance,
                share * leastBytes,
                Math.max(share, ofSteady) * mostBytes,
                pausedShare,
                scatter,
                leastWaitNs,
                span);
    }

    /** The same bytes, of which a share came about by chance, with the scatter that tells of their timing. */
    public Backlog explained(double chanceShare, double timingScatter) {
        return new Backlog(
                (1 - chanceShare) * bytes(),
                chanceShare * bytes(),
                leastBytes,
                mostBytes,
                pausedShare,
                timingScatter,
                leastWaitNs,
                span);
    }

    public Backlog between(double least, double most) {
        return new Backlog(
                steadyBytes,
                chanceBytes,
                Math.min(least, leastBytes),
                Math.max(most, mostBytes),
                pausedShare,
                scatter,
                leastWaitNs,
                span);
    }

    /** The sum. It has the span of the larger part, unless the other also counts for much. */
    public Backlog plus(@Nullable Backlog other) {
        if (other == null) {
            return this;
        }
        double bytes = bytes() + other.bytes();
        double own = bytes > 0 ? bytes() / bytes : 0.5;
        return new Backlog(
                steadyBytes + other.steadyBytes,
                chanceBytes + other.chanceBytes,
                leastBytes + other.leastBytes,
                mostBytes + other.mostBytes,
                own * pausedShare + (1 - own) * other.pausedShare,
                own * scatter + (1 - own) * other.scatter,
                own * leastWaitNs + (1 - own) * other.leastWaitNs,
                own > 0.8 ? span : own < 0.2 ? other.span : span.with(other.span));
    }
}
