package io.fabrictwin.twin;

import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.links.EndState;
import io.fabrictwin.twin.topology.End;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.LeafCapacity;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each device's row of a window's results, and the fabric's. */
final class Overview {
    private static final List<IncidentKind> GRAVEST_FIRST = List.of(
            IncidentKind.DEVICE_DOWN,
            IncidentKind.CREDIT_STALL,
            IncidentKind.FABRIC_SHORTAGE,
            IncidentKind.REDUNDANCY_LOST,
            IncidentKind.LINK_FLAP,
            IncidentKind.LINK_DOWN,
            IncidentKind.LINK_ISOLATED,
            IncidentKind.SLOW_RECEIVER,
            IncidentKind.LINK_DEGRADED,
            IncidentKind.INCAST,
            IncidentKind.MISCABLED,
            IncidentKind.TELEMETRY_GAP);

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

    static FabricWindow.Builder of(LearnedFabric fabric, List<DeviceWindow> devices, Collection<Incident> open) {
        FabricWindow.Builder overview = FabricWindow.newBuilder()
                .setDevicesKnown(devices.size())
                .setDevicesReporting((int) devices.stream()
                        .filter(row -> row.getState() == DeviceWindow.State.REPORTING)
                        .count())
                .setLinksTotal((int)
                        fabric.links().stream().filter(link -> !link.isPort()).count())
                .setLinksUp(countUp(fabric.links()))
                .setOpenIncidents(open.size());
        devices.stream()
                .filter(DeviceWindow::hasHeadroom)
                .min(Comparator.comparingDouble(row -> row.getHeadroom().hasValue()
                        ? row.getHeadroom().getValue()
                        : row.getHeadroom().getLow()))
                .ifPresent(worst -> overview.setWorstLeaf(worst.getDevice()).setWorstHeadroom(worst.getHeadroom()));
        Incident gravest = open.stream()
                .min(Comparator.comparing((Incident incident) -> !hurts(incident))
                        .thenComparing(incident -> GRAVEST_FIRST.indexOf(incident.getKind())))
                .orElse(null);
        if (overview.getDevicesReporting() == 0) {
            return overview.setHealth(FabricWindow.Health.UNKNOWN).setReason("no device is reporting");
        }
        if (gravest == null && overview.getLinksTotal() == 0) {
            return overview.setHealth(FabricWindow.Health.UNKNOWN)
                    .setReason("no open incidents, but no fabric link is reported");
        }
        if (gravest == null) {
            return overview.setHealth(FabricWindow.Health.HEALTHY).setReason("no open incidents" + blindSpot(fabric));
        }
        return overview.setHealth(hurts(gravest) ? FabricWindow.Health.IMPAIRED : FabricWindow.Health.DEGRADED)
                .setReason(gravest.getSummary());
    }

    /** What a fabric without incidents may still hide. */
    private static String blindSpot(LearnedFabric fabric) {
        long leaves = fabric.nodes().stream()
                .filter(node -> node.isLeaf() && node.lacksVoqBytes())
                .count();
        if (leaves == 0) {
            return "";
        }
        return ", but a credit stall, incast or fabric shortage may not show: "
                + (leaves == 1 ? "1 leaf gives" : leaves + " leaves give") + " no VOQ bytes";
    }

    private static boolean hurts(Incident incident) {
        return incident.getImpact().getEffect() == Impact.Effect.SLOWED;
    }
}
