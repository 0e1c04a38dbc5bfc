package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import java.util.List;

/** What some of a device's links carried together, in each window of a {@link Block}. */
final class LinkTraffic {
    /** Jericho3 has cells of up to twice Jericho2's size. */
    private static final double LARGER_CELLS = 2;
    /** More port bytes than this many cell sizes, for each cell on every leaf, may mean those larger cells. */
    private static final double MAY_BE_LARGER = 1.5;

    private final Trace in;
    private final Trace out;
    /** Whether the traces hold cells a second, and not bits. */
    private boolean inCells;

    LinkTraffic(int windows) {
        in = new Trace(windows);
        out = new Trace(windows);
    }

    /**
     * The bytes to reckon for each cell. Too many only hides traffic that stays within a leaf, so this errs upward: it is the
     * chip's full cell, unless some leaf's ports brought fewer bytes than its cells would then hold.
     */
    static double bytesPerCell(Block block, FabricSettings settings) {
        double most = Double.POSITIVE_INFINITY;
        for (Block.Leaf leaf : block.leaves.values()) {
            double cellsPerS = leaf.links.inCells ? mean(leaf.links.out, leaf.seconds) : 0;
            double portsBps = leaf.ports.values().stream()
                    .mapToDouble(Block.Port::meanInBps)
                    .sum();
            // A leaf that is nearly idle sends mostly short cells.
            double lineBps = leaf.ports.values().stream()
                    .mapToDouble(port -> port.speedBps > 0 ? port.speedBps : 0)
                    .sum();
            if (cellsPerS > 0 && portsBps > settings.of(Setting.BUSY_LOAD) * lineBps) {
                most = Math.min(most, portsBps / 8 / cellsPerS);
            }
        }
        double cell = settings.of(Setting.CELL_BYTES);
        boolean certain = settings.changed().containsKey(Setting.CELL_BYTES) || most < MAY_BE_LARGER * cell;
        return Math.min(most, certain ? cell : LARGER_CELLS * cell);
    }

    void set(int window, List<LinkWindow> links) {
        inCells |= links.stream().anyMatch(LinkWindow::hasOutCellsPerS);
        double inRate = 0;
        double outRate = 0;
        for (LinkWindow link : links) {
            if (link.getState() == LinkWindow.State.DOWN || link.getState() == LinkWindow.State.ISOLATED) {
                continue;
            }
            if (inCells) {
                inRate += link.hasInCellsPerS() ? link.getInCellsPerS() : Double.NaN;
                outRate += link.hasOutCellsPerS() ? link.getOutCellsPerS() : Double.NaN;
            } else {
                inRate += link.hasInBps() ? link.getInBps() : Double.NaN;
                outRate += link.hasOutBps() ? link.getOutBps() : Double.NaN;
            }
        }
        in.set(window, inRate);
        out.set(window, outRate);
    }

    /** The mean over the given intervals; NaN where the links were never counted in one. */
    double inBps(Trace seconds, double bytesPerCell) {
        return mean(in, seconds) * (inCells ? 8 * bytesPerCell : 1);
    }

    double outBps(Trace seconds, double bytesPerCell) {
        return mean(out, seconds) * (inCells ? 8 * bytesPerCell : 1);
    }

    private static double mean(Trace rate, Trace seconds) {
        Trace counted = new Trace(rate.size());
        for (int window = 0; window < rate.size(); window++) {
            counted.set(window, rate.at(window) >= 0 ? seconds.at(window) : Double.NaN);
        }
        return counted.sum() > 0 ? rate.mean(counted) : Double.NaN;
    }
}
