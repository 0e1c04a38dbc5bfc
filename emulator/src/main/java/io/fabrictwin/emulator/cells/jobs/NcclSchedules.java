package io.fabrictwin.emulator.cells.jobs;

import io.fabrictwin.emulator.cells.jobs.Schedule.Medium;
import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.topology.Topology;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Lays a step out as NCCL does. The data is divided among channels. Each channel passes through all of a host's GPUs
 * over NVLink, and enters and leaves every host by the same one of its NICs, so that traffic keeps to its rail.
 */
final class NcclSchedules {
    /** NCCL uses no more channels than get this much each, and cuts no slice smaller. */
    private static final long LEAST_BYTES = 32 << 10;

    private static final int SLICES_PER_RING_CHUNK = 2;

    /** What a connection's buffer at its receiver holds: of a ring's chunks, or of a tree's or a chain's slices. */
    private static final int RING_BUFFER_CHUNKS = 2;

    private static final int BUFFER_SLICES = 8;

    /** A tree's or a chain's slice is at most this share of a ring's chunk. */
    private static final double CHAIN_SLICE_SHARE = 0.25;

    /** Such slices shrink until there are this many for each hop, so that filling the pipeline costs little. */
    private static final int SLICES_PER_HOP = 8;

    private final Topology topology;
    private final Job job;
    private final Step step;
    private final Nccl nccl;
    private final int ranks;
    private final int gpus;
    private final int hosts;

    NcclSchedules(Topology topology, Job job, Step step, Nccl nccl) {
        this.topology = topology;
        this.job = job;
        this.step = step;
        this.nccl = nccl;
        ranks = job.ranks();
        gpus = nccl.gpusPerHost();
        hosts = ranks / gpus;
    }

    Schedule schedule() {
        return switch (step.workload()) {
            case ALL_REDUCE -> nccl.algorithm() == Nccl.Algorithm.TREE ? trees() : rings(2 * (ranks - 1));
            case ALL_GATHER, REDUCE_SCATTER -> rings(ranks - 1);
            case BROADCAST -> chains();
            case ALL_TO_ALL -> step.matrix() == null ? allToAll() : matrix();
            case PERMUTATION, INCAST -> sends();
        };
    }

    /** A ring moves a chunk for each rank through all its rounds, and loops until its data is done. */
    private Schedule rings(int rounds) {
        int channels = channels(nccl.channels());
        double roundBytes = (double) step.sizeBytes() / channels / ranks;
        long loops = (long) Math.ceil(roundBytes / nccl.chunkBytes());
        int slicesPerChunk = roundBytes / loops > LEAST_BYTES ? SLICES_PER_RING_CHUNK : 1;
        Schedule.Builder schedule = new Schedule.Builder(loops * rounds * slicesPerChunk);
        for (int channel = 0; channel < channels; channel++) {
            int[] nodes = nodes(schedule, channel, slicesPerChunk);
            for (int place = 0; place < ranks; place++) {
                hop(schedule, channel, nodes, place, (place + 1) % ranks, roundBytes * rounds);
            }
        }
        return schedule.build();
    }

    private Schedule chains() {
        int channels = channels(nccl.channels());
        double bytes = (double) step.sizeBytes() / channels;
        Schedule.Builder schedule = new Schedule.Builder(pipelineSlices(bytes, ranks - 1));
        for (int channel = 0; channel < channels; channel++) {
            int[] nodes = nodes(schedule, channel, 0);
            for (int place = 1; place < ranks; place++) {
                hop(schedule, channel, nodes, place - 1, place, bytes);
            }
        }
        return schedule.build();
    }

    /** Sums go up a chain in each host and a binary tree of hosts, and the result comes down the same way. */
    private Schedule trees() {
        int channels = channels(Math.max(2, nccl.channels()));
        double bytes = (double) step.sizeBytes() / channels;
        int depth = Integer.SIZE - Integer.numberOfLeadingZeros(hosts - 1) + gpus - 1;
        Schedule.Builder schedule = new Schedule.Builder(pipelineSlices(bytes, 2 * depth));
        for (int channel = 0; channel < channels; channel++) {
            boolean second = channel / gpus % 2 == 1;
            int[] up = nodes(schedule, channel, 0);
            int[] down = nodes(schedule, channel, 0);
            int[] parents = new int[ranks];
            for (int place = 0; place < ranks; place++) {
                parents[place] = place % gpus > 0 ? place - 1 : gpus * parentHost(place / gpus, second);
                down[place] = parents[place] < 0 ? up[place] : down[place];
            }
            for (int place = 0; place < ranks; place++) {
                if (parents[place] >= 0) {
                    hop(schedule, channel, up, place, parents[place], bytes);
                    hop(schedule, channel, down, parents[place], place, bytes);
                }
            }
        }
        return schedule.build();
    }

