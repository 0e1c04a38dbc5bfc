package io.fabrictwin.emulator.cells.jobs;

import io.fabrictwin.emulator.cells.events.Timer;
import io.fabrictwin.emulator.cells.hosts.Flow;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.scenario.Step;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A textbook collective: one flow for each pair of ranks, sent round by round. */
final class RoundCollective extends Collective {
    private final Exchange exchange;
    private final boolean interleaved;
    private final Rank[] ranks;

    RoundCollective(
            SimulationContext context,
            Hosts hosts,
            StepPlan plan,
            Shortening.Cut cut,
            SplittableRandom random,
            Ending ending) {
        super(context, hosts, plan.job, cut, ending);
        exchange = new Exchange(context.topology, job, plan.step, random);
        interleaved = plan.step.order() == Step.Order.INTERLEAVED;
        ranks = new Rank[job.ranks()];
        Arrays.setAll(ranks, Rank::new);
    }

    @Override
    int transfersOf(int rank) {
        return exchange.fanOut(rank);
    }

    @Override
    void join(int rank, long nowPs) {
        ranks[rank].join(nowPs);
    }

    /** Only rings have a second round, and in them a rank has one flow. */
    private final class Rank implements Flow.Listener {
        private final int rank;
        private final Timer received = new Timer(context.events, this::sendRounds);
        private @Nullable Flow latest;
        private long roundBytes;
        private int flowsOpened;
        private int roundsOffered = 1;
        private long roundsReceived;

        Rank(int rank) {
            this.rank = rank;
        }

        void join(long nowPs) {
            do {
                openFlow(nowPs);
            } while (interleaved && flowsOpened < exchange.fanOut(rank));
            sendRounds(nowPs);
        }

        @Override
        public void sent(Flow flow, long nowPs) {
            if (flow == latest) {
                openFlow(nowPs);
            }
        }

        @Override
        public void delivered(Flow flow, long atPs) {
            long rounds = 1;
            if (cut.slices() > 1) {
                rounds = flow.deliveredBytes / roundBytes;
                flow.notifyAtBytes = (rounds + 1) * roundBytes;
                Rank next = ranks[exchange.target(rank, 0)];
                next.roundsReceived = rounds;
                next.received.set(atPs);
            }
            if (rounds == cut.slices()) {
                transferEnded(atPs);
            }
        }

        private void openFlow(long nowPs) {
            if (flowsOpened < exchange.fanOut(rank)) {
                Port target = portOf(exchange.target(rank, flowsOpened));
                roundBytes = cut.bytes(exchange.bytes(rank, flowsOpened++));
                latest = hosts.open(new Flow.Id(portOf(rank), target, job.trafficClass(), 0), this);
                latest.notifyAtBytes = roundBytes;
                latest.offer(roundBytes, nowPs);
            }
        }

        private void sendRounds(long nowPs) {
            while (latest != null && roundsOffered < Math.min(cut.slices(), roundsReceived + 1)) {
                roundsOffered++;
                latest.offer(roundBytes, nowPs);
            }
        }
    }
}
