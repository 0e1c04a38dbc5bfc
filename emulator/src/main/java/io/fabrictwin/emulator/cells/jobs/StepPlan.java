package io.fabrictwin.emulator.cells.jobs;

import io.fabrictwin.emulator.cells.jobs.Schedule.Medium;
import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One step of a job, laid out as traffic and measured before any run. Immutable, so runs may share it. */
public final class StepPlan {
    /** Each takes a hundred bytes or more of memory. */
    private static final int MAX_FLOWS = 10_000_000;

    /** A slice over NVLink costs the engine about this share of what a packet does. */
    private static final double PACKETS_PER_NVLINK_SLICE = 0.7;

    public final Job job;
    public final Step step;

    /** Null for a textbook collective. */
    final @Nullable Schedule schedule;

    private final Topology topology;
    private final int packetBytes;
    private final int queuePairs;
    private final boolean ring;
    private final Size size;

    /**
     * How large the whole collective is.
     *
     * @param messages how many pieces it is sent in, each a packet or more
     * @param busiestBytes the most that one port sends or receives, or one GPU sends over NVLink
     */
    private record Size(
            long slices, long flows, double bytes, double messages, double nvlinkSlices, double busiestBytes) {}

    /** Takes the two ports of a path. */
    public interface PathConsumer {
        void accept(int fromPort, int toPort);
    }

    /** Throws {@link BadInputException} where the step is too large, or cannot be run as the scenario asks. */
    public StepPlan(Scenario scenario, Job job, Step step) {
        this.job = job;
        this.step = step;
        topology = scenario.topology();
        packetBytes = scenario.hardware().packetBytes();
        Nccl nccl = job.nccl();
        queuePairs = nccl == null ? 1 : nccl.queuePairs();
        int hosts = job.ranks() / (nccl == null ? 1 : nccl.gpusPerHost());
        if (step.matrix() != null) {
            requireFewFlows("the traffic", job.ranks(), step.matrix().flows() * queuePairs);
        } else if (step.workload() == Workload.ALL_TO_ALL) {
            requireFewFlows("an all-to-all", job.ranks(), (long) job.ranks() * (hosts - 1) * queuePairs);
        } else if (nccl != null) {
            requireFewFlows(
                    "a collective",
                    job.ranks(),
                    2L * job.ranks() * nccl.channels() * (queuePairs + nccl.gpusPerHost()));
        }
        if (scenario.aggregation() && step.workload().reduces() && hosts > 1) {
            if (step.sizeSpread() > 0) {
                throw new BadInputException(
                        "switches can add up only buffers of one size; remove size-spread from the job "
                                + Text.quote(job.name()) + ", or turn aggregation off");
            }
            schedule = AggregationSchedule.of(scenario, job, step);
        } else {
            schedule = nccl == null ? null : new NcclSchedules(topology, job, step, nccl).schedule();
        }
        ring = schedule == null || schedule.nodes().get(0).lead() > 0;
        size = schedule == null ? textbookSize() : sizeOf(schedule);
    }

    public static void requireFewFlows(String what, int ports, long flows) {
        if (flows > MAX_FLOWS) {
            throw new BadInputException(
                    what + " among " + ports + " ports passes the limit of " + MAX_FLOWS + " flows; use "
                            + (flows == ports * (ports - 1L)
                                    ? "at most " + (int) Math.sqrt(MAX_FLOWS) + " ports"
                                    : "fewer ports, channels or queue pairs"));
        }
    }

    public long flows() {
        return size.flows;
    }

    /** The share of the collective that such a run keeps. */
    public double share(Shortening shortening) {
        return cut(shortening).share();
    }

    /** What all its ports send. */
    public double bytes(Shortening shortening) {
        return size.bytes * share(shortening);
    }

    /** Its packets, with its other work counted as packets: opening a flow costs about as much as one. */
    public double packets(Shortening shortening) {
        double slicesKept = (double) cut(shortening).slices() / size.slices;
        return Math.max(bytes(shortening) / packetBytes, slicesKept * size.messages)
                + slicesKept * size.nvlinkSlices * PACKETS_PER_NVLINK_SLICE
                + size.flows;
    }