    /** The second tree mirrors the first, or shifts it by one, so that a host forwards in only one of the two. */
    private int parentHost(int host, boolean second) {
        boolean mirrored = hosts % 2 == 0;
        int place = !second ? host : mirrored ? hosts - 1 - host : (host + hosts - 1) % hosts;
        if (place == 0) {
            return Schedule.NOWHERE;
        }
        int bit = Integer.lowestOneBit(place);
        int above = (place - bit) | 2 * bit;
        int parent = above < hosts ? above : place - bit;
        return !second ? parent : mirrored ? hosts - 1 - parent : (parent + 1) % hosts;
    }

    /** A rank's data first moves over NVLink to the GPU on its destination's rail (PXN). The two stages overlap. */
    private Schedule allToAll() {
        Exchange exchange = new Exchange(topology, job, step, new SplittableRandom(0));
        double[] bytesTo = new double[ranks];
        double[] bytesToRail = new double[gpus];
        for (int rank = 0; rank < ranks; rank++) {
            bytesTo[rank] = (double) exchange.bytes((rank + ranks - 1) % ranks, 0);
            bytesToRail[rank % gpus] += bytesTo[rank];
        }
        Schedule.Builder schedule = new Schedule.Builder(1);
        for (int rank = 0; rank < ranks; rank++) {
            int node = schedule.node(rank);
            int rail = rank % gpus;
            for (int next = 1; next < gpus; next++) {
                int peer = rank - rail + (rail + next) % gpus;
                schedule.transfer(node, Schedule.NOWHERE, Medium.NVLINK, rank, peer, 0, bytesToRail[peer % gpus]);
            }
            for (int next = 1; next < hosts; next++) {
                int peer = (rank + next * gpus) % ranks;
                schedule.transfer(node, Schedule.NOWHERE, Medium.NETWORK, rank, peer, 0, gpus * bytesTo[peer]);
            }
        }
        return schedule.build();
    }

    /** A rank with one peer is taken to be in a ring, which has a connection for each channel. Any other has one for each peer. */
    private Schedule matrix() {
        Exchange exchange = new Exchange(topology, job, step, new SplittableRandom(0));
        Schedule.Builder schedule = new Schedule.Builder(1);
        for (int rank = 0; rank < ranks; rank++) {
            int node = schedule.node(rank);
            int channels = exchange.fanOut(rank) == 1 ? nccl.channels() : 1;
            for (int flow = 0; flow < exchange.fanOut(rank); flow++) {
                for (int channel = 0; channel < channels; channel++) {
                    schedule.transfer(
                            node,
                            Schedule.NOWHERE,
                            Medium.NETWORK,
                            rank,
                            exchange.target(rank, flow),
                            channel,
                            (double) exchange.bytes(rank, flow) / channels);
                }
            }
        }
        return schedule.build();
    }

    private Schedule sends() {
        Exchange exchange = new Exchange(topology, job, step, new SplittableRandom(0));
        double bytes = (double) step.sizeBytes() / nccl.channels();
        Schedule.Builder schedule = new Schedule.Builder(pipelineSlices(bytes, 0));
        for (int rank = 0; rank < ranks; rank++) {
            int node = schedule.node(rank);
            for (int channel = 0; channel < nccl.channels() * exchange.fanOut(rank); channel++) {
                int peer = exchange.target(rank, 0);
                Medium medium = peer / gpus == rank / gpus ? Medium.NVLINK : Medium.NETWORK;
                schedule.transfer(node, Schedule.NOWHERE, medium, rank, peer, channel, bytes);
            }
        }
        return schedule.build();
    }

    private int channels(int perNic) {
        return (int) Math.max(1, Math.min((long) perNic * gpus, step.sizeBytes() / LEAST_BYTES));
    }

    private long pipelineSlices(double bytes, int hops) {
        double fewest = Math.ceil(bytes / (CHAIN_SLICE_SHARE * nccl.chunkBytes()));
        return (long) Math.max(fewest, Math.min((double) SLICES_PER_HOP * hops, bytes / LEAST_BYTES));
    }

    /** A channel's nodes by their place in it. In each host it starts at the GPU beside its NIC. */
    private int[] nodes(Schedule.Builder schedule, int channel, int lead) {
        int slots = lead > 0 ? RING_BUFFER_CHUNKS * lead : BUFFER_SLICES;
        int[] nodes = new int[ranks];
        Arrays.setAll(nodes, place -> schedule.node(rankAt(channel, place), lead, slots));
        return nodes;
    }

    private int rankAt(int channel, int place) {
        return place - place % gpus + (place + channel) % gpus;
    }

    private void hop(Schedule.Builder schedule, int channel, int[] nodes, int from, int to, double bytes) {
        boolean local = from / gpus == to / gpus;
        schedule.transfer(
                nodes[from],
                nodes[to],
                local ? Medium.NVLINK : Medium.NETWORK,
                rankAt(channel, local ? from : from - from % gpus),
                rankAt(channel, local ? to : to - to % gpus),
                channel,
                bytes);
    }
}
