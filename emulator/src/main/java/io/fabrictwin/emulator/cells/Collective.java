package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Step;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One run of a step: the ranks compute, then send their flows round by round. */
final class Collective {
    private final Plant plant;
    private final Hosts hosts;
    private final Job job;
    private final Step step;
    private final SplittableRandom random;
    private final Exchange exchange;
    private final Ending ending;
    private final Rank[] ranks;
    private long flowsLeft;
    private long firstPs = Picos.NEVER;
    private long lastPs;

    /** Hears the times of the first byte and the last. */
    interface Ending {
        void ended(long firstPs, long lastPs);
    }

    Collective(Plant plant, Hosts hosts, Job job, Step step, SplittableRandom random, Ending ending) {
        this.plant = plant;
        this.hosts = hosts;
        this.job = job;
        this.step = step;
        this.random = random;
        this.ending = ending;
        exchange = new Exchange(plant.topology, job, step, random);
        ranks = new Rank[job.ranks()];
    }

    void start(long nowPs) {
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[rank] = new Rank(rank);
            long readyPs = nowPs + Picos.of(job.computeNs(step, random));
            if (exchange.fanOut(rank) > 0) {
                flowsLeft += exchange.fanOut(rank);
                firstPs = Math.min(firstPs, readyPs);
                plant.events.at(readyPs, ranks[rank]::join);
            }
        }
    }

    private Port portOf(int rank) {
        return plant.ports[job.ports().get(rank)];
    }

    private final class Rank {
        private final int rank;
        private final Alarm received = new Alarm(plant.events, this::sendRounds);
        private @Nullable Transfer latest;
        private int flowsOpened;
        private int roundsOffered = 1;
        private long roundsReceived;

        Rank(int rank) {
            this.rank = rank;
        }

        void join(long nowPs) {
            do {
                openFlow(nowPs);
            } while (step.order() == Step.Order.INTERLEAVED && flowsOpened < exchange.fanOut(rank));
            sendRounds(nowPs);
        }

        void openFlow(long nowPs) {
            if (flowsOpened < exchange.fanOut(rank)) {
                latest = new Transfer(this, ranks[exchange.target(rank, flowsOpened)], flowsOpened++);
                hosts.offer(latest, latest.roundBytes, nowPs);
            }
        }

        /** Only rings have a second round, and they have one flow. */
        private void sendRounds(long nowPs) {
            while (latest != null && roundsOffered < Math.min(exchange.rounds(), roundsReceived + 1)) {
                roundsOffered++;
                hosts.offer(latest, latest.roundBytes, nowPs);
            }
        }
    }

    private final class Transfer extends Flow {
        private final Rank sender;
        private final Rank receiver;
        private final long roundBytes;
        private long nextRoundAtBytes;

        Transfer(Rank sender, Rank receiver, int flow) {
            super(portOf(sender.rank), portOf(receiver.rank), job.trafficClass());
            this.sender = sender;
            this.receiver = receiver;
            roundBytes = exchange.bytes(sender.rank, flow);
            nextRoundAtBytes = roundBytes;
        }

        @Override
        void onSent(long nowPs) {
            if (this == sender.latest) {
                sender.openFlow(nowPs);
            }
        }

        @Override
        void onDelivered(long atPs) {
            if (deliveredBytes < nextRoundAtBytes) {
                return;
            }
            long rounds = deliveredBytes / roundBytes;
            nextRoundAtBytes = (rounds + 1) * roundBytes;
            if (exchange.rounds() > 1) {
                receiver.roundsReceived = rounds;
                receiver.received.set(atPs);
            }
            if (rounds == exchange.rounds()) {
                lastPs = Math.max(lastPs, atPs);
                if (--flowsLeft == 0) {
                    plant.events.at(lastPs, nowPs -> ending.ended(firstPs, nowPs));
                }
            }
        }
    }
}
