package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.topology.Topology;
import org.jspecify.annotations.Nullable;

/** Gives the queues of one leaf's part of a collective, and keeps the last that it worked out. */
final class Backlogs {
    final int demandIndex;

    private final Topology topology;
    private final Hardware hardware;
    private final Traffic traffic;
    private @Nullable Backlog last;

    Backlogs(Topology topology, Hardware hardware, Traffic traffic, int demandIndex) {
        this.topology = topology;
        this.hardware = hardware;
        this.traffic = traffic;
        this.demandIndex = demandIndex;
    }

    @SuppressWarnings("ReferenceEquality") // A new plan stands for a new condition.
    Backlog at(Plan plan, double pace) {
        if (last == null || last.plan != plan || last.pace != pace) {
            last = new Backlog(topology, hardware, traffic, plan, demandIndex, pace);
        }
        return last;
    }
}
