package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.topology.HostLayout;
import io.fabrictwin.schemas.catalogue.Metric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One host's counters. Its NICs count what their leaves' ports do, from the other side. */
final class Host {
    /** NCCL Inspector writes its file at most this often. */
    private static final long DUMP_NS = 30_000_000_000L;

    private static final double FULL_CLOCK_MHZ = 1980;
    private static final double NOISE = 0.02;
    private static final Map<Metric, Metric> MIRRORED = Map.of(
            Metric.IN_BYTES,
            Metric.OUT_BYTES,
            Metric.OUT_BYTES,
            Metric.IN_BYTES,
            Metric.PFC_IN_FRAMES,
            Metric.PFC_OUT_FRAMES,
            Metric.PFC_OUT_FRAMES,
            Metric.PFC_IN_FRAMES,
            Metric.PFC_IN_NS,
            Metric.PFC_OUT_NS,
            Metric.PFC_OUT_NS,
            Metric.PFC_IN_NS,
            Metric.FLAPS,
            Metric.FLAPS);
    private static final List<Metric> OWN =
            List.of(Metric.DROPPED_PACKETS, Metric.SEQUENCE_ERRORS, Metric.RETRANSMITS, Metric.THROTTLED_NS);

    private final int index;
    private final Scenario scenario;
    private final Traffic traffic;
    private final List<Device> devices;
    private final RandomGenerator random;
    private final List<Rail> rails = new ArrayList<>();
    private final List<Rank> ranks = new ArrayList<>();
    private List<HostState.Timing> dumped = List.of();
    private long dumpedNs;
    private long updatedNs;
    private long bootNs = -Duration.ofDays(3).toNanos();

    private static final class Rail {
        final int port;
        /** Those of the next rank in each of its jobs, whose drops it has to make good. */
        final Map<Integer, Double> sentToPeers = new HashMap<>();

        final Map<Metric, Double> seen = new EnumMap<>(Metric.class);
        final Map<Metric, Double> counted = new EnumMap<>(Metric.class);

        Rail(int port) {
            this.port = port;
            OWN.forEach(metric -> counted.put(metric, 0.0));
        }

        void add(Metric metric, double amount) {
            counted.merge(metric, amount, Double::sum);
        }
    }

    /** One step of one job on one rail, with its totals at the last dump. */
    private static final class Rank {
        final int rail;
        final Job job;
        final int jobHosts;
        final Step step;
        final StepTimes times;
        long count;
        double totalNs;

        Rank(int rail, Job job, int jobHosts, Step step, StepTimes times) {
            this.rail = rail;
            this.job = job;
            this.jobHosts = jobHosts;
            this.step = step;
            this.times = times;
        }
    }

    Host(int index, Scenario scenario, Traffic traffic, List<Device> devices, RandomGenerator random) {
        this.index = index;
        this.scenario = scenario;
        this.traffic = traffic;
        this.devices = devices;
        this.random = random;
        HostLayout layout = scenario.topology().hosts();
        dumpedNs = -random.nextLong(DUMP_NS);
        for (int rail = 0; rail < layout.rails(); rail++) {
            rails.add(new Rail(layout.port(index, rail)));
            for (int job = 0; job < scenario.jobs().size(); job++) {
                join(rail, job);
            }
        }
    }

    /** Must be called before each change of the condition. */
    void update() {
        Condition condition = traffic.condition();
        for (Rail rail : rails) {
            device(rail.port).catchUp();
            double receivedBefore = rail.seen.getOrDefault(Metric.OUT_BYTES, 0.0);
            MIRRORED.forEach((own, ofPort) -> {
                double total = total(rail.port, ofPort);
                rail.add(own, total - rail.seen.getOrDefault(ofPort, 0.0));
                rail.seen.put(ofPort, total);
            });
            double dropped = dropped(rail.port, receivedBefore);
            rail.add(Metric.DROPPED_PACKETS, dropped);
            rail.add(Metric.SEQUENCE_ERRORS, dropped);
            rail.sentToPeers.replaceAll((peer, before) -> {
                rail.add(Metric.SEQUENCE_ERRORS, dropped(peer, before));
                rail.add(Metric.RETRANSMITS, dropped(peer, before));
                return total(peer, Metric.OUT_BYTES);
            });
            rail.add(
                    Metric.THROTTLED_NS,
                    condition.gpuSpeeds().containsKey(rail.port) ? (double) (traffic.nowNs() - updatedNs) : 0);
        }
        updatedNs = traffic.nowNs();
        if (!condition.hostIsUp(index)) {
            rails.forEach(rail -> rail.counted.replaceAll((metric, count) -> 0.0));
            dumped = List.of();
            bootNs = updatedNs;
        }
    }

    /** Null while it is down. */
    @Nullable
    HostState read(long epochNs) {
        update();
        Condition condition = traffic.condition();
        if (!condition.hostIsUp(index)) {
            return null;
        }
        if (traffic.nowNs() - dumpedNs >= DUMP_NS) {
            dump();
        }
        List<HostState.Rail> states = new ArrayList<>();
        for (Rail rail : rails) {
            Map<Metric, Long> counters = new EnumMap<>(Metric.class);
            rail.counted.forEach((metric, count) -> counters.put(metric, Math.round(count)));
            double clockMhz = FULL_CLOCK_MHZ
                    * condition.gpuSpeeds().getOrDefault(rail.port, 1.0)
                    * (1 - random.nextDouble(NOISE));
            states.add(new HostState.Rail(condition.portIsUp(rail.port), Math.round(clockMhz), counters));
        }
        return new HostState(
                scenario.topology().hosts().name(index), (epochNs + bootNs) / 1_000_000_000L, states, dumped);
    }

    private void join(int rail, int number) {
        Job job = scenario.jobs().get(number);
        int rank = job.ports().indexOf(rails.get(rail).port);
        if (rank >= 0) {
            rails.get(rail).sentToPeers.put(job.ports().get((rank + 1) % job.ranks()), 0.0);
            int jobHosts = (int) job.ports().stream()
                    .mapToInt(scenario.topology().hosts()::hostOf)
                    .distinct()
                    .count();
            for (int step = 0; step < job.steps().size(); step++) {
                ranks.add(new Rank(
                        rail,
                        job,
                        jobHosts,
                        job.steps().get(step),
                        traffic.job(number).times(step)));
            }
        }
    }

    private void dump() {
        dumpedNs = traffic.nowNs();
        dumped = new ArrayList<>();
        for (Rank rank : ranks) {
            double totalNs = rank.times.totalNs(rails.get(rank.rail).port);
            if (rank.times.count() > rank.count) {
                double meanNs = (totalNs - rank.totalNs) / (double) (rank.times.count() - rank.count);
                dumped.add(new HostState.Timing(
                        rank.rail,
                        rank.job,
                        rank.jobHosts,
                        rank.step,
                        meanNs * (1 + random.nextDouble(-NOISE, NOISE))));
            }
            rank.count = rank.times.count();
            rank.totalNs = totalNs;
        }
    }

    /** The packets that a port's NIC dropped of what came after so many bytes. */
    private double dropped(int port, double bytesBefore) {
        return (total(port, Metric.OUT_BYTES) - bytesBefore)
                / scenario.hardware().packetBytes()
                * traffic.condition().nicDropShares().getOrDefault(port, 0.0);
    }

    private double total(int port, Metric metric) {
        return device(port)
                .ports
                .counters
                .total(
                        metric,
                        port - scenario.topology().firstPort(scenario.topology().leafOf(port)));
    }

    private Device device(int port) {
        return devices.get(scenario.topology().leafOf(port));
    }
}
