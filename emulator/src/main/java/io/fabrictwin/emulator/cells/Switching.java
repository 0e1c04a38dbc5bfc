package io.fabrictwin.emulator.cells;

/** What lies between the hosts: a scheduled fabric, or packet switches. */
interface Switching {

    /** A packet has wholly arrived at its ingress port. */
    void receive(Packet packet, long nowPs);

    /** A port went up or down, or its host changed its pace. */
    void portChanged(Port port, long nowPs);

    /** Some node changed its mind about a link. */
    void routesChanged(long nowPs);

    /** A leaf lost power, and all that it held. */
    void leafLost(int leaf, long nowPs);
}
