package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Retention;
import io.fabrictwin.twin.time.Window;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The devices and links that the reports have shown so far. Each window: open, update, join, and then review. */
public final class LearnedFabric {
    private final boolean sprayed;
    private final Map<String, Node> nodes = new TreeMap<>();
    private List<Link> links = List.of();
    private Window window = new Window(0, 0);
    private boolean replugged;
    private Wiring wiring = Topology.EMPTY.wiring();
    private Set<String> reporting = Set.of();
    private @Nullable Topology topology;

    public LearnedFabric(Transport transport) {
        sprayed = transport == Transport.SCHEDULED;
    }

    public void open(Window next) {
        boolean afterBreak = next.startNs() > window.endNs();
        window = next;
        nodes.values().forEach(node -> node.open(next, afterBreak));
    }

    public void update(String device, ReceiverLinks.Joined report) {
        replugged |= nodes.computeIfAbsent(device, this::newNode).update(report);
    }

    public void collectorSaid(String device, String lastError) {
        Node node = nodes.get(device);
        if (node != null) {
            node.setLastError(lastError);
        }
    }

    /** Makes a device unmonitored. */
    public void forget(String device) {
        replugged |= nodes.remove(device) != null;
    }

    /** Joins the links' ends, once the window's reports are in. */
    public void join() {
        if (Retention.isDue(window)) {
            replugged |= nodes.values()
                    .removeIf(node -> node.isMonitored() && Retention.hasExpired(node.arrivalNs(), window));
        }
        if (replugged) {
            replugged = false;
            links = Cabling.join(nodes);
            nodes.values().stream().filter(node -> !node.isMonitored()).forEach(node -> node.open(window, false));
            wiring = new Wiring(
                    nodes.values().stream()
                            .sorted((a, b) -> Boolean.compare(b.isLeaf(), a.isLeaf()))
                            .map(LearnedFabric::device)
                            .toList(),
                    links.stream().map(Link::cable).filter(Objects::nonNull).toList());
            topology = null;
        }
        for (Node node : nodes.values()) {
            if (sprayed && node.reportedNow() && !node.isLeaf()) {
                node.findStalledTrunks();
            }
        }
    }

    /** Settles which links are out, once it is known which devices are down. */
    public Topology review() {
        boolean changed = false;
        for (Link link : links) {
            changed |= link.review();
        }
        Set<String> heard = new HashSet<>();
        nodes.values().stream()
                .filter(node -> node.isReporting() && !node.isDown())
                .forEach(node -> heard.add(node.name()));
        if (topology == null || changed || !heard.equals(reporting)) {
            reporting = heard;
            Set<Cable> out = new HashSet<>();
            Set<Endpoint> portsDown = new HashSet<>();
            for (Link link : links) {
                if (link.isOut() && link.isPort()) {
                    portsDown.add(link.subject());
                } else if (link.isOut() && link.cable() != null) {
                    out.add(link.cable());
                }
            }
            topology = new Topology(wiring, out, portsDown, reporting);
        }
        return topology;
    }

    public Topology topology() {
        return topology == null ? Topology.EMPTY : topology;
    }

    /** In the order of their names. */
    public Collection<Node> nodes() {
        return nodes.values();
    }

    public @Nullable Node node(String device) {
        return nodes.get(device);
    }

    /** Every link and port. */
    public List<Link> links() {
        return links;
    }

    /** The link or port that has an end of this name. */
    public @Nullable Link link(Endpoint end) {
        Node node = nodes.get(end.device());
        for (List<Link> some : node == null ? List.<List<Link>>of() : List.of(node.links(), node.ports())) {
            for (Link link : some) {
                if (link.ends().stream().anyMatch(own -> own.endpoint().equals(end))) {
                    return link;
                }
            }
        }
        return null;
    }

    private Node newNode(String name) {
        Node node = new Node(name);
        node.open(window, false);
        return node;
    }

    private static Wiring.Device device(Node node) {
        return new Wiring.Device(
                node.name(),
                node.isLeaf() ? Role.LEAF : Role.FABRIC,
                node.ports().stream()
                        .map(port -> new Wiring.Port(port.subject().name(), port.speedBps()))
                        .toList());
    }

    public void save(Encoder out) {
        out.number(window.endNs()).number(window.lengthNs()).map(nodes, Node::save);
    }

    public void restore(Decoder in) {
        window = new Window(in.number(), in.number());
        in.map(nodes, Node::read);
        replugged = true;
    }
}
