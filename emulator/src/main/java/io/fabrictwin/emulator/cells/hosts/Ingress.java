package io.fabrictwin.emulator.cells.hosts;

/** Where a flow's packets enter the fabric: its VOQ, or its leaf's packet switch. */
public interface Ingress {
    /** A packet has wholly arrived at its ingress port. */
    void receive(Packet packet, long nowPs);
}
