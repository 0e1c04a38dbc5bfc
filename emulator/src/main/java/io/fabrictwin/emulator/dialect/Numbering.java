package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.VoqName;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Vendors number what a wiring names: a port by its place on its leaf, and a link by its place on its device. */
final class Numbering {
    final Topology topology;

    private final Map<String, Integer> portByEndpoint = new HashMap<>();
    private final int[] laneOfEnd;

    Numbering(Topology topology) {
        this.topology = topology;
        for (int port = 0; port < topology.ports(); port++) {
            portByEndpoint.put(topology.portEndpoint(port).toString(), port);
        }
        laneOfEnd = new int[topology.ends()];
        for (int device = 0; device < topology.devices(); device++) {
            for (int lane = 0; lane < topology.endsOf(device).length; lane++) {
                laneOfEnd[topology.endsOf(device)[lane]] = lane;
            }
        }
    }

    int place(int port) {
        return port - topology.firstPort(topology.leafOf(port));
    }

    int place(int device, String portName) {
        return place(port(topology.deviceName(device), portName));
    }

    int egressPort(VoqName voq) {
        return port(voq.egressDevice(), voq.egressPort());
    }

    int lane(int device, String linkName) {
        int lane = 0;
        while (!topology.endName(topology.endsOf(device)[lane]).equals(linkName)) {
            lane++;
        }
        return lane;
    }

    int peerDevice(int device, int lane) {
        return topology.peerDeviceOf(topology.endsOf(device)[lane]);
    }

    int peerLane(int device, int lane) {
        return laneOfEnd[Topology.peerOf(topology.endsOf(device)[lane])];
    }

    private int port(String device, String name) {
        return Objects.requireNonNull(portByEndpoint.get(device + "|" + name), name);
    }
}
