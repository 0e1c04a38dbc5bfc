package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Topology;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an incident may call a part: in the wiring's names, or in a vendor's. */
public record Subjects(Topology topology, @Nullable VendorDialect voicing) {
    private static final int FIRST_FABRIC_SLOT = 21;
    private static final long GIGABIT_BPS = 1_000_000_000L;
    private static final Map<Long, String> XR_SPEEDS = Map.of(
            10L, "Ten", 25L, "TwentyFive", 40L, "Forty", 200L, "TwoHundred", 400L, "FourHundred", 800L, "EightHundred");

    /** A link goes by either end. */
    public Set<String> of(Part part) {
        return switch (part.kind()) {
            case LINK -> Set.of(endName(part.index()), endName(Topology.peerOf(part.index())));
            case PORT -> Set.of(deviceName(topology.leafOf(part.index())) + "|" + portName(part.index()));
            default -> Set.of(deviceName(part.index()));
        };
    }

    private Dialect dialect() {
        return voicing == null ? Dialect.NATIVE : voicing.dialect();
    }

    /** The emulated NCS 5500 has two chips on each card. */
    private String deviceName(int device) {
        if (dialect() != Dialect.IOSXR) {
            return topology.deviceName(device);
        }
        int element = device - topology.leaves();
        return element < 0
                ? "chassis/0/" + device / 2 + "/CPU0/" + device % 2
                : "chassis-asic-0-" + (Math.max(FIRST_FABRIC_SLOT, topology.leaves()) + element / 2) + "-"
                        + element % 2;
    }

    private String portName(int port) {
        int leaf = topology.leafOf(port);
        int place = port - topology.firstPort(leaf);
        return switch (dialect()) {
            case SONIC -> "Ethernet" + 4 * place;
            case EOS -> "Ethernet" + (place + 1) + "/1";
            case IOSXR ->
                XR_SPEEDS.getOrDefault(topology.portSpeedBps(port) / GIGABIT_BPS, "Hundred") + "GigE0/" + leaf / 2
                        + "/0/" + (port - topology.firstPort(leaf - leaf % 2));
            default -> topology.portName(port);
        };
    }

    private String endName(int end) {
        if (dialect() == Dialect.NATIVE) {
            return topology.endpoint(end).toString();
        }
        int device = topology.deviceOf(end);
        int lane = Arrays.stream(topology.endsOf(device)).boxed().toList().indexOf(end);
        return deviceName(device) + (dialect() == Dialect.SONIC ? "|PORT" : "|") + lane;
    }
}
