package io.fabrictwin.emulator.cells.network;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.topology.Topology;
import java.util.ArrayList;
import java.util.List;

/** A port to a host: its state and counters. */
public final class Port {
    public final int id;
    public final int leaf;

    /** Whether it leads to one of the leaf's reduction engines, and not to a host. */
    public final boolean internal;

    public final double psPerByte;
    public final List<Fault> faults = new ArrayList<>();

    public boolean up = true;

    /** The share of its speed that the host accepts; 0 while it is stalled. */
    public double accepted = 1;

    /** What its leaf's VOQs hold of the packets that came in by it. */
    public long heldBytes;

    /** The most that this has been since it was last read. */
    public long peakHeldBytes;

    /** For how long its slow host has kept it paused. */
    public long pausedByHostPs;

    public long inBytes;
    public long outBytes;
    public long pfcOutFrames;
    public double pfcInFrames;
    public double correctedErrors;
    public long crcErrors;
    public long flaps;

    /** Internal ports are numbered after the real ones, and each takes its leaf and speed from a real one. */
    Port(Topology topology, int id) {
        this.id = id;
        int real = id % topology.ports();
        internal = id != real;
        leaf = topology.leafOf(real);
        psPerByte = Picos.perByte((double) topology.portSpeedBps(real));
    }

    public boolean drains() {
        return up && accepted > 0;
    }

    /** Only while it {@link #drains()}. */
    public long sendingPs(long bytes) {
        return (long) (bytes * psPerByte / accepted);
    }
}
