package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.VoqName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Vendors number what a wiring names: a chip and a port by their place in their box, and a link by its place on its chip. */
public final class Numbering {
    private static final long JERICHO2_LANE_BPS = 45_800_000_000L;

    public final Topology topology;
    private final Map<String, Integer> portByEndpoint = new HashMap<>();
    private final Map<String, Integer> laneByEndpoint = new HashMap<>();
    private final Box[] boxOfDevice;
    private final int[] laneOfEnd;

    public Numbering(Topology topology, List<Box> boxes) {
        this.topology = topology;
        for (int port = 0; port < topology.ports(); port++) {
            portByEndpoint.put(topology.portEndpoint(port).toString(), port);
        }
        laneOfEnd = new int[topology.ends()];
        for (int device = 0; device < topology.devices(); device++) {
            for (int lane = 0; lane < topology.endsOf(device).length; lane++) {
                laneOfEnd[topology.endsOf(device)[lane]] = lane;
                laneByEndpoint.put(
                        topology.endpoint(topology.endsOf(device)[lane]).toString(), lane);
            }
        }
        boxOfDevice = new Box[topology.devices()];
        boxes.forEach(box -> box.devices().forEach(device -> boxOfDevice[device] = box));
    }

    public Box box(int device) {
        return boxOfDevice[device];
    }

    public int chip(int device) {
        return device - box(device).devices().get(0);
    }

    /** A port's place in its box. */
    public int place(int port) {
        return port - topology.firstPort(box(topology.leafOf(port)).devices().get(0));
    }

    public int port(int device, Row port) {
        return topology.firstPort(device) + port.index();
    }

    public int port(int device, String name) {
        return port(topology.deviceName(device), name);
    }

    public int egressPort(String voqName) {
        VoqName voq = voq(voqName);
        return port(voq.egressDevice(), voq.egressPort());
    }

    public static int trafficClass(String voqName) {
        return Integer.parseInt(voq(voqName).trafficClass());
    }

    public int lane(int device, String linkName) {
        return Objects.requireNonNull(laneByEndpoint.get(topology.deviceName(device) + "|" + linkName), linkName);
    }

    public int peerDevice(int device, int lane) {
        return topology.peerDeviceOf(topology.endsOf(device)[lane]);
    }

    public int peerLane(int device, int lane) {
        return laneOfEnd[Topology.peerOf(topology.endsOf(device)[lane])];
    }

    /** Whether a link carries what one lane of a Jericho2 does. Only then can a box pass for a real platform. */
    public boolean hasJericho2Lanes() {
        return topology.ends() > 0 && topology.linkSpeedBps(0) == JERICHO2_LANE_BPS;
    }

    private static VoqName voq(String name) {
        return Objects.requireNonNull(VoqName.parse(name), name);
    }

    private int port(String device, String name) {
        return Objects.requireNonNull(portByEndpoint.get(device + "|" + name), name);
    }
}
