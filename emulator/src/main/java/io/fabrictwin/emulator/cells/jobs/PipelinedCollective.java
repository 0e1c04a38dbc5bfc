package io.fabrictwin.emulator.cells.jobs;

import io.fabrictwin.emulator.cells.events.Event;
import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.events.Timer;
import io.fabrictwin.emulator.cells.hosts.Flow;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.jobs.Schedule.Medium;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Nccl;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Schedule}. */
final class PipelinedCollective extends Collective {
    /** Which of the internal ports beside a real one carries what, so that none of them is a bottleneck. */
    private static final int FOR_HOST = 0;

    private static final int FOR_PARTIAL_SUMS = 1;
    private static final int FOR_SUMS = 2;

    private final Nccl nccl;
    private final long forwardDelayPs;
    private final double nvlinkPsPerByte;
    private final long[] nvlinkFreePs;
    private final int[] transfersByRank;
    private final List<List<Node>> nodesByRank = new ArrayList<>();
    private final ArrayDeque<Release> spare = new ArrayDeque<>();

    PipelinedCollective(
            SimulationContext context, Hosts hosts, Job job, Schedule schedule, Shortening.Cut cut, Ending ending) {
        super(context, hosts, job, cut, ending);
        nccl = Objects.requireNonNullElse(job.nccl(), Nccl.DEFAULT);
        forwardDelayPs = job.nccl() == null ? 0 : Picos.of(nccl.forwardDelayNs());
        nvlinkPsPerByte = Picos.perByte((double) nccl.nvlinkBps());
        nvlinkFreePs = new long[job.ranks()];
        transfersByRank = new int[job.ranks()];
        job.ports().forEach(port -> nodesByRank.add(new ArrayList<>()));
        List<Node> nodes = schedule.nodes().stream().map(Node::new).toList();
        for (Schedule.Transfer planned : schedule.transfers()) {
            Node from = nodes.get(planned.from());
            Node to = planned.to() == Schedule.NOWHERE ? null : nodes.get(planned.to());
            Transfer transfer = planned.medium().sendsPackets()
                    ? new PacketTransfer(planned, from, to)
                    : new LocalTransfer(planned, from, to);
            from.addOutput(transfer);
            if (to != null) {
                to.addInput(transfer);
            }
            transfersByRank[from.inSwitch ? planned.sender() : from.rank]++;
        }
        nodes.stream()
                .filter(node -> !node.inSwitch)
                .forEach(node -> nodesByRank.get(node.rank).add(node));
    }

    @Override
    int transfersOf(int rank) {
        return transfersByRank[rank];
    }

    @Override
    void join(int rank, long nowPs) {
        for (Node node : nodesByRank.get(rank)) {
            node.joined = true;
            node.release(node.firstInput == null ? cut.slices() : node.lead, nowPs);
        }
    }

    private final class Node {
        final int rank;
        final int lead;
        final boolean inSwitch;
        boolean joined;

        @Nullable
        Transfer firstInput;

        /** How far its inputs may send, for the room in its buffers. */
        long room;

        private final int slots;
        private @Nullable Transfer firstOutput;
        private @Nullable Transfer lastOutput;

        /** The slices that every input has brought, and how many inputs have brought no more. */
        private long complete;

        private int inputsBehind;
        private long latestPs;
        private long released;

        Node(Schedule.Node planned) {
            rank = planned.rank();
            lead = planned.lead();
            slots = planned.slots();
            room = slots;
            inSwitch = rank == Schedule.NOWHERE;
            joined = inSwitch;
        }

        void addInput(Transfer input) {
            input.nextInput = firstInput;
            firstInput = input;
            inputsBehind++;
        }

        void addOutput(Transfer output) {
            if (lastOutput == null) {
                firstOutput = output;
            } else {
                lastOutput.nextOutput = output;
            }
            lastOutput = output;
        }

        void inputAdvanced(long slicesBefore, long atPs) {
            latestPs = Math.max(latestPs, atPs);
            if (slicesBefore > complete || --inputsBehind > 0) {
                return;
            }
            complete = Long.MAX_VALUE;
            for (Transfer input = firstInput; input != null; input = input.nextInput) {
                inputsBehind = input.received < complete ? 1 : inputsBehind + (input.received == complete ? 1 : 0);
                complete = Math.min(complete, input.received);
            }
            if (firstOutput == null) {
                passedOn(complete, latestPs);
            } else {
                releaseAfter(complete + lead, latestPs);
            }
        }

        void release(long slices, long nowPs) {
            released = Math.max(released, Math.min(slices, cut.slices()));
            if (!joined || firstOutput == null) {
                return;
            }
            long offered = released;
            for (Transfer output = firstOutput; output != null; output = output.nextOutput) {
                output.sendUpTo(output.to == null ? released : Math.min(released, output.to.room), nowPs);
                offered = Math.min(offered, output.offered);
            }
            passedOn(offered - lead, nowPs);
        }

        /** Frees the buffers of so many slices, and tells the senders that wait for them. */
        private void passedOn(long slices, long atPs) {
            long before = room;
            room = Math.max(room, slices + slots);
            for (Transfer input = firstInput; room > before && input != null; input = input.nextInput) {
                if (input.from.released > before) {
                    input.from.releaseAfter(0, atPs);
                }
            }
        }

