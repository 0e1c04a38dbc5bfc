package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.Arrays;
import java.util.SplittableRandom;

/** What every part of one run shares: the scenario, the clock, the wires and the totals. */
final class Plant {
    /** A slot of the event queue is this many times shorter than the shortest thing that takes time. */
    private static final int SLOTS_PER_UNIT = 8;

    final Scenario scenario;
    final Topology topology;
    final Hardware hardware;
    final Detail detail;
    final EventQueue events;
    final Mesh mesh;
    final Routes routes;
    final Port[] ports;
    final Tally tally;
    final Losses losses;
    final long leafDelayPs;
    final long hopDelayPs;

    Plant(Scenario scenario, Detail detail, boolean recorded, SplittableRandom random) {
        this.scenario = scenario;
        this.detail = detail;
        topology = scenario.topology();
        hardware = scenario.hardware();
        boolean scheduled = scenario.transport() == Transport.SCHEDULED;
        mesh = new Mesh(topology, scenario.faults(), scheduled && detail == Detail.CREDIT);
        routes = new Routes(mesh, topology, random.split());
        ports = new Port[topology.ports()];
        Arrays.setAll(ports, port -> new Port(topology, port));
        tally = new Tally(ports.length, recorded);
        losses = new Losses(tally, random.split());
        leafDelayPs = Picos.of(hardware.leafDelayNs());
        hopDelayPs = Picos.of(hardware.hopDelayNs());
        double packetPs = Math.min(hardware.packetBytes(), hardware.creditBytes())
                * Arrays.stream(ports).mapToDouble(port -> port.psPerByte).min().orElseThrow();
        double cellPs = hardware.cellBytes()
                * mesh.channels().stream()
                        .mapToDouble(channel -> channel.linkPsPerByte)
                        .min()
                        .orElse(packetPs);
        double slotPs = scheduled && detail == Detail.CELL ? cellPs / SLOTS_PER_UNIT : 2 * cellPs;
        events = new EventQueue((long) Math.min(slotPs, packetPs / (2 * SLOTS_PER_UNIT)));
    }

    int cellsIn(long bytes) {
        return (int) ((bytes + hardware.cellBytes() - 1) / hardware.cellBytes());
    }
}
