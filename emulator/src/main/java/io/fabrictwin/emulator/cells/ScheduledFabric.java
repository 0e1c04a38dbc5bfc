package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The scheduled transport: VOQs at every leaf, a credit scheduler at every port, and cells between them. */
final class ScheduledFabric implements Switching {
    private static final int WATCHDOG_SCANS = 8;

    private final Plant plant;
    private final IngressLeaf[] ingress;
    private final EgressLeaf[] egress;
    private final CreditScheduler[] schedulers;
    private final Map<VoqKey, Voq> voqs = new HashMap<>();
    private final Alarm watchdog;

    private record VoqKey(int leaf, int port, int trafficClass) {
        @Override
        public int hashCode() {
            return (leaf * 100_003 + port) * Scenario.CLASSES + trafficClass;
        }
    }

    ScheduledFabric(Plant plant, Hosts hosts) {
        this.plant = plant;
        egress = new EgressLeaf[plant.topology.leaves()];
        Arrays.setAll(egress, leaf -> new EgressLeaf(plant, leaf));
        CellPaths paths = new CellPaths(plant, egress);
        ingress = new IngressLeaf[egress.length];
        Arrays.setAll(ingress, leaf -> new IngressLeaf(plant, leaf, hosts, paths));
        schedulers = Arrays.stream(plant.ports)
                .map(port -> new CreditScheduler(plant, port, hosts, paths, egress[port.leaf]))
                .toArray(CreditScheduler[]::new);
        watchdog = new Alarm(plant.events, this::runWatchdog);
    }

    @Override
    public void receive(Packet packet, long nowPs) {
        Flow flow = packet.flow;
        if (flow.voq == null) {
            flow.voq = voq(flow.source.leaf, flow.destination.id, flow.trafficClass);
        }
        flow.voq.ingress.enqueue(flow.voq, packet, nowPs);
        if (!watchdog.isPending()) {
            scanLater(nowPs);
        }
    }

    @Override
    public void portChanged(Port port, long nowPs) {
        schedulers[port.id].portChanged(nowPs);
    }

    @Override
    public void routesChanged(long nowPs) {
        Arrays.stream(egress).forEach(EgressLeaf::linksChanged);
        for (IngressLeaf leaf : ingress) {
            leaf.voqs.forEach(voq -> voq.scheduler.request(voq, nowPs));
        }
    }

    @Override
    public void leafLost(int leaf, long nowPs) {
        ingress[leaf].voqs.forEach(voq -> ingress[leaf].delete(voq, nowPs));
    }

    List<Voq> voqsOf(int leaf) {
        return ingress[leaf].voqs;
    }

    /** Finds a VOQ, or makes it. */
    Voq voq(int leaf, int port, int trafficClass) {
        return voqs.computeIfAbsent(new VoqKey(leaf, port, trafficClass), this::newVoq);
    }

    private Voq newVoq(VoqKey key) {
        Hardware hardware = plant.hardware;
        CreditScheduler scheduler = schedulers[key.port()];
        Voq voq = new Voq(
                ingress[key.leaf()],
                scheduler,
                key.trafficClass(),
                Picos.of(hardware.creditDelayNs(plant.routes.links(key.leaf(), scheduler.port.leaf))),
                Math.max(hardware.creditBytes(), hardware.packetBytes()));
        voq.ingress.voqs.add(voq);
        return voq;
    }

    private void runWatchdog(long nowPs) {
        Arrays.stream(ingress).forEach(leaf -> leaf.runWatchdog(nowPs));
        if (voqs.values().stream().anyMatch(voq -> voq.packets.bytes() > 0)) {
            scanLater(nowPs);
        }
    }

    private void scanLater(long nowPs) {
        watchdog.set(nowPs + Picos.of(plant.hardware.watchdogNs()) / WATCHDOG_SCANS);
    }
}
