package io.fabrictwin.app.whatif;

import io.fabrictwin.emulator.scenario.Background;
import io.fabrictwin.emulator.scenario.Ethernet;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.twin.whatif.JobFlows;
import io.fabrictwin.twin.whatif.RecordedTraffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A recorded fabric as the cell engine takes it: its working cables, the ports that its jobs use, and its chips' figures. */
final class RecordedFabric {
    /** An idle fabric, on the design that it was recorded on. */
    final Scenario idle;

    private final Map<Endpoint, Integer> portNumbers = new HashMap<>();

    RecordedFabric(RecordedTraffic traffic, Wiring wiring) {
        Topology topology = new Topology(usable(traffic, wiring));
        IntStream.range(0, topology.ports()).forEach(port -> portNumbers.put(topology.portEndpoint(port), port));
        List<Fault> slowHosts = new ArrayList<>();
        for (JobFlows flows : traffic.jobs()) {
            for (int rank = 0; rank < flows.job().ports().size(); rank++) {
                double share = flows.job().loads().get(rank).unpausedShare();
                if (share > 0 && share < 1) {
                    slowHosts.add(new Fault(
                            Fault.Type.SLOW_RECEIVER,
                            topology.portPart(numberOf(flows.job().ports().get(rank))),
                            0,
                            Scenario.NEVER,
                            share,
                            0,
                            0));
                }
            }
        }
        idle = new Scenario(
                topology,
                hardware(traffic.settings(), topology),
                traffic.settings().transport(),
                Ethernet.DEFAULT,
                false,
                List.of(),
                Background.NONE,
                slowHosts,
                TelemetryQuality.CLEAN,
                Scenario.NEVER,
                1);
    }

    int numberOf(Endpoint port) {
        return Objects.requireNonNull(portNumbers.get(port));
    }

    /** An element that reaches no leaf by itself or by a neighbour carries nothing, and would be taken for another stage. */
    private static Wiring usable(RecordedTraffic traffic, Wiring wiring) {
        Map<String, List<Wiring.Port>> ports = new LinkedHashMap<>();
        wiring.withRole(Role.LEAF).forEach(leaf -> ports.put(leaf.name(), new ArrayList<>()));
        for (JobFlows flows : traffic.jobs()) {
            for (int rank = 0; rank < flows.job().ports().size(); rank++) {
                Endpoint port = flows.job().ports().get(rank);
                ports.computeIfAbsent(port.device(), leaf -> new ArrayList<>())
                        .add(new Wiring.Port(
                                port.name(),
                                Math.round(flows.job().loads().get(rank).speedBps())));
            }
        }
        Set<String> besideLeaves = devicesOf(touching(wiring.cables(), ports.keySet()));
        List<Cable> cables = touching(wiring.cables(), besideLeaves);
        List<Wiring.Device> devices = new ArrayList<>();
        ports.forEach((leaf, own) -> devices.add(new Wiring.Device(leaf, Role.LEAF, own)));
        devicesOf(cables).stream()
                .filter(device -> !ports.containsKey(device))
                .forEach(element -> devices.add(new Wiring.Device(element, Role.FABRIC, List.of())));
        return new Wiring(devices, cables);
    }

    private static List<Cable> touching(List<Cable> cables, Set<String> devices) {
        return cables.stream()
                .filter(cable -> devices.contains(cable.a().device())
                        || devices.contains(cable.b().device()))
                .toList();
    }

    private static Set<String> devicesOf(List<Cable> cables) {
        return cables.stream()
                .flatMap(cable -> Stream.of(cable.a().device(), cable.b().device()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The engine's own figures, but for those that the config gives. Its delays are scaled to the idle latency. */
    private static Hardware hardware(FabricSettings settings, Topology topology) {
        Hardware usual = Hardware.DEFAULT;
        int packetBytes = (int) settings.of(Setting.PACKET_BYTES);
        double delayNs =
                usual.pathDelayNs(2) + (settings.transport() == Transport.SCHEDULED ? 2.0 * usual.creditDelayNs(2) : 0);
        double sendingNs = 2 * packetBytes * 8e9 / topology.portSpeedBps(0);
        Long baseNs = settings.baseLatencyNs();
        double scale = baseNs == null ? 1 : Math.max(baseNs / 2.0, baseNs - sendingNs) / delayNs;
        return new Hardware(
                (int) settings.of(Setting.CELL_BYTES),
                usual.creditBytes(),
                packetBytes,
                usual.packing(),
                Math.round(scale * usual.leafDelayNs()),
                Math.round(scale * usual.hopDelayNs()),
                Math.max(
                        2L * packetBytes,
                        Objects.requireNonNullElse(settings.pauseThresholdBytes(), usual.pauseThresholdBytes())),
                usual.bufferBytes(),
                usual.linkBufferBytes(),
                (long) settings.of(Setting.CREDIT_WATCHDOG_NS),
                usual.localDetectionNs(),
                usual.remoteDetectionNs(),
                usual.isolationErrorRate(),
                usual.isolationPollNs());
    }
}
