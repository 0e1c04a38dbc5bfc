package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.network.Port;

/** What lies between the hosts: a scheduled fabric, or packet switches. */
public interface Switching {

    Ingress ingressOf(Flow flow);

    /** A port went up or down, or its host changed its pace. */
    void portChanged(Port port, long nowPs);

    /** Some node changed its mind about a link. */
    void routesChanged(long nowPs);

    /** A leaf lost power, and all that it held. */
    void leafLost(int leaf, long nowPs);
}
