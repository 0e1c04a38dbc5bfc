package io.fabrictwin.emulator.cells.scheduled;

import io.fabrictwin.emulator.cells.events.Event;
import io.fabrictwin.emulator.cells.events.EventQueue;
import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.network.Link;
import io.fabrictwin.emulator.cells.network.Routes;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.cells.network.SprayGroup;
import org.jspecify.annotations.Nullable;

/**
 * Carries batches across the links. Each link is a first-in, first-out queue, kept as the time at which it will be
 * free, so a cell costs one event for each element that it enters.
 */
final class CellPaths {
    private final SimulationContext context;
    private final EventQueue events;
    private final Routes routes;
    private final EgressLeaf[] egress;
    private final boolean byCell;
    private final int cellBytes;
    private final int leaves;
    private final long linkBufferBytes;

    private @Nullable CellBatch spareBatches;
    private @Nullable LinkShare spareShares;

    /**
     * A cell, or in the credit mode a batch's whole share of one link, on its way into an element. It fires as it
     * leaves the link's queue, one hop's delay before it arrives. That delay is the same on every link, so each element
     * sees its cells in their true order, and the many that are in the fibres need not wait in memory.
     */
    private final class LinkShare extends Event {
        CellBatch batch;
        Link cameBy;
        int bytes;

        @Nullable
        LinkShare nextSpare;

        LinkShare(CellBatch batch, Link cameBy) {
            this.batch = batch;
            this.cameBy = cameBy;
        }

        @Override
        protected void fire(long nowPs) {
            nextSpare = spareShares;
            spareShares = this;
            forward(batch, cameBy, bytes, nowPs + context.hopDelayPs);
        }
    }

    CellPaths(SimulationContext context, EgressLeaf[] egress) {
        this.context = context;
        this.egress = egress;
        events = context.events;
        routes = context.routes;
        byCell = context.byCell;
        cellBytes = context.hardware.cellBytes();
        leaves = context.topology.leaves();
        linkBufferBytes = context.hardware.linkBufferBytes();
    }

    CellBatch newBatch(Voq voq) {
        CellBatch batch = spareBatches == null ? new CellBatch(voq) : spareBatches;
        spareBatches = batch.next;
        batch.next = null;
        batch.bytes = 0;
        batch.voq = voq;
        batch.egressLeaf = voq.scheduler.port.leaf;
        batch.cells = 0;
        batch.lastArrivalPs = 0;
        batch.broken = false;
        batch.arrived = false;
        if (voq.newestInFlight == null) {
            voq.oldestInFlight = batch;
        } else {
            voq.newestInFlight.next = batch;
        }
        voq.newestInFlight = batch;
        return batch;
    }

    void recycle(CellBatch batch) {
        batch.next = spareBatches;
        spareBatches = batch;
    }

    /** Sprays a batch from its leaf. Returns when the last of the links that it took will be free. */
    long send(CellBatch batch, int leaf, long nowPs) {
        SprayGroup spray = routes.toward(leaf, batch.egressLeaf);
        int bytes = batch.bytes;
        batch.cells = context.cellsIn(bytes);
        batch.sharesLeft = 1;
        long freePs = nowPs;
        if (spray.isEmpty()) {
            batch.broken = true;
            context.totals.cellsLost += batch.cells;
        } else {
            freePs = byCell ? sprayCells(batch, spray, bytes, nowPs) : spread(batch, spray, bytes, nowPs);
        }
        shareDone(batch, nowPs);
        return freePs;
    }

    private long sprayCells(CellBatch batch, SprayGroup spray, int bytes, long nowPs) {
        long freePs = nowPs;
        batch.sharesLeft += batch.cells;
        for (int left = bytes; left > 0; left -= cellBytes) {
            int payload = Math.min(left, cellBytes);
            Link link = spray.next(payload);
            transmit(batch, link, payload, nowPs);
            freePs = Picos.later(freePs, link.freePs);
        }
        return freePs;
    }

    private long spread(CellBatch batch, SprayGroup spray, int bytes, long nowPs) {
        int full = (batch.cells - 1) * cellBytes;
        batch.cellsPerByte = (double) batch.cells / bytes;
        batch.costPerByte = (full + Link.costBytes(bytes - full, cellBytes)) / bytes;
        long freePs = nowPs;
        double due = 0.5;
        int sent = 0;
        for (int i = 0; i < spray.links.length; i++) {
            due += bytes * spray.shares[i];
            int part = (int) due - sent;
            if (part > 0) {
                sent += part;
                batch.sharesLeft++;
                transmit(batch, spray.links[i], part, nowPs);
                freePs = Picos.later(freePs, spray.links[i].freePs);
            }
        }
        return freePs;
    }

    private void forward(CellBatch batch, Link cameBy, int bytes, long nowPs) {
        SprayGroup spray = routes.toward(cameBy.to, batch.egressLeaf);
        if (spray.isEmpty() || (!cameBy.upward && spray.links[0].upward)) {
            context.totals.cellsLost += byCell ? 1 : bytes * batch.cellsPerByte;
            batch.broken = true;
            shareDone(batch, nowPs);
            return;
        }
        Link link = spray.next(bytes);
        transmit(batch, link, bytes, nowPs);
        // Back-pressure: a full queue stops the link that feeds it until there is room again.
        long roomPs = link.freePs - (long) (linkBufferBytes * link.linkPsPerByte);
        if (roomPs > nowPs && roomPs > cameBy.freePs) {
            cameBy.freePs = roomPs;
        }
        if (link.to < leaves) {
            egress[link.to].sawBacklog(link.freePs);
        }
    }

    private void transmit(CellBatch batch, Link link, int bytes, long nowPs) {
        double cells = byCell ? 1 : bytes * batch.cellsPerByte;
        double cost = byCell ? Link.costBytes(bytes, cellBytes) : bytes * batch.costPerByte;
        long startPs = Picos.later(nowPs, link.freePs);
        link.freePs = startPs + (long) (cost * link.psPerByte + 0.5);
        link.sentBytes += bytes;
        link.sentCells += cells;
        long sentPs = byCell ? link.freePs : lastCellSentPs(batch, link, startPs, nowPs);
        long arrivalPs = sentPs + context.hopDelayPs;
        if (link.hasFaults && context.losses.loses(link, bytes, cells, false, startPs, arrivalPs)) {
            batch.broken = true;
            // Of a larger share, the other cells go on.
            if (byCell || !link.up) {
                shareDone(batch, arrivalPs);
                return;
            }
        }
        if (link.to < leaves) {
            shareDone(batch, arrivalPs);
            return;
        }
        LinkShare share = spareShares == null ? new LinkShare(batch, link) : spareShares;
        spareShares = share.nextSpare;
        share.batch = batch;
        share.cameBy = link;
        share.bytes = bytes;
        events.add(share, sentPs);
    }

    /** Past the first link, a share's cells stream through: it is late by its wait and one cell, not by its length. */
    private long lastCellSentPs(CellBatch batch, Link link, long startPs, long nowPs) {
        long cellPs = (long) (batch.costPerByte / batch.cellsPerByte * link.linkPsPerByte);
        return link.from < leaves ? Picos.later(link.freePs, nowPs + cellPs) : startPs + cellPs;
    }

    private void shareDone(CellBatch batch, long atPs) {
        batch.lastArrivalPs = Picos.later(batch.lastArrivalPs, atPs);
        if (--batch.sharesLeft == 0) {
            events.add(batch, batch.lastArrivalPs);
        }
    }
}
