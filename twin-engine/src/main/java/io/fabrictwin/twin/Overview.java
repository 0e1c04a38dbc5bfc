package io.fabrictwin.twin;

import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.twin.incidents.Incidents;
import io.fabrictwin.twin.links.EndState;
import io.fabrictwin.twin.topology.End;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.LeafCapacity;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each device's row of a window's results, and the fabric's. */
final class Overview {
    private Overview() {}

    static DeviceWindow of(Node node, @Nullable Headroom room) {
        DeviceWindow.Builder row = DeviceWindow.newBuilder()
                .setDevice(node.name())
                .setRole((node.isLeaf() ? Role.LEAF : Role.FABRIC).label())
                .setState(state(node));
        if (!node.links().isEmpty()) {
            row.setLinksTotal(node.links().size()).setLinksUp(countUp(node.links()));
        }
        if (room != null) {
            addCapacity(room, row);
        }
        return row.build();
    }

    private static DeviceWindow.State state(Node node) {
        if (node.isDown()) {
            return DeviceWindow.State.DOWN;
        }
        if (!node.isMonitored()) {
            return DeviceWindow.State.UNMONITORED;
        }
        return node.isReporting() ? DeviceWindow.State.REPORTING : DeviceWindow.State.SILENT;
    }

    private static void addCapacity(Headroom room, DeviceWindow.Builder row) {
        LeafCapacity capacity = room.capacity();
        row.setCapacityBps(capacity.live().totalBps())
                .setLeastPairBps(capacity.leastPairBps())
                .setLeastPairLeaf(capacity.leastPairLeaf());
        if (!Double.isNaN(capacity.portBps())) {
            row.setPortBps(capacity.portBps());
        }
        Estimate headroom = room.estimate();
        if (headroom != null && !capacity.leaf().isDown()) {
            row.setHeadroom(headroom);
        }
        if (!Double.isNaN(room.demandBps())) {
            row.setDemandBps(
                    Estimates.of(room.demandBps(), room.leastDemandBps(), room.mostDemandBps(), Basis.INFERRED));
        }
        if (Double.isFinite(room.plannedBps())) {
            row.setSpareLinks(capacity.live().spareLinks(room.plannedBps()))
                    .setSpareElements(capacity.live().spareElements(room.plannedBps()));
        }
    }

    /** A link counts as up only on the word of a device that still reports. */
    private static int countUp(List<Link> links) {
        int up = 0;
        for (Link link : links) {
            boolean vouched = false;
            for (End end : link.ends()) {
                vouched |= end.status().state() == EndState.UP && end.node().isReporting();
            }
            up += vouched && !link.isOut() && !link.isPort() ? 1 : 0;
        }
        return up;
    }

    private static boolean isJudged(Link link, Incidents incidents) {
        for (End end : link.ends()) {
            boolean watched =
                    end.status().state() == EndState.UP && end.status().countsErrors();
            if (end.node().isReporting() && (watched || end.decay() != null)) {
                return true;
            }
        }
        return !incidents.risks().isEmpty() && incidents.risks().containsKey(link.subject());
    }

    static FabricWindow.Builder of(LearnedFabric fabric, List<DeviceWindow> devices, Incidents incidents) {
        FabricWindow.Builder overview = FabricWindow.newBuilder()
                .setDevicesKnown(devices.size())
                .setDevicesReporting((int) devices.stream()
                        .filter(row -> row.getState() == DeviceWindow.State.REPORTING)
                        .count())
                .setLinksTotal((int)
                        fabric.links().stream().filter(link -> !link.isPort()).count())
                .setLinksUp(countUp(fabric.links()))
                .setLinksUnjudged((int) fabric.links().stream()
                        .filter(link -> !link.isPort() && !isJudged(link, incidents))
                        .count())
                .setOpenIncidents(incidents.open().size());
        devices.stream()
                .filter(DeviceWindow::hasHeadroom)
                .min(Comparator.comparingDouble(row -> row.getHeadroom().hasValue()
                        ? row.getHeadroom().getValue()
                        : row.getHeadroom().getLow()))
                .ifPresent(worst -> overview.setWorstLeaf(worst.getDevice()).setWorstHeadroom(worst.getHeadroom()));
        if (overview.getDevicesReporting() == 0) {
            return overview.setHealth(FabricWindow.Health.UNKNOWN).setReason("no device is reporting");
        }
        List<Diagnosis> faults = Diagnosis.of(incidents.open());
        FabricWindow.Health health = Diagnosis.health(faults);
        if (health != FabricWindow.Health.IMPAIRED && !incidents.waiting().isEmpty()) {
            return overview.setHealth(FabricWindow.Health.SUSPECT)
                    .setReason(incidents.waiting() + (faults.isEmpty() ? "" : "; also " + Diagnosis.headline(faults)));
        }
        return overview.setHealth(health)
                .setReason(
                        faults.isEmpty()
                                ? "no open incidents" + reservations(fabric, overview.getLinksTotal())
                                : Diagnosis.headline(faults));
    }

    /** What a fabric without incidents lacks, or may still hide. */
    private static String reservations(LearnedFabric fabric, int links) {
        List<String> all = new ArrayList<>();
        if (links == 0) {
            all.add("no fabric link is reported, so only ports are watched");
        }
        count(
                fabric.links().stream().filter(link -> link.mayBeSpare() && !link.isPort()),
                "link is down and may be a spare",
                "links are down and may be spares",
                all);
        count(
                fabric.links().stream().filter(link -> link.isShut() && link.isExpected()),
                "link is shut on purpose",
                "links are shut on purpose",
                all);
        count(
                fabric.nodes().stream().filter(node -> node.isLeaf() && node.lacksVoqBytes()),
                "leaf gives no VOQ bytes, so an incast may not show",
                "leaves give no VOQ bytes, so an incast may not show",
                all);
        return all.isEmpty() ? "" : ", but " + String.join("; ", all);
    }

    private static void count(Stream<?> things, String one, String many, List<String> into) {
        long count = things.count();
        if (count > 0) {
            into.add(count + " " + (count == 1 ? one : many));
        }
    }
}
