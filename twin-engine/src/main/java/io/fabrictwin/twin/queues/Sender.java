package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.latency.Route;
import io.fabrictwin.twin.senders.LeafLinks;
import io.fabrictwin.twin.senders.SenderLoad;
import java.util.ArrayList;
import java.util.List;

/** One sending leaf, as one receiving leaf sees it in one window. */
final class Sender {
    final String name;
    final SenderLoad load;
    final boolean local;
    final Route route;

    /** False where its note is held over from an earlier window. */
    final boolean fresh;

    /** The capacity between the two; NaN where their own links do not tell it. */
    final double pairBps;

    final List<VoqState> flows = new ArrayList<>();

    /** What its VOQs toward this leaf drain during a burst, if the fabric lets them. */
    double burstBps;

    /** What its ports offer during a burst beyond that. */
    double ungrantedBps;

    Sender(String name, SenderLoad load, boolean local, boolean fresh, LeafLinks receiver) {
        this.name = name;
        this.load = load;
        this.local = local;
        this.fresh = fresh;
        pairBps = load.uplinks().toward(receiver);
        boolean apart = Double.isNaN(pairBps) && load.uplinks().isApartFrom(receiver);
        route = local ? Route.WITHIN_LEAF : apart ? Route.TWO_STAGES : Route.ONE_STAGE;
    }
}
