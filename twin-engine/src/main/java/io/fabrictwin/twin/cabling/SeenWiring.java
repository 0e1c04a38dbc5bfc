package io.fabrictwin.twin.cabling;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.twin.names.FabricNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the devices say of their links, and of their ports to hosts, at one moment. Only a live end's peer counts: boxes keep the last peer of a link
 * that is down, whatever is plugged in since.
 */
public final class SeenWiring {
    private final Map<Endpoint, Endpoint> peers = new HashMap<>();
    private final Map<Endpoint, Endpoint> namedBy = new HashMap<>();
    private final Map<Endpoint, Long> speedsBps = new HashMap<>();
    private final Set<Endpoint> down = new HashSet<>();
    private final Set<Endpoint> listed = new HashSet<>();
    private final Set<String> devices = new HashSet<>();
    private final Set<Endpoint> ports = new HashSet<>();
    private final KnownEnds known = new KnownEnds();

    /** The names that are known beside those that are reported now. Give it the NICs before any port is added. */
    public KnownEnds known() {
        return known;
    }

    /** Takes a port, with the host and NIC that LLDP names on it. */
    public void addPort(Endpoint port, LinkWindow.State state, @Nullable Endpoint host, double speedBps) {
        ports.add(port);
        note(port, state, host == null ? null : known.nic(host), speedBps);
    }

    public void add(LinkWindow link) {
        Endpoint peer = link.getPeerDevice().isEmpty() || link.getPeerLink().isEmpty()
                ? null
                : new Endpoint(link.getPeerDevice(), link.getPeerLink());
        add(new Endpoint(link.getDevice(), link.getLink()), link.getState(), peer, link.getSpeedBps());
    }

    /** Takes one end, once. A speed of 0 or NaN is unknown. */
    public void add(Endpoint end, LinkWindow.State state, @Nullable Endpoint peer, double speedBps) {
        if (state != LinkWindow.State.UNKNOWN) {
            devices.add(end.device());
        }
        if (peer != null) {
            known.addDevice(peer.device());
        }
        note(end, state, peer, speedBps);
    }

    private void note(Endpoint end, LinkWindow.State state, @Nullable Endpoint peer, double speedBps) {
        listed.add(end);
        known.add(end, "");
        if (state == LinkWindow.State.DOWN) {
            down.add(end);
        } else if (state == LinkWindow.State.UP || state == LinkWindow.State.ISOLATED) {
            if (peer != null) {
                peers.put(end, peer);
                namedBy.merge(peer, end, (a, b) -> a.compareTo(b) <= 0 ? a : b);
            }
            if (speedBps > 0) {
                speedsBps.put(end, Math.round(speedBps));
            }
        }
    }

    /** Every live cable from a port to a host that names itself, in the order of the ports. */
    public List<Cable> hostCables() {
        return ports.stream()
                .filter(port -> peers.containsKey(port)
                        && !known.isOfFabric(peers.get(port).device()))
                .sorted(Comparator.comparing(Endpoint::toString, NameOrder::compare))
                .map(port -> new Cable(port, Objects.requireNonNull(peers.get(port)), speedsBps.getOrDefault(port, 0L)))
                .toList();
    }

    /** Every live fabric link once, in the order of its first end, which is on a leaf where one end is. */
    public List<Cable> cables(Set<String> leaves) {
        Comparator<Endpoint> order = Comparator.comparing((Endpoint end) -> !leaves.contains(end.device()))
                .thenComparing(Comparator.naturalOrder());
        List<Cable> cables = new ArrayList<>();
        peers.forEach((end, peer) -> {
            boolean first = order.compare(end, peer) < 0;
            if (!ports.contains(end) && (first || !end.equals(peers.get(peer)))) {
                cables.add(new Cable(first ? end : peer, first ? peer : end, speedBps(end, peer)));
            }
        });
        cables.sort(Comparator.comparing(Cable::a, order).thenComparing(Cable::b));
        return cables;
    }

    /** Where the cable in this end leads, by its own word or else by the far end's. */
    public @Nullable Endpoint peerOf(Endpoint end) {
        Endpoint own = peers.get(end);
        return own != null || down.contains(end) ? own : namedBy.get(end);
    }

    /** The ends that are known, and those that are only named as peers on devices that report none. */
    FabricNames names() {
        FabricNames names = known.names();
        namedBy.keySet().stream()
                .filter(end -> !devices.contains(end.device()))
                .forEach(end -> names.linksOf(end.device()).add(end.name()));
        return names;
    }

    boolean isPort(Endpoint end) {
        return ports.contains(end);
    }

    boolean isLink(Endpoint end) {
        return listed.contains(end) && !ports.contains(end);
    }

    long fasterSpeedBps(Endpoint a, Endpoint b) {
        return Math.max(speedsBps.getOrDefault(a, 0L), speedsBps.getOrDefault(b, 0L));
    }

    boolean isDown(Endpoint end) {
        return down.contains(end);
    }

    /** Whether the device lists its links, and this is not among them. */
    public boolean isAbsent(Endpoint end) {
        return devices.contains(end.device()) && !listed.contains(end);
    }

    /** The slower of the two ends' speeds; 0 where neither gives one. */
    long speedBps(Endpoint a, Endpoint b) {
        long atA = speedsBps.getOrDefault(a, 0L);
        long atB = speedsBps.getOrDefault(b, 0L);
        return atA == 0 || atB == 0 ? atA + atB : Math.min(atA, atB);
    }
}
