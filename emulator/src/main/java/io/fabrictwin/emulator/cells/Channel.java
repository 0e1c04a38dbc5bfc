package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Fault;
import java.util.ArrayList;
import java.util.List;

/** One direction of a link, or of several that behave alike, with its counters. */
final class Channel {
    /** Control cells and pipeline work that a cell costs whatever it carries, in bytes' worth of time. */
    private static final int CELL_OVERHEAD_BYTES = 16;

    private static final int MIN_CELL_BYTES = 64;

    /** Opposite directions differ in the last bit. */
    final int id;

    final int from;
    final int to;
    final boolean upward;
    final long linkSpeedBps;

    /** The scripted faults that can take it down, or that corrupt what it carries. */
    final List<Fault> faults = new ArrayList<>();

    int links;
    double psPerByte;
    double linkPsPerByte;
    boolean troubled;

    /** When all that is queued for it will have been sent. */
    long freePs;

    boolean up = true;
    boolean isolated;

    /** Whether its own ends believe that it can be used. */
    boolean usableLocally = true;

    /** Whether the rest of the fabric does. */
    boolean usableRemotely = true;

    double sentBytes;
    double sentCells;
    final Damage damage = new Damage();

    /** Kept apart, so that what every cell touches fits in fewer cache lines. */
    static final class Damage {
        double lostBytes;
        double lostCells;
        double correctedErrors;
        long crcErrors;
        long flaps;
    }

    Channel(int id, int from, int to, long linkSpeedBps) {
        this.id = id;
        this.from = from;
        this.to = to;
        this.linkSpeedBps = linkSpeedBps;
        upward = id % 2 == 0;
        linkPsPerByte = Picos.perByte((double) linkSpeedBps);
    }

    void addLink() {
        psPerByte = linkPsPerByte / ++links;
    }

    double speedBps() {
        return (double) links * linkSpeedBps;
    }

    /** A link's speed is that of full cells' payload, so a short cell costs more than its bytes. */
    static double costBytes(int payloadBytes, int cellBytes) {
        return payloadBytes == cellBytes
                ? cellBytes
                : (double) cellBytes
                        * (Math.max(payloadBytes, MIN_CELL_BYTES) + CELL_OVERHEAD_BYTES)
                        / (cellBytes + CELL_OVERHEAD_BYTES);
    }
}
