package io.fabrictwin.emulator.cells;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Carries trains across the links. Each channel is a first-in, first-out queue, kept as the time at which it will be
 * free, so a cell costs one event for each element that it enters.
 */
final class CellPaths {
    private final Plant plant;
    private final EventQueue events;
    private final Routes routes;
    private final EgressLeaf[] egress;
    private final boolean byCell;
    private final int cellBytes;
    private final int leaves;
    private final long linkBufferBytes;

    private final ArrayDeque<Train> spareTrains = new ArrayDeque<>();
    private @Nullable Piece sparePieces;

    /**
     * A cell, or in the credit mode a train's whole share of one channel, on its way into an element. It fires as it
     * leaves the link's queue, one hop's delay before it arrives. That delay is the same on every link, so each element
     * sees its cells in their true order, and the many that are in the fibres need not wait in memory.
     */
    private final class Piece extends Event {
        Train train;
        Channel cameBy;
        int bytes;

        @Nullable
        Piece nextSpare;

        Piece(Train train, Channel cameBy) {
            this.train = train;
            this.cameBy = cameBy;
        }

        @Override
        void fire(long nowPs) {
            nextSpare = sparePieces;
            sparePieces = this;
            forward(train, cameBy, bytes, nowPs + plant.hopDelayPs);
        }
    }

    CellPaths(Plant plant, EgressLeaf[] egress) {
        this.plant = plant;
        this.egress = egress;
        events = plant.events;
        routes = plant.routes;
        byCell = plant.detail == Detail.CELL;
        cellBytes = plant.hardware.cellBytes();
        leaves = plant.topology.leaves();
        linkBufferBytes = plant.hardware.linkBufferBytes();
    }

    Train newTrain(Voq voq) {
        Train train = spareTrains.isEmpty() ? new Train(voq) : spareTrains.pop();
        train.voq = voq;
        train.egressLeaf = voq.scheduler.port.leaf;
        train.cells = 0;
        train.lastArrivalPs = 0;
        train.broken = false;
        train.arrived = false;
        voq.inFlight.add(train);
        return train;
    }

    void recycle(Train train) {
        spareTrains.push(train);
    }

    /** Sprays a train from its leaf. Returns when the last of the links that it took will be free. */
    long send(Train train, int leaf, long nowPs) {
        Spray spray = routes.toward(leaf, train.egressLeaf);
        int bytes = (int) train.packets.bytes();
        train.cells = plant.cellsIn(bytes);
        train.piecesLeft = 1;
        long freePs = nowPs;
        if (spray.isEmpty()) {
            train.broken = true;
            plant.tally.cellsLost += train.cells;
        } else {
            freePs = byCell ? sprayCells(train, spray, bytes, nowPs) : spread(train, spray, bytes, nowPs);
        }
        pieceDone(train, nowPs);
        return freePs;
    }

    private long sprayCells(Train train, Spray spray, int bytes, long nowPs) {
        long freePs = nowPs;
        train.piecesLeft += train.cells;
        for (int left = bytes; left > 0; left -= cellBytes) {
            int payload = Math.min(left, cellBytes);
            Channel channel = spray.next(payload);
            transmit(train, channel, payload, nowPs);
            freePs = Math.max(freePs, channel.freePs);
        }
        return freePs;
    }

    private long spread(Train train, Spray spray, int bytes, long nowPs) {
        int full = (train.cells - 1) * cellBytes;
        train.cellsPerByte = (double) train.cells / bytes;
        train.costPerByte = (full + Channel.costBytes(bytes - full, cellBytes)) / bytes;
        long freePs = nowPs;
        double due = 0.5;
        int sent = 0;
        for (int i = 0; i < spray.channels.length; i++) {
            due += bytes * spray.shares[i];
            int share = (int) due - sent;
            if (share > 0) {
                sent += share;
                train.piecesLeft++;
                transmit(train, spray.channels[i], share, nowPs);
                freePs = Math.max(freePs, spray.channels[i].freePs);
            }
        }
        return freePs;
    }

    private void forward(Train train, Channel cameBy, int bytes, long nowPs) {
        Spray spray = routes.toward(cameBy.to, train.egressLeaf);
        if (spray.isEmpty() || (!cameBy.upward && spray.channels[0].upward)) {
            plant.tally.cellsLost += byCell ? 1 : bytes * train.cellsPerByte;
            train.broken = true;
            pieceDone(train, nowPs);
            return;
        }
        Channel channel = spray.next(bytes);
        transmit(train, channel, bytes, nowPs);
        // Back-pressure: a full queue stops the link that feeds it until there is room again.
        long roomPs = channel.freePs - (long) (linkBufferBytes * channel.linkPsPerByte);
        if (roomPs > nowPs && roomPs > cameBy.freePs) {
            cameBy.freePs = roomPs;
        }
        if (channel.to < leaves) {
            egress[channel.to].sawBacklog(channel.freePs);
        }
    }

    private void transmit(Train train, Channel channel, int bytes, long nowPs) {
        double cells = byCell ? 1 : bytes * train.cellsPerByte;
        double cost = byCell ? Channel.costBytes(bytes, cellBytes) : bytes * train.costPerByte;
        long startPs = Math.max(nowPs, channel.freePs);
        channel.freePs = startPs + (long) (cost * channel.psPerByte + 0.5);
        channel.sentBytes += bytes;
        channel.sentCells += cells;
        long sentPs = byCell ? channel.freePs : lastCellSentPs(train, channel, startPs, nowPs);
        long arrivalPs = sentPs + plant.hopDelayPs;
        if (channel.troubled && plant.losses.strike(channel, bytes, cells, false, startPs, arrivalPs)) {
            train.broken = true;
            // Of a larger piece, the other cells go on.
            if (byCell || !channel.up) {
                pieceDone(train, arrivalPs);
                return;
            }
        }
        if (channel.to < leaves) {
            pieceDone(train, arrivalPs);
            return;
        }
        Piece piece = sparePieces == null ? new Piece(train, channel) : sparePieces;
        sparePieces = piece.nextSpare;
        piece.train = train;
        piece.cameBy = channel;
        piece.bytes = bytes;
        events.add(piece, sentPs);
    }

    /** Past the first link, a piece's cells stream through: it is late by its wait and one cell, not by its length. */
    private long lastCellSentPs(Train train, Channel channel, long startPs, long nowPs) {
        long cellPs = (long) (train.costPerByte / train.cellsPerByte * channel.linkPsPerByte);
        return channel.from < leaves ? Math.max(channel.freePs, nowPs + cellPs) : startPs + cellPs;
    }

    private void pieceDone(Train train, long atPs) {
        train.lastArrivalPs = Math.max(train.lastArrivalPs, atPs);
        if (--train.piecesLeft == 0) {
            events.add(train, train.lastArrivalPs);
        }
    }
}
