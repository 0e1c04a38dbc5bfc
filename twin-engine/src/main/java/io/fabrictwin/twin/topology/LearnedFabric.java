package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.time.Retention;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The devices and links that the reports have shown so far. Each window: open, update, join, and then review. */
public final class LearnedFabric {
    private final FabricSettings settings;
    private final KnownFabric known;
    private final TreeMap<String, Node> nodes = new TreeMap<>();
    private List<Link> links = List.of();
    private Window window = new Window(0, 0);
    private Map<String, String> hostByPort = Map.of();
    private Map<String, List<Link>> hosts = Map.of();
    private final Map<String, String> unreached = new TreeMap<>();
    private boolean replugged;
    private Wiring wiring = Topology.EMPTY.wiring();
    private Set<String> reporting = Set.of();
    private @Nullable Topology topology;

    public LearnedFabric(FabricSettings settings, KnownFabric known) {
        this.settings = settings;
        this.known = known;
    }

    public void open(Window next) {
        if (window.endNs() == 0 && !Retention.hasExpired(known.asOfNs(), next)) {
            known.devices()
                    .forEach(device -> nodes.put(
                            device, Node.awaited(device, settings, Math.min(known.asOfNs(), next.startNs() - 1))));
            replugged = true;
        }
        boolean afterBreak = next.startNs() > window.endNs();
        window = next;
        unreached.clear();
        nodes.values().forEach(node -> node.open(next, afterBreak));
    }

    public void update(String device, ReceiverLinks.Joined report) {
        replugged |= nodes.computeIfAbsent(device, this::newNode).update(report, known);
    }

    public void collectorSaid(String device, String lastError) {
        Node node = nodes.get(device);
        if (node != null && node.isMonitored()) {
            node.setLastError(lastError);
        } else if (nodes.subMap(device + "/", device + "/" + Character.MAX_VALUE).values().stream()
                .noneMatch(Node::isMonitored)) {
            unreached.put(device, lastError);
        }
    }

    /** The targets that have never reported, each with what its collector said of it in this window. */
    public Map<String, String> unreached() {
        return unreached;
    }

    /** Takes the host behind each port, a port being {@code device|name}. */
    public void setHosts(Map<String, String> next) {
        replugged |= !next.equals(hostByPort);
        hostByPort = next;
    }

    /** The ports of each host. */
    public Map<String, List<Link>> hosts() {
        return hosts;
    }

    /** Tells each link what the plan and the map of hosts say of it. */
    private void place() {
        Set<Endpoint> planned = new HashSet<>();
        settings.plan()
                .forEach(cable ->
                        planned.addAll(List.of(cable.a().endpoint(), cable.b().endpoint())));
        hosts = new TreeMap<>();
        for (Link link : links) {
            link.place(
                    planned.contains(link.subject()),
                    hostByPort.get(link.subject().toString()));
            if (!link.host().isEmpty()) {
                hosts.computeIfAbsent(link.host(), name -> new ArrayList<>()).add(link);
            }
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
            links = Cabling.join(nodes, settings);
            place();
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
            if (settings.transport() == Transport.SCHEDULED && node.reportedNow() && !node.isLeaf()) {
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
        Node node = new Node(name, settings);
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

    /** What a twin that takes over should know. */
    public KnownFabric known(List<Incident> open) {
        if (window.endNs() == 0) {
            return known;
        }
        Set<String> devices = new HashSet<>();
        Set<Endpoint> worked = new HashSet<>(known.workedEnds());
        Map<Endpoint, Endpoint> peers = new HashMap<>(known.peers());
        for (Node node : nodes.values()) {
            if (node.isMonitored()) {
                devices.add(node.name());
            }
            for (End end : node.ends()) {
                Endpoint peer = end.socket().peer();
                if (peer != null) {
                    peers.put(end.endpoint(), peer);
                }
                if (end.hasWorked()) {
                    worked.add(end.endpoint());
                }
            }
        }
        return new KnownFabric(window.endNs(), devices, worked, peers, open);
    }

    /** Gives each device its links again after a snapshot was read, which leaves them out so as to stay shallow. */
    public void relink() {
        nodes.values().forEach(Node::unlink);
        links.forEach(Link::attach);
    }
}
