package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.FabricSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Joins the ends that devices report into links, by the peers that they name. */
final class Cabling {
    private final Map<String, Node> nodes;
    private final FabricSettings settings;
    private final Map<Endpoint, End> ends = new HashMap<>();
    /** For each end that another names, that other. */
    private final Map<Endpoint, End> namedBy = new HashMap<>();

    private Cabling(Map<String, Node> nodes, FabricSettings settings) {
        this.nodes = nodes;
        this.settings = settings;
    }

    /** Returns every link and port. Adds a node for each peer that has none, and drops the unmonitored that none names. */
    static List<Link> join(Map<String, Node> nodes, FabricSettings settings) {
        Cabling cabling = new Cabling(nodes, settings);
        cabling.index();
        cabling.assignRoles();
        List<Link> links = new ArrayList<>();
        for (Node node : nodes.values()) {
            for (End end : node.ends()) {
                Link link = cabling.link(end);
                if (link != null) {
                    links.add(link);
                    link.attach();
                }
            }
        }
        nodes.values().removeIf(node -> !node.isMonitored() && node.links().isEmpty());
        return links;
    }

    private void index() {
        for (Node node : List.copyOf(nodes.values())) {
            node.unlink();
            for (End end : node.ends()) {
                Endpoint peer = end.socket().isPort() ? null : end.socket().peer();
                if (!end.socket().isPort()) {
                    ends.put(end.endpoint(), end);
                }
                if (peer != null) {
                    nodes.computeIfAbsent(peer.device(), name -> new Node(name, settings));
                    namedBy.putIfAbsent(peer, end);
                }
            }
        }
    }

    /** A monitored device with no ports is an element. One that is only named is a leaf, unless a leaf names it. */
    private void assignRoles() {
        nodes.values().forEach(node -> node.setLeaf(!node.isMonitored() || node.ownRole() == Role.LEAF));
        namedBy.forEach((peer, end) -> {
            Node named = Objects.requireNonNull(nodes.get(peer.device()));
            if (!named.isMonitored() && end.node().isLeaf()) {
                named.setLeaf(false);
            }
        });
    }

    /** Returns null for the far end of a link that has two. */
    private @Nullable Link link(End end) {
        if (end.socket().isPort()) {
            return new Link(end, null, null);
        }
        Endpoint peer = end.socket().peer();
        End far = farEnd(end);
        if (far != null && end.equals(farEnd(far)) && !far.node().equals(end.node())) {
            boolean isNear = end.node().isLeaf() == far.node().isLeaf()
                    ? end.endpoint().compareTo(far.endpoint()) < 0
                    : end.node().isLeaf();
            return isNear ? new Link(end, far, far.node()) : null;
        }
        // An end whose peer names another has been moved, and is cabled to nothing known.
        boolean lone =
                peer == null || far != null || peer.device().equals(end.node().name());
        return new Link(end, null, lone || peer == null ? null : nodes.get(peer.device()));
    }

    private @Nullable End farEnd(End end) {
        Endpoint peer = end.socket().peer();
        return peer != null ? ends.get(peer) : namedBy.get(end.endpoint());
    }
}
