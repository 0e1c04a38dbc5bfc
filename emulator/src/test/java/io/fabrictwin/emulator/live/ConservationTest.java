package io.fabrictwin.emulator.live;

import static io.fabrictwin.schemas.catalogue.Kind.LINK;
import static io.fabrictwin.schemas.catalogue.Kind.PORT;
import static io.fabrictwin.schemas.catalogue.Kind.VOQ;
import static io.fabrictwin.schemas.catalogue.Metric.DEPTH_BYTES;
import static io.fabrictwin.schemas.catalogue.Metric.DROPPED_BYTES;
import static io.fabrictwin.schemas.catalogue.Metric.IN_BYTES;
import static io.fabrictwin.schemas.catalogue.Metric.OUT_BYTES;
import static io.fabrictwin.schemas.catalogue.Metric.PEAK_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.emulator.scenario.Background;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Shape;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.assertj.core.data.Offset;

class ConservationTest {
    private static final long MS = 1_000_000;
    private static final long SECOND = 1_000 * MS;
    private static final long STALL_NS = 3_100 * MS;
    private static final double THRESHOLD_BYTES = 1e6;
    private static final Offset<Double> ROUNDING = within(100.0);

    @Property(tries = 25, seed = "1", shrinking = ShrinkingMode.OFF)
    void bytesAreConservedAndNothingRunsBackwardOrTooFast(@ForAll long seed) {
        Scenario scenario = randomScenario(new SplittableRandom(seed));
        Recorded run = new Recorded(scenario);
        for (int sample = 1; sample < run.samples.size(); sample++) {
            checkDevices(scenario.topology(), run, sample);
            checkLines(scenario.topology(), run, sample);
            checkSeries(run, sample);
        }
        assertThat(run.sum(run.samples.size() - 1, LINK, OUT_BYTES, part -> true))
                .isPositive();
    }

    private static void checkDevices(Topology topology, Recorded run, int sample) {
        for (int device = 0; device < topology.devices(); device++) {
            String name = topology.deviceName(device);
            Predicate<String> own = part -> part.startsWith(name + "|");
            double portsIn = run.sum(sample, PORT, IN_BYTES, own);
            double queued = run.sum(sample, VOQ, DEPTH_BYTES, own) + run.sum(sample, VOQ, DROPPED_BYTES, own);
            double forwarded = run.sum(sample, VOQ, OUT_BYTES, own);
            // What a job had queued when the stall stopped it is counted out only once it runs again.
            double inTransit = sample * SECOND > STALL_NS ? topology.portCount(device) * THRESHOLD_BYTES : 0;
            assertThat(portsIn - forwarded - queued).isBetween(-ROUNDING.value, ROUNDING.value + inTransit);
            assertThat(forwarded + run.sum(sample, LINK, IN_BYTES, own))
                    .isCloseTo(run.sum(sample, PORT, OUT_BYTES, own) + run.sum(sample, LINK, OUT_BYTES, own), ROUNDING);
        }
    }

    private static void checkLines(Topology topology, Recorded run, int sample) {
        for (int end = 0; end < topology.ends(); end++) {
            String near = topology.endpoint(end).toString();
            String far = topology.endpoint(Topology.peerOf(end)).toString();
            assertThat(run.at(sample, LINK, near, OUT_BYTES))
                    .isCloseTo(run.at(sample, LINK, far, IN_BYTES), within(1L));
            assertThat(8.0 * run.rise(sample - 1, sample, LINK, near, OUT_BYTES))
                    .isLessThan(1.0001 * topology.linkSpeedBps(end));
        }
        for (int port = 0; port < topology.ports(); port++) {
            String name = topology.portEndpoint(port).toString();
            assertThat((double) run.at(sample, PORT, name, OUT_BYTES))
                    .isCloseTo(run.sum(sample, VOQ, OUT_BYTES, voq -> voq.contains("|" + name + "|")), ROUNDING);
            assertThat(8.0 * run.rise(sample - 1, sample, PORT, name, OUT_BYTES))
                    .isLessThan(1.011 * topology.portSpeedBps(port));
        }
    }

    private static void checkSeries(Recorded run, int sample) {
        assertThat(run.samples.get(sample).keySet()).allMatch(series -> {
            long value = run.at(sample, series.kind(), series.part(), series.metric());
            if (series.metric() == DEPTH_BYTES) {
                return value >= 0 && value <= run.at(sample, VOQ, series.part(), PEAK_BYTES);
            }
            return series.metric().type() != Metric.Type.COUNTER
                    || value >= run.at(sample - 1, series.kind(), series.part(), series.metric());
        });
    }

    private static Scenario randomScenario(SplittableRandom random) {
        int pods = random.nextInt(1, 3);
        Topology topology = new Topology(
                new Shape(pods, random.nextInt(3, 5), 4, 100_000_000_000L, 3, 2, pods == 1 ? 0 : 2, 70_000_000_000L)
                        .wiring());
        BitSet taken = new BitSet();
        List<Job> jobs = new ArrayList<>();
        for (int job = 0; job < 2; job++) {
            Workload workload = List.of(Workload.values()).get(random.nextInt(Workload.values().length));
            Step step = new Step(
                    workload,
                    random.nextLong(10_000_000, 900_000_000),
                    random.nextLong(100 * MS),
                    workload == Workload.ALL_TO_ALL ? 2 : 0,
                    3,
                    random.nextDouble(0.3),
                    Step.Order.INTERLEAVED);
            List<Integer> ports = Placement.RANDOM.place(topology, topology.ports() / 2, taken, random.nextLong());
            jobs.add(Job.of("job", ports, List.of(step), Job.ENDLESS));
        }
        List<Fault> faults = new ArrayList<>();
        for (Fault.Type type : List.of(Fault.Type.LINK_DOWN, Fault.Type.LINK_DOWN, Fault.Type.ISOLATION)) {
            long atNs = random.nextLong(3_000 * MS);
            faults.add(Fault.of(type, topology.endPart(random.nextInt(topology.ends())), atNs, atNs + 1_500 * MS));
        }
        faults.add(new Fault(Fault.Type.SLOW_RECEIVER, topology.portPart(1), 1_100 * MS, 2_300 * MS, 0.5, 0, 0));
        faults.add(Fault.of(Fault.Type.STALLED_RECEIVER, topology.portPart(5), STALL_NS, Scenario.NEVER));
        Scenario idle = Scenario.on(topology);
        return new Scenario(
                topology,
                idle.hardware(),
                idle.transport(),
                idle.ethernet(),
                false,
                jobs,
                new Background(random.nextBoolean() ? 0.1 : 0, 4096, 1),
                faults,
                idle.telemetry(),
                5_000 * MS,
                random.nextLong());
    }
}
