package io.fabrictwin.emulator.cells;

import java.util.List;

/**
 * Keeps the credits of all a leaf's ports within what its live links can bring, and holds them back while an element's
 * queue toward it is long (the part that RCI plays in the chips).
 */
final class EgressLeaf {
    private final List<Channel> links;
    private final long toleratedPs;
    private double psPerByte;
    private long freePs;
    private long congestedUntilPs;

    EgressLeaf(Plant plant, int leaf) {
        links = plant.mesh.upFrom(leaf);
        linksChanged();
        // Throttling for less than the time that a credit takes to act would leave the links idle.
        long loopPs = 2 * Picos.of(plant.hardware.creditDelayNs(2 * plant.topology.stages()));
        toleratedPs = loopPs + (long) (4 * psPerByte * plant.topology.portCount(leaf) * plant.hardware.packetBytes());
    }

    void linksChanged() {
        double liveBps = links.stream()
                .mapToDouble(link -> link.usableLocally ? link.speedBps() : 0)
                .sum();
        psPerByte = liveBps == 0 ? 0 : Picos.perByte(liveBps);
    }

    void sawBacklog(long untilPs) {
        congestedUntilPs = Math.max(congestedUntilPs, untilPs - toleratedPs);
    }

    /** Returns when a credit for so many bytes may be sent. */
    long reserve(long bytes, long nowPs) {
        long atPs = Math.max(nowPs, Math.max(freePs, congestedUntilPs));
        freePs = atPs + (long) (bytes * psPerByte);
        return atPs;
    }
}
