package io.fabrictwin.emulator.cells.scheduled;

import io.fabrictwin.emulator.cells.events.Event;
import io.fabrictwin.emulator.cells.hosts.Packet;
import org.jspecify.annotations.Nullable;

/**
 * Packets that left a VOQ together and were packed into the same cells. It fires when its last cell has reached the
 * egress leaf. One lost cell loses it all.
 */
final class CellBatch extends Event {
    /** The first of its packets, which are linked through themselves. */
    @Nullable
    Packet first;

    /** The next to leave its VOQ, or the next spare one. */
    @Nullable
    CellBatch next;

    int bytes;
    Voq voq;
    int egressLeaf;
    int cells;
    double cellsPerByte;
    double costPerByte;
    int sharesLeft;
    long lastArrivalPs;
    boolean broken;
    boolean arrived;

    CellBatch(Voq voq) {
        this.voq = voq;
    }

    @Override
    protected void fire(long nowPs) {
        arrived = true;
        voq.scheduler.reassemble(voq, nowPs);
    }
}