    /** Roughly how long it would take if only the ports limited it, and every slice paid that delay. */
    public double idealNs(Shortening shortening, double delayNs) {
        Nccl nccl = job.nccl();
        double hopNs = delayNs + (nccl == null ? 0 : nccl.forwardDelayNs());
        double bps = nccl != null && size.flows == 0
                ? nccl.nvlinkBps()
                : topology.portSpeedBps(job.ports().get(0));
        return size.busiestBytes * share(shortening) * 8e9 / bps
                + cut(shortening).slices() * hopNs;
    }

    /** Visits the ports between which it needs a way, some pairs more than once. */
    public void forEachPath(PathConsumer paths) {
        List<Integer> ports = job.ports();
        if (schedule != null) {
            schedule.transfers().stream()
                    .filter(transfer -> transfer.medium().sendsPackets())
                    .forEach(transfer -> paths.accept(ports.get(transfer.sender()), ports.get(transfer.receiver())));
            return;
        }
        Exchange exchange = new Exchange(topology, job, step, new SplittableRandom(0));
        for (int rank = 0; rank < job.ranks(); rank++) {
            for (int flow = 0; flow < exchange.fanOut(rank); flow++) {
                paths.accept(ports.get(rank), ports.get(exchange.target(rank, flow)));
            }
        }
    }

    Shortening.Cut cut(Shortening shortening) {
        double slicePackets = size.flows == 0 ? Double.MAX_VALUE : size.bytes / size.messages / packetBytes;
        return shortening.cut(size.slices, ring, slicePackets, size.busiestBytes);
    }

    private Size textbookSize() {
        Exchange exchange = new Exchange(topology, job, step, new SplittableRandom(0));
        long flows = IntStream.range(0, job.ranks()).mapToLong(exchange::fanOut).sum();
        if (step.matrix() != null) {
            return new Size(
                    1, flows, step.matrix().total() * step.sizeBytes(), (double) flows, 0, (double) step.sizeBytes());
        }
        double busiestBytes = step.workload().busFactor(job.ranks()) * step.sizeBytes();
        double bytes = step.workload() == Workload.INCAST ? busiestBytes : busiestBytes * job.ranks();
        return new Size(exchange.rounds(), flows, bytes, (double) exchange.rounds() * flows, 0, busiestBytes);
    }

    private Size sizeOf(Schedule laidOut) {
        double[] sent = new double[job.ranks()];
        double[] received = new double[job.ranks()];
        double[] sentOverNvlink = new double[job.ranks()];
        boolean split = job.nccl() != null && job.nccl().splitData();
        double bytes = 0;
        long flows = 0;
        long messages = 0;
        long nvlinks = 0;
        for (Schedule.Transfer transfer : laidOut.transfers()) {
            Medium medium = transfer.medium();
            double transferBytes = (double) transfer.sliceBytes() * laidOut.slices();
            if (medium == Medium.NVLINK) {
                nvlinks++;
                sentOverNvlink[transfer.sender()] += transferBytes;
            } else if (medium.sendsPackets()) {
                bytes += transferBytes;
                flows += medium == Medium.NETWORK ? queuePairs : 1;
                messages += medium == Medium.NETWORK && (split || laidOut.slices() == 1) ? queuePairs : 1;
                sent[transfer.sender()] += medium == Medium.NETWORK || medium == Medium.TO_LEAF ? transferBytes : 0;
                received[transfer.receiver()] += medium == Medium.NETWORK ? transferBytes : 0;
            }
        }
        double busiestBytes = flows == 0 ? max(sentOverNvlink) : Math.max(max(sent), max(received));
        double slices = (double) laidOut.slices();
        return new Size(laidOut.slices(), flows, bytes, messages * slices, nvlinks * slices, busiestBytes);
    }

    private static double max(double[] values) {
        return Arrays.stream(values).max().orElseThrow();
    }
}
