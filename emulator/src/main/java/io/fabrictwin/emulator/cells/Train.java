package io.fabrictwin.emulator.cells;

/**
 * Packets that left a VOQ together and were packed into the same cells. It fires when its last cell has reached the
 * egress leaf. One lost cell loses it all.
 */
final class Train extends Event {
    final PacketList packets = new PacketList();
    Voq voq;
    int egressLeaf;
    int cells;
    double cellsPerByte;
    double costPerByte;
    int piecesLeft;
    long lastArrivalPs;
    boolean broken;
    boolean arrived;

    Train(Voq voq) {
        this.voq = voq;
    }

    @Override
    void fire(long nowPs) {
        arrived = true;
        voq.scheduler.reassemble(voq, nowPs);
    }
}
