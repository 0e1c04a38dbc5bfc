package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.topology.Topology;
import java.util.ArrayList;
import java.util.List;

/** A port to a host: its state and counters. */
final class Port {
    final int id;
    final int leaf;
    final double psPerByte;
    final List<Fault> faults = new ArrayList<>();

    boolean up = true;

    /** The share of its speed that the host accepts; 0 while it is stalled. */
    double accepted = 1;

    long inBytes;
    long outBytes;
    long pfcOutFrames;
    double pfcInFrames;
    double correctedErrors;
    long crcErrors;
    long flaps;

    Port(Topology topology, int id) {
        this.id = id;
        leaf = topology.leafOf(id);
        psPerByte = Picos.perByte((double) topology.portSpeedBps(id));
    }

    boolean drains() {
        return up && accepted > 0;
    }

    /** Only while it {@link #drains()}. */
    long sendingPs(long bytes) {
        return (long) (bytes * psPerByte / accepted);
    }
}
