package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the scripted faults have done to the fabric at one moment. Immutable. */
final class Condition {
    private final Topology topology;
    private final BitSet downDevices = new BitSet();
    private final BitSet silentDevices = new BitSet();
    private final BitSet downCables = new BitSet();
    private final BitSet isolatedEnds = new BitSet();
    private final BitSet shutEnds = new BitSet();
    private final BitSet shutPorts = new BitSet();
    private final BitSet downPorts = new BitSet();
    private final BitSet uncreditedPorts = new BitSet();
    private final Map<Integer, Double> acceptedShares = new HashMap<>();
    private final BitSet downHosts = new BitSet();
    private final Map<Integer, Double> gpuSpeeds = new HashMap<>();
    private final Map<Integer, Double> nicDropShares = new HashMap<>();

    Condition(Topology topology, List<Fault> faults, long scriptNs) {
        this.topology = topology;
        for (Fault fault : faults) {
            if (fault.downAt(scriptNs)) {
                takeDown(fault);
            } else if (fault.activeAt(scriptNs)) {
                impair(fault);
            }
        }
    }

    Reachability reachability(int device) {
        if (downDevices.get(device)) {
            return Reachability.DOWN;
        }
        return silentDevices.get(device) ? Reachability.SILENT : Reachability.ANSWERING;
    }

    boolean linkIsUp(int end) {
        return !downCables.get(Topology.cableOf(end));
    }

    /** Only the end that isolated a link says so, though neither direction is used. */
    boolean isIsolated(int end) {
        return isolatedEnds.get(end);
    }

    boolean linkIsEnabled(int end) {
        return !shutEnds.get(end);
    }

    boolean portIsEnabled(int port) {
        return !shutPorts.get(port);
    }

    boolean carries(int end) {
        return linkIsUp(end) && !isIsolated(end) && !isIsolated(Topology.peerOf(end));
    }

    boolean portIsUp(int port) {
        return !downPorts.get(port);
    }

    /** The share of the port's speed for which it grants credits. */
    double creditedShare(int port) {
        return uncreditedPorts.get(port) ? 0 : acceptedShare(port);
    }

    /** The share of the port's speed that its host takes. */
    double acceptedShare(int port) {
        return acceptedShares.isEmpty() ? 1 : acceptedShares.getOrDefault(port, 1.0);
    }

    boolean hostIsUp(int host) {
        return !downHosts.get(host);
    }

    /** By port, the share of their speed at which the slow GPUs compute. */
    Map<Integer, Double> gpuSpeeds() {
        return Collections.unmodifiableMap(gpuSpeeds);
    }

    /** By port, the share of the packets that the faulty NICs drop. */
    Map<Integer, Double> nicDropShares() {
        return Collections.unmodifiableMap(nicDropShares);
    }

    private void takeDown(Fault fault) {
        int index = fault.part().index();
        if (fault.type() == Fault.Type.SHUTDOWN) {
            (fault.part().kind() == Kind.LINK ? shutEnds : shutPorts).set(index);
        }
        switch (fault.part().kind()) {
            case LINK -> downCables.set(Topology.cableOf(index));
            case PORT -> downPorts.set(index);
            case HOST -> {
                downHosts.set(index);
                IntStream.range(0, topology.hosts().rails())
                        .forEach(rail -> downPorts.set(topology.hosts().port(index, rail)));
            }
            default -> {
                downDevices.set(index);
                downPorts.set(topology.firstPort(index), topology.firstPort(index) + topology.portCount(index));
                for (int end : topology.endsOf(index)) {
                    downCables.set(Topology.cableOf(end));
                }
            }
        }
    }

    private void impair(Fault fault) {
        int index = fault.part().index();
        switch (fault.type()) {
            case ISOLATION -> isolatedEnds.set(index);
            case TELEMETRY_OUTAGE -> silentDevices.set(index);
            case SLOW_RECEIVER, STALLED_RECEIVER -> acceptedShares.merge(index, fault.rate(), Math::min);
            case CREDIT_STALL -> uncreditedPorts.set(index);
            case SLOW_GPU -> gpuSpeeds.merge(index, fault.rate(), Math::min);
            case NIC_DROPS -> nicDropShares.merge(index, fault.rate(), Math::max);
            default -> {}
        }
    }
}
