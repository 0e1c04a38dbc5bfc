package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.names.Spelling;
import io.fabrictwin.twin.links.EndState;
import io.fabrictwin.twin.links.EndStatus;
import io.fabrictwin.twin.links.TrafficHistory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cable with the one or two ends that report on it, or a port to a host. */
public final class Link {
    /** An end's word is stale once the far end has worked for this many periods after it. */
    private static final double STALE_PERIODS = 1.5;

    private final End near;
    private final @Nullable End far;
    private final @Nullable Node farNode;
    private final List<End> ends;
    private final @Nullable Cable cable;
    private boolean out;
    private boolean planned;
    private String host = "";

    /** Joins two ends. The near one is the end nearer the hosts, unless only the other reports. */
    Link(End near, @Nullable End far, @Nullable Node farNode) {
        this.near = near;
        this.far = far;
        this.farNode = farNode;
        this.ends = far == null ? List.of(near) : List.of(near, far);
        Endpoint peer = peer();
        if (farNode == null || peer == null) {
            cable = null;
        } else {
            boolean turned = farNode.isLeaf() && !near.node().isLeaf();
            cable = new Cable(turned ? peer : subject(), turned ? subject() : peer, speedBps());
        }
    }

    public Endpoint subject() {
        return near.endpoint();
    }

    public @Nullable Endpoint peer() {
        return far != null ? far.endpoint() : isPort() ? null : near.socket().peer();
    }

    public boolean isPort() {
        return near.socket().isPort();
    }

    public List<End> ends() {
        return ends;
    }

    /** The devices at its ends, monitored or not. */
    public List<Node> nodes() {
        return farNode == null ? List.of(near.node()) : List.of(near.node(), farNode);
    }

    public @Nullable End endAt(Node node) {
        return near.node().equals(node) ? near : far;
    }

    public @Nullable End endFacing(Node node) {
        return near.node().equals(node) ? far : near;
    }

    public @Nullable Node across(Node node) {
        return near.node().equals(node) ? farNode : near.node();
    }

    /** 0 where neither end has said. */
    public long speedBps() {
        long own = near.socket().speedBps();
        long other = far == null ? 0 : far.socket().speedBps();
        return own == 0 || other == 0 ? Math.max(own, other) : Math.min(own, other);
    }

    /** The longer of its devices' sample periods. */
    public long periodNs() {
        return Math.max(near.node().periodNs(), farNode == null ? 0 : farNode.periodNs());
    }

    /** How old a status may be when either end reports it. */
    public long lagNs() {
        return Math.max(near.status().lagNs(), far == null ? 0 : far.status().lagNs());
    }

    /** Whether it should be up: it has been, an end names its peer, or the plan has it. Any other may be a spare. */
    public boolean isExpected() {
        return planned || near.hasWorked() || far != null || near.socket().peer() != null;
    }

    /** Whether it is out of service, and nothing tells it from a spare. */
    public boolean mayBeSpare() {
        return out && !isExpected() && !isShut();
    }

    /** The host behind a port; empty where that is not known. */
    public String host() {
        return host;
    }

    /** The host and NIC that LLDP names on a port. */
    public @Nullable Endpoint heardHost() {
        return isPort() ? near.socket().peer() : null;
    }

    public TrafficHistory traffic() {
        return near.traffic();
    }

    /** Whether an end was shut on purpose. */
    public boolean isShut() {
        return (near.status().shut() && stands(near, far))
                || (far != null && far.status().shut() && stands(far, near));
    }

    /** When the first end said that it is down or isolated, or else when one last counted a fall; 0 where none ever has. */
    public long lostNs() {
        long firstNs = Long.MAX_VALUE;
        long fellNs = 0;
        for (End end : ends) {
            firstNs = end.status().state().isOut()
                    ? Math.min(firstNs, end.status().sinceNs())
                    : firstNs;
            fellNs = Math.max(fellNs, end.fellNs());
        }
        return firstNs == Long.MAX_VALUE ? fellNs : firstNs;
    }

    public boolean isDown() {
        return (near.status().state().isDown() && stands(near, far))
                || (far != null && far.status().state().isDown() && stands(far, near));
    }

    public boolean isIsolated() {
        return (near.status().state() == EndState.ISOLATED && stands(near, far))
                || (far != null && far.status().state() == EndState.ISOLATED && stands(far, near));
    }

    /** Whether it is down, isolated, or leads to a device that is down. */
    public boolean isOut() {
        return out;
    }

    /** Whether an end has anything to report. */
    public boolean isTroubled() {
        return isTroubled(near) || (far != null && isTroubled(far));
    }

    private static boolean isTroubled(End end) {
        return end.status().state().isOut() || end.falls() > 0 || end.decay() != null;
    }

    /** Whether an end's bad news is not overruled by later good news from the other. */
    private static boolean stands(End end, @Nullable End other) {
        if (other == null || !other.isWorking()) {
            return true;
        }
        EndStatus good = other.status();
        return switch (end.status().state()) {
            case STALLED -> good.aliveNs() < end.status().sinceNs();
            case ISOLATED -> good.stillSinceNs() != 0 || !isStale(end, good);
            default -> !isStale(end, good);
        };
    }

    private static boolean isStale(End end, EndStatus other) {
        return other.aliveNs() - end.node().arrivalNs()
                > STALE_PERIODS * end.node().periodNs();
    }

    /** Returns whether {@link #isOut} changed. */
    boolean review() {
        boolean was = out;
        out = isDown() || isIsolated() || near.node().isDown() || (farNode != null && farNode.isDown());
        return was != out;
    }

    @Nullable
    Cable cable() {
        return cable;
    }

    /** A host that the map lacks goes by what LLDP has heard, unless that is only a NIC's address. */
    void place(boolean inPlan, @Nullable String mappedHost) {
        Endpoint heard = near.socket().peer();
        planned = inPlan;
        host = !isPort()
                ? ""
                : mappedHost != null
                        ? mappedHost
                        : heard == null || Spelling.isMac(heard.device()) ? "" : heard.device();
    }

    void attach() {
        nodes().forEach(node -> (isPort() ? node.ports() : node.links()).add(this));
    }
}