        private void releaseAfter(long slices, long atPs) {
            Release release = spare.isEmpty() ? new Release(this) : spare.pop();
            release.node = this;
            release.slices = slices;
            context.events.add(release, atPs + (inSwitch ? 0 : forwardDelayPs));
        }
    }

    /** The moment at which a node may send further slices. */
    private final class Release extends Event {
        Node node;
        long slices;

        Release(Node node) {
            this.node = node;
        }

        @Override
        protected void fire(long nowPs) {
            spare.push(this);
            node.release(slices, nowPs);
        }
    }

    private abstract class Transfer {
        final long sliceBytes;
        long offered;
        long received;

        @Nullable
        Transfer nextInput;

        @Nullable
        Transfer nextOutput;

        final Node from;
        final @Nullable Node to;

        Transfer(Schedule.Transfer planned, Node from, @Nullable Node to) {
            sliceBytes = cut.bytes(planned.sliceBytes());
            this.from = from;
            this.to = to;
        }

        abstract void sendUpTo(long slices, long nowPs);

        final void receivedUpTo(long slices, long atPs) {
            long before = received;
            if (slices > before) {
                received = slices;
                if (to != null) {
                    to.inputAdvanced(before, atPs);
                }
                if (slices == cut.slices()) {
                    transferEnded(atPs);
                }
            }
        }
    }

    /** A GPU's transfers over NVLink take turns, a slice each. */
    private final class LocalTransfer extends Transfer {
        private final int sender;
        private final boolean instant;
        private @Nullable Timer nextTurn;
        private long busyUntilPs;

        LocalTransfer(Schedule.Transfer planned, Node from, @Nullable Node to) {
            super(planned, from, to);
            sender = planned.sender();
            instant = planned.medium() == Medium.WITHIN_LEAF;
        }

        @Override
        void sendUpTo(long slices, long nowPs) {
            offered = slices;
            if (instant) {
                receivedUpTo(slices, nowPs);
                return;
            }
            if (received < offered && busyUntilPs <= nowPs) {
                busyUntilPs = Math.max(nowPs, nvlinkFreePs[sender]) + (long) (sliceBytes * nvlinkPsPerByte);
                nvlinkFreePs[sender] = busyUntilPs;
                receivedUpTo(received + 1, busyUntilPs);
            }
            if (received < offered) {
                if (nextTurn == null) {
                    nextTurn = new Timer(context.events, laterPs -> sendUpTo(offered, laterPs));
                }
                nextTurn.set(busyUntilPs);
            }
        }
    }

    /** A connection. Its queue pairs take slices in turn, or each takes a part of every slice. */
    private final class PacketTransfer extends Transfer implements Flow.Listener {
        private final Flow[] flows;
        private final boolean split;
        private final long partBytes;

        PacketTransfer(Schedule.Transfer planned, Node from, @Nullable Node to) {
            super(planned, from, to);
            flows = new Flow[planned.medium() == Medium.NETWORK ? nccl.queuePairs() : 1];
            // An all-to-all's one slice stands for many of NCCL's, which would reach every queue pair.
            split = nccl.splitData() || cut.slices() == 1;
            partBytes = split ? (sliceBytes + flows.length - 1) / flows.length : sliceBytes;
            Port source = endOf(planned.medium(), planned.sender(), Medium.FROM_LEAF);
            Port destination = endOf(planned.medium(), planned.receiver(), Medium.TO_LEAF);
            for (int pair = 0; pair < flows.length; pair++) {
                int number = planned.connection() * flows.length + pair;
                flows[pair] = hosts.open(new Flow.Id(source, destination, job.trafficClass(), number), this);
                flows[pair].notifyAtBytes = partBytes;
            }
        }

        @Override
        void sendUpTo(long slices, long nowPs) {
            long before = offered;
            offered = slices;
            for (int pair = 0; pair < flows.length; pair++) {
                long parts = partsOf(pair, slices) - partsOf(pair, before);
                if (parts > 0) {
                    flows[pair].offer(parts * partBytes, nowPs);
                }
            }
        }

        @Override
        public void delivered(Flow flow, long atPs) {
            flow.notifyAtBytes = (flow.deliveredBytes / partBytes + 1) * partBytes;
            long slices = cut.slices();
            for (int pair = 0; pair < flows.length; pair++) {
                long parts = flows[pair].deliveredBytes / partBytes;
                slices = Math.min(slices, split ? parts : parts * flows.length + pair);
            }
            receivedUpTo(slices, atPs);
        }

        /** How many of the first slices a queue pair has a part in. */
        private long partsOf(int pair, long slices) {
            return split ? slices : (slices + flows.length - 1 - pair) / flows.length;
        }

        private Port endOf(Medium medium, int rank, Medium endsInLeaf) {
            int port = job.ports().get(rank);
            return switch (medium) {
                case PARTIAL_SUMS -> context.internalPort(port, FOR_PARTIAL_SUMS);
                case SUMS -> context.internalPort(port, FOR_SUMS);
                default -> medium == endsInLeaf ? context.internalPort(port, FOR_HOST) : context.ports[port];
            };
        }
    }
}
