package io.fabrictwin.emulator.cells.network;

import io.fabrictwin.emulator.cells.events.EventQueue;
import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.Arrays;
import java.util.SplittableRandom;

/** What every part of one run shares: the scenario, the clock, the wires and the totals. */
public final class SimulationContext {
    /** A slot of the event queue is this many times shorter than the shortest thing that takes time. */
    private static final int SLOTS_PER_UNIT = 8;

    /** With aggregation, so many internal ports stand beside each real one. */
    private static final int INTERNAL_PORTS = 3;

    public final Scenario scenario;
    public final Topology topology;
    public final Hardware hardware;
    /** Whether a scheduled fabric moves single cells, and not all that a credit releases. */
    public final boolean byCell;

    public final EventQueue events;
    public final LinkGraph graph;
    public final Routes routes;
    public final Port[] ports;
    public final RunTotals totals;
    public final LossModel losses;
    public final long leafDelayPs;
    public final long hopDelayPs;

    public SimulationContext(Scenario scenario, boolean byCell, boolean recorded, SplittableRandom random) {
        this.scenario = scenario;
        this.byCell = byCell;
        topology = scenario.topology();
        hardware = scenario.hardware();
        boolean scheduled = scenario.transport() == Transport.SCHEDULED;
        graph = new LinkGraph(topology, scenario.faults(), scheduled && !byCell);
        routes = new Routes(graph, topology, random.split());
        ports = new Port[topology.ports() * (scenario.aggregation() ? 1 + INTERNAL_PORTS : 1)];
        Arrays.setAll(ports, port -> new Port(topology, port));
        totals = new RunTotals(topology.ports(), recorded);
        losses = new LossModel(totals, random.split());
        leafDelayPs = Picos.of(hardware.leafDelayNs());
        hopDelayPs = Picos.of(hardware.hopDelayNs());
        double packetPs = Math.min(hardware.packetBytes(), hardware.creditBytes())
                * Arrays.stream(ports).mapToDouble(port -> port.psPerByte).min().orElseThrow();
        double cellPs = hardware.cellBytes()
                * graph.links().stream()
                        .mapToDouble(link -> link.linkPsPerByte)
                        .min()
                        .orElse(packetPs);
        double slotPs = scheduled && byCell ? cellPs / SLOTS_PER_UNIT : 2 * cellPs;
        events = new EventQueue((long) Math.min(slotPs, packetPs / (2 * SLOTS_PER_UNIT)));
    }

    /** One of the three internal ports beside a real one. */
    public Port internalPort(int port, int which) {
        return ports[(1 + which) * topology.ports() + port];
    }

    public int cellsIn(long bytes) {
        return (int) ((bytes + hardware.cellBytes() - 1) / hardware.cellBytes());
    }
}
