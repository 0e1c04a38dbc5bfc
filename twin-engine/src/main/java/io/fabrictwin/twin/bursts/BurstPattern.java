package io.fabrictwin.twin.bursts;

/**
 * One guess at how a burst reaches a port. It has no units: a burst is one byte on average, and the port sends one byte
 * in one unit of time.
 *
 * @param pieces how many messages each VOQ receives in a burst
 * @param span the time over which the messages start, at random
 * @param inTurn whether each message has a slot of its own, VOQ after VOQ, which the span only delays
 * @param pace the rate at which a message arrives; 1 is line rate, and less is a sender that interleaves its messages
 * @param pieceSpread the standard deviation of the log of a message's size
 * @param burstSpread the same of a whole burst's size
 * @param pauseAt the share of its natural peak at which a VOQ pauses its senders; infinite where it never does
 */
public record BurstPattern(
        int pieces, double span, boolean inTurn, double pace, double pieceSpread, double burstSpread, double pauseAt) {

    /** Whether each sender spreads its messages over the whole burst, and so sends none at line rate. */
    public boolean interleaved() {
        return pace < 1;
    }
}
