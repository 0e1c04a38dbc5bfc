package io.fabrictwin.emulator.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A wiring, numbered. Devices count from 0, leaves first; ports count through the leaves in order. Cable {@code c} has
 * the ends {@code 2c}, nearer the hosts, and {@code 2c + 1}. An end also stands for the direction that it sends in.
 * Immutable, as long as callers leave the returned arrays alone.
 */
public final class Topology {
    private final Wiring wiring;
    private final int leaves;
    private final HostLayout hosts;
    private final Map<String, Integer> deviceIndex = new HashMap<>();
    private final List<Wiring.Port> ports = new ArrayList<>();
    private final int[] firstPort;
    private final int[] portLeaf;
    private final int[] stage;
    private final int stages;
    private final int[] endDevice;
    private final String[] endName;
    private final int[][] ends;
    private final int[][] upEnds;
    private final int[][] downEnds;

    /** Throws {@link BadInputException} where the wiring is not that of a fabric of one or two stages. */
    public Topology(Wiring wiring) {
        this(wiring, 0);
    }

    private Topology(Wiring wiring, int rails) {
        this.wiring = wiring;
        int devices = wiring.devices().size();
        leaves = wiring.withRole(Role.LEAF).size();
        firstPort = new int[devices + 1];
        for (int index = 0; index < devices; index++) {
            Wiring.Device device = wiring.devices().get(index);
            if (deviceIndex.put(device.name(), index) != null) {
                throw new BadInputException("the device " + Text.quote(device.name()) + " is listed twice");
            }
            if ((device.role() == Role.LEAF) != (index < leaves)) {
                throw new BadInputException("leaves must be listed before elements");
            }
            ports.addAll(device.ports());
            firstPort[index + 1] = ports.size();
        }
        portLeaf = new int[ports.size()];
        for (int leaf = 0; leaf < leaves; leaf++) {
            Arrays.fill(portLeaf, firstPort[leaf], firstPort[leaf + 1], leaf);
        }
        stage = findStages();
        stages = Math.max(1, Arrays.stream(stage).max().orElse(1));
        endDevice = new int[2 * wiring.cables().size()];
        endName = new String[endDevice.length];
        for (int cable = 0; cable < wiring.cables().size(); cable++) {
            numberEnds(cable);
        }
        ends = groupEnds();
        upEnds = withParity(ends, 0);
        downEnds = withParity(ends, 1);
        hosts = rails == 0 ? HostLayout.NONE : new HostLayout(rails, leaves, portCount(0));
    }

    /** The same with named hosts, each on so many leaves. */
    public Topology withHosts(int rails) {
        if (leaves % rails != 0 || IntStream.range(0, leaves).anyMatch(leaf -> portCount(leaf) != portCount(0))) {
            throw new BadInputException(
                    "the rails must divide the " + leaves + " leaves, and all leaves must have as many ports");
        }
        return new Topology(wiring, rails);
    }

    public HostLayout hosts() {
        return hosts;
    }

    public Wiring wiring() {
        return wiring;
    }

    public int devices() {
        return stage.length;
    }

    public int leaves() {
        return leaves;
    }

    public String deviceName(int device) {
        return wiring.devices().get(device).name();
    }

    public Role role(int device) {
        return device < leaves ? Role.LEAF : Role.FABRIC;
    }

    /** 0 for a leaf, 1 for an element cabled to leaves, 2 for the others. */
    public int stage(int device) {
        return stage[device];
    }

    /** 1 or 2. */
    public int stages() {
        return stages;
    }

    public int ports() {
        return portLeaf.length;
    }

    /** A device's ports are the {@link #portCount} from this one on. */
    public int firstPort(int device) {
        return firstPort[device];
    }

    public int portCount(int device) {
        return firstPort[device + 1] - firstPort[device];
    }

    public int leafOf(int port) {
        return portLeaf[port];
    }

    public String portName(int port) {
        return ports.get(port).name();
    }

    public long portSpeedBps(int port) {
        return ports.get(port).speedBps();
    }

    public Endpoint portEndpoint(int port) {
        return new Endpoint(deviceName(leafOf(port)), portName(port));
    }

    /** Twice the number of cables. */
    public int ends() {
        return endDevice.length;
    }

    /** A device's link ends, in the wiring's order. */
    public int[] endsOf(int device) {
        return ends[device];
    }

    /** Those that lead away from the hosts. */
    public int[] upEndsOf(int device) {
        return upEnds[device];
    }

