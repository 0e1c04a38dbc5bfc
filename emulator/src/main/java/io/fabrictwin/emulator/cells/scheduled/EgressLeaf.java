package io.fabrictwin.emulator.cells.scheduled;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.network.Link;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import java.util.List;

/**
 * Keeps the credits of all a leaf's ports within what its live links can bring, and holds them back while an element's
 * queue toward it is long (the part that RCI plays in the chips).
 */
final class EgressLeaf {
    private final List<Link> links;
    private final long toleratedPs;
    private double psPerByte;
    private long freePs;
    private long congestedUntilPs;

    EgressLeaf(SimulationContext context, int leaf) {
        links = context.graph.upFrom(leaf);
        linksChanged();
        // Throttling for less than the time that a credit takes to act would leave the links idle.
        long loopPs = 2 * Picos.of(context.hardware.creditDelayNs(2 * context.topology.stages()));
        toleratedPs =
                loopPs + (long) (4 * psPerByte * context.topology.portCount(leaf) * context.hardware.packetBytes());
    }

    void linksChanged() {
        double liveBps = links.stream()
                .mapToDouble(link -> link.usableLocally ? link.speedBps() : 0)
                .sum();
        psPerByte = liveBps == 0 ? 0 : Picos.perByte(liveBps);
    }

    void sawBacklog(long untilPs) {
        congestedUntilPs = Picos.later(congestedUntilPs, untilPs - toleratedPs);
    }

    /** Returns when a credit for so many bytes may be sent. */
    long reserve(long bytes, long nowPs) {
        long atPs = Math.max(nowPs, Math.max(freePs, congestedUntilPs));
        freePs = atPs + (long) (bytes * psPerByte);
        return atPs;
    }
}
