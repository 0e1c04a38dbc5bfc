package io.fabrictwin.emulator.cells;

import org.jspecify.annotations.Nullable;

/** Bytes on their way from one port to another. Its owner hears of its progress by overriding. */
class Flow {
    final Port source;
    final Port destination;
    final int trafficClass;

    long unsentBytes;
    long deliveredBytes;
    long nextSequence;
    long highestDelivered;

    /** Whether its host has it in turn, or will once its pacing allows. */
    boolean waiting;

    @Nullable
    Voq voq;

    @Nullable
    RateControl rateControl;

    Flow(Port source, Port destination, int trafficClass) {
        this.source = source;
        this.destination = destination;
        this.trafficClass = trafficClass;
    }

    /** The last byte on offer has left the host. */
    void onSent(long nowPs) {}

    /** More has arrived, as of a time that may lie a little ahead. */
    void onDelivered(long atPs) {}
}
