package io.fabrictwin.twin.queues;

import java.util.ArrayList;
import java.util.List;

/** One sending leaf, as one receiving leaf sees it in one window. */
final class Sender {
    final String name;
    final SenderLoad load;
    final boolean local;

    /** False where its note is held over from an earlier window. */
    final boolean fresh;

    /** The capacity between the two; NaN where their own links do not tell it. */
    final double pairBps;

    final List<Flow> flows = new ArrayList<>();

    /** What its VOQs toward this leaf drain during a burst, if the fabric lets them. */
    double burstBps;

    /** What its ports offer during a burst beyond that. */
    double ungrantedBps;

    Sender(String name, SenderLoad load, boolean local, boolean fresh, double pairBps) {
        this.name = name;
        this.load = load;
        this.local = local;
        this.fresh = fresh;
        this.pairBps = pairBps;
    }
}