    /** Those that lead toward the hosts. */
    public int[] downEndsOf(int device) {
        return downEnds[device];
    }

    public static int peerOf(int end) {
        return end ^ 1;
    }

    public static int cableOf(int end) {
        return end >> 1;
    }

    public int deviceOf(int end) {
        return endDevice[end];
    }

    public int peerDeviceOf(int end) {
        return endDevice[peerOf(end)];
    }

    public String endName(int end) {
        return endName[end];
    }

    public Endpoint endpoint(int end) {
        return new Endpoint(deviceName(deviceOf(end)), endName(end));
    }

    /** What is usable for payload. */
    public long linkSpeedBps(int end) {
        return wiring.cables().get(cableOf(end)).speedBps();
    }

    /** Finds {@code device}, {@code device|link}, {@code device|port}, {@code host} or {@code host|NIC}, or refuses it with the nearest names. */
    public Part part(String name) {
        for (int host = 0; host < hosts.count(); host++) {
            if (name.equals(hosts.name(host))) {
                return hostPart(host);
            }
            for (int rail = 0; name.startsWith(hosts.name(host)) && rail < hosts.rails(); rail++) {
                if (name.equals(hosts.name(host) + "|" + HostLayout.nic(rail))) {
                    return portPart(hosts.port(host, rail));
                }
            }
        }
        Endpoint endpoint = Endpoint.parse(name);
        if (endpoint == null) {
            return devicePart(device(name));
        }
        int device = device(endpoint.device());
        List<Part> parts = new ArrayList<>();
        Arrays.stream(ends[device]).forEach(end -> parts.add(endPart(end)));
        IntStream.range(firstPort[device], firstPort[device + 1]).forEach(port -> parts.add(portPart(port)));
        return parts.stream()
                .filter(part -> part.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException("the fabric has no link or port " + Text.quote(name)
                        + Nearest.hint(name, parts.stream().map(Part::name).toList(), 3)));
    }

    public Part devicePart(int device) {
        return new Part(Kind.DEVICE, device, deviceName(device));
    }

    public Part hostPart(int host) {
        return new Part(Kind.HOST, host, hosts.name(host));
    }

    public Part portPart(int port) {
        return new Part(Kind.PORT, port, portEndpoint(port).toString());
    }

    public Part endPart(int end) {
        return new Part(Kind.LINK, end, endpoint(end).toString());
    }

    private int device(String name) {
        Integer device = deviceIndex.get(name);
        if (device == null) {
            throw new BadInputException(
                    "the fabric has no device " + Text.quote(name) + Nearest.hint(name, deviceIndex.keySet(), 3));
        }
        return device;
    }

    private int[] findStages() {
        int[] stages = new int[wiring.devices().size()];
        Arrays.fill(stages, leaves, stages.length, 2);
        for (Cable cable : wiring.cables()) {
            int a = device(cable.a().device());
            int b = device(cable.b().device());
            if (Math.min(a, b) < leaves && Math.max(a, b) >= leaves) {
                stages[Math.max(a, b)] = 1;
            }
        }
        return stages;
    }

    private void numberEnds(int index) {
        Cable cable = wiring.cables().get(index);
        int a = device(cable.a().device());
        int b = device(cable.b().device());
        if (stage[a] == stage[b] || cable.speedBps() <= 0) {
            throw new BadInputException("the cable from " + Text.quote(cable.a().toString()) + " to "
                    + Text.quote(cable.b().toString())
                    + " must have a speed, and join a leaf to an element or a first-stage element to a second");
        }
        int endOfA = 2 * index + (stage[a] < stage[b] ? 0 : 1);
        endDevice[endOfA] = a;
        endName[endOfA] = cable.a().name();
        endDevice[peerOf(endOfA)] = b;
        endName[peerOf(endOfA)] = cable.b().name();
    }

    private int[][] groupEnds() {
        int[] counts = new int[stage.length];
        Arrays.stream(endDevice).forEach(device -> counts[device]++);
        int[][] grouped = Arrays.stream(counts).mapToObj(int[]::new).toArray(int[][]::new);
        for (int end = endDevice.length - 1; end >= 0; end--) {
            grouped[endDevice[end]][--counts[endDevice[end]]] = end;
        }
        return grouped;
    }

    private static int[][] withParity(int[][] ends, int parity) {
        return Arrays.stream(ends)
                .map(own -> Arrays.stream(own).filter(end -> end % 2 == parity).toArray())
                .toArray(int[][]::new);
    }
}
