package io.fabrictwin.emulator.cells.jobs;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Job;

/** One run of a step: its ranks join as they finish computing, and it ends when its last byte has arrived. */
abstract class Collective {
    final SimulationContext context;
    final Hosts hosts;
    final Job job;
    final Shortening.Cut cut;

    private final Ending ending;
    private long transfersLeft;
    private long firstPs = Picos.NEVER;
    private long lastPs;

    /** Hears the times of the first byte and the last. */
    interface Ending {
        void ended(long firstPs, long lastPs);
    }

    Collective(SimulationContext context, Hosts hosts, Job job, Shortening.Cut cut, Ending ending) {
        this.context = context;
        this.hosts = hosts;
        this.job = job;
        this.cut = cut;
        this.ending = ending;
    }

    /** Says when a rank will have finished computing. Call it once for each rank. */
    final void joinAt(int rank, long readyPs) {
        int transfers = transfersOf(rank);
        if (transfers > 0) {
            transfersLeft += transfers;
            firstPs = Math.min(firstPs, readyPs);
            context.events.at(readyPs, nowPs -> join(rank, nowPs));
        }
    }

    /** How many calls of {@link #transferEnded} are put down to this rank. A rank with none takes no action. */
    abstract int transfersOf(int rank);

    abstract void join(int rank, long nowPs);

    final void transferEnded(long atPs) {
        lastPs = Math.max(lastPs, atPs);
        if (--transfersLeft == 0) {
            context.events.at(lastPs, nowPs -> ending.ended(firstPs, nowPs));
        }
    }

    final Port portOf(int rank) {
        return context.ports[job.ports().get(rank)];
    }
}
