package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Training jobs on a preset, and a story of faults. In the first minute a link fails and is repaired, and an element
 * reboots. A slow receiver, a telemetry outage, a decaying link and a slow GPU follow within five minutes.
 */
public final class DemoScenario {
    private static final long MS = 1_000_000L;
    private static final long SECOND = 1_000 * MS;
    private static final int MAX_EXPERTS = 64;
    private static final int FEW_PORTS_PER_LEAF = 4;

    private DemoScenario() {}

    public static Scenario of(Preset preset) {
        return of(preset, 1);
    }

    /** With a script that takes {@code stretch} times as long. */
    public static Scenario of(Preset preset, int stretch) {
        Topology fabric = preset.topology();
        Topology topology = fabric.withHosts(fabric.leaves() % 16 == 0 ? 8 : 4);
        return Scenario.on(topology).withJobs(jobs(topology)).withFaults(faults(topology, stretch * SECOND));
    }

    private static List<Job> jobs(Topology topology) {
        long bytesPerMs = topology.portSpeedBps(0) / 8_000;
        BitSet taken = new BitSet();
        List<Job> jobs = new ArrayList<>();
        jobs.add(job(
                "pretrain",
                Placement.SPREAD.place(topology, topology.ports() / 2, taken, 0),
                Step.of(Workload.ALL_REDUCE, 60 * bytesPerMs, 310 * MS)));
        jobs.add(job(
                "experts",
                Placement.SPREAD.place(topology, Math.min(MAX_EXPERTS, topology.ports() / 4), taken, 0),
                Step.of(Workload.ALL_TO_ALL, 20 * bytesPerMs, 70 * MS)));
        // A small leaf that loses an element has no room for its last port, and the reboot is meant to be absorbed.
        if (topology.portCount(0) > FEW_PORTS_PER_LEAF) {
            jobs.add(job(
                    "finetune",
                    Placement.RAIL.place(topology, topology.ports() - taken.cardinality(), taken, 0),
                    Step.of(Workload.ALL_GATHER, 40 * bytesPerMs, 120 * MS),
                    Step.of(Workload.REDUCE_SCATTER, 40 * bytesPerMs, 230 * MS)));
        }
        return jobs;
    }

    private static Job job(String name, List<Integer> ports, Step... steps) {
        return new Job(name, ports, List.of(steps), Job.ENDLESS, 0, Scenario.NEVER, 5 * MS, 1e-4, 40 * MS, 0);
    }

    private static List<Fault> faults(Topology topology, long unitNs) {
        Part element = topology.devicePart(topology.leaves() + 3);
        Part receiver = topology.portPart(topology.firstPort(2));
        Part decaying = topology.endPart(topology.endsOf(5)[1]);
        return List.of(
                Fault.of(Fault.Type.LINK_DOWN, topology.endPart(topology.endsOf(3)[2]), 12 * unitNs, 24 * unitNs),
                Fault.of(Fault.Type.REBOOT, element, 32 * unitNs, 44 * unitNs),
                new Fault(Fault.Type.SLOW_RECEIVER, receiver, 100 * unitNs, 130 * unitNs, 0.4, 0, 0),
                Fault.of(Fault.Type.TELEMETRY_OUTAGE, topology.devicePart(6), 150 * unitNs, 170 * unitNs),
                new Fault(Fault.Type.DECAY, decaying, 180 * unitNs, 420 * unitNs, 1e-7, 120 * unitNs, 0),
                new Fault(
                        Fault.Type.SLOW_GPU,
                        topology.portPart(topology.hosts().port(2, 1)),
                        200 * unitNs,
                        290 * unitNs,
                        0.5,
                        0,
                        0));
    }
}
