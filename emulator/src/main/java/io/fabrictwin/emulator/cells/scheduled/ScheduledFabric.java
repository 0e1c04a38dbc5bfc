package io.fabrictwin.emulator.cells.scheduled;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.events.Timer;
import io.fabrictwin.emulator.cells.hosts.Flow;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.hosts.Switching;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The scheduled transport: VOQs at every leaf, a credit scheduler at every port, and cells between them. */
public final class ScheduledFabric implements Switching {
    private static final int WATCHDOG_SCANS = 8;
    private static final int VOQS_PER_PAGE = 256;
    private static final Voq[] NO_PAGE = new Voq[VOQS_PER_PAGE];

    private final SimulationContext context;
    private final IngressLeaf[] ingress;
    private final EgressLeaf[] egress;
    private final CreditScheduler[] schedulers;

    /** By ingress leaf, then by class and egress port in pages, which are made when first needed. */
    private final @Nullable Voq[][][] voqs;

    private final Timer watchdog;

    public ScheduledFabric(SimulationContext context, Hosts hosts) {
        this.context = context;
        egress = new EgressLeaf[context.topology.leaves()];
        Arrays.setAll(egress, leaf -> new EgressLeaf(context, leaf));
        CellPaths paths = new CellPaths(context, egress);
        ingress = new IngressLeaf[egress.length];
        Arrays.setAll(ingress, leaf -> new IngressLeaf(context, leaf, hosts, paths, this::scanLater));
        voqs = new Voq[egress.length][Scenario.CLASSES * context.ports.length / VOQS_PER_PAGE + 1][];
        Arrays.stream(voqs).forEach(pages -> Arrays.fill(pages, NO_PAGE));
        ArrayDeque<CreditScheduler.Credit> spareCredits = new ArrayDeque<>();
        schedulers = Arrays.stream(context.ports)
                .map(port -> new CreditScheduler(context, port, hosts, paths, egress[port.leaf], spareCredits))
                .toArray(CreditScheduler[]::new);
        watchdog = new Timer(context.events, this::runWatchdog);
    }

    @Override
    public Voq ingressOf(Flow flow) {
        return voq(flow.source.leaf, flow.destination.id, flow.trafficClass);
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

    public List<Voq> voqsOf(int leaf) {
        return ingress[leaf].reportedVoqs;
    }

    /** Finds a VOQ, or makes it. */
    public Voq voq(int leaf, int port, int trafficClass) {
        int index = trafficClass * schedulers.length + port;
        int page = index / VOQS_PER_PAGE;
        Voq voq = voqs[leaf][page][index % VOQS_PER_PAGE];
        if (voq == null) {
            voq = newVoq(leaf, port, trafficClass);
            voqs[leaf][page] = voqs[leaf][page] == NO_PAGE ? new Voq[VOQS_PER_PAGE] : voqs[leaf][page];
            voqs[leaf][page][index % VOQS_PER_PAGE] = voq;
        }
        return voq;
    }

    private Voq newVoq(int leaf, int port, int trafficClass) {
        Hardware hardware = context.hardware;
        CreditScheduler scheduler = schedulers[port];
        Voq voq = new Voq(
                ingress[leaf],
                scheduler,
                trafficClass,
                Picos.of(hardware.creditDelayNs(context.routes.links(leaf, scheduler.port.leaf))),
                Math.max(hardware.creditBytes(), hardware.packetBytes()));
        voq.ingress.voqs.add(voq);
        if (!scheduler.port.internal) {
            voq.ingress.reportedVoqs.add(voq);
        }
        return voq;
    }

    private void runWatchdog(long nowPs) {
        Arrays.stream(ingress).forEach(leaf -> leaf.runWatchdog(nowPs));
        if (Arrays.stream(ingress).anyMatch(IngressLeaf::holdsPackets)) {
            scanLater(nowPs);
        }
    }

    private void scanLater(long nowPs) {
        watchdog.set(nowPs + Picos.of(context.hardware.watchdogNs()) / WATCHDOG_SCANS);
    }
}
