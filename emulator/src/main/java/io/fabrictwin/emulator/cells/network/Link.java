package io.fabrictwin.emulator.cells.network;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.scenario.Fault;
import java.util.ArrayList;
import java.util.List;

/** One direction of a cable, or of several that behave alike, with its counters. */
public final class Link {
    /** Control cells and pipeline work that a cell costs whatever it carries, in bytes' worth of time. */
    private static final int CELL_OVERHEAD_BYTES = 16;

    private static final int MIN_CELL_BYTES = 64;

    /** Opposite directions differ in the last bit. */
    public final int id;

    public final int from;
    public final int to;
    public final boolean upward;
    public final long linkSpeedBps;

    /** The scripted faults that can take it down, or that corrupt what it carries. */
    public final List<Fault> faults = new ArrayList<>();

    /** How many cables it stands for. */
    public int members;

    public double psPerByte;
    public double linkPsPerByte;
    public boolean hasFaults;

    /** When all that is queued for it will have been sent. */
    public long freePs;

    public boolean up = true;
    public boolean isolated;

    /** Whether its own ends believe that it can be used. */
    public boolean usableLocally = true;

    /** Whether the rest of the fabric does. */
    public boolean usableRemotely = true;

    public double sentBytes;
    public double sentCells;
    public final Errors errors = new Errors();

    /** Kept apart, so that what every cell touches fits in fewer cache lines. */
    public static final class Errors {
        public double lostBytes;
        public double lostCells;
        public double correctedErrors;
        public long crcErrors;
        public long flaps;
    }

    Link(int id, int from, int to, long linkSpeedBps) {
        this.id = id;
        this.from = from;
        this.to = to;
        this.linkSpeedBps = linkSpeedBps;
        upward = id % 2 == 0;
        linkPsPerByte = Picos.perByte((double) linkSpeedBps);
    }

    void addMember() {
        psPerByte = linkPsPerByte / ++members;
    }

    public double speedBps() {
        return (double) members * linkSpeedBps;
    }

    /** A link's speed is that of full cells' payload, so a short cell costs more than its bytes. */
    public static double costBytes(int payloadBytes, int cellBytes) {
        return payloadBytes == cellBytes
                ? cellBytes
                : (double) cellBytes
                        * (Math.max(payloadBytes, MIN_CELL_BYTES) + CELL_OVERHEAD_BYTES)
                        / (cellBytes + CELL_OVERHEAD_BYTES);
    }
}
