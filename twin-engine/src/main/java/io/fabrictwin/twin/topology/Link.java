package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.twin.links.Decay;
import io.fabrictwin.twin.links.EndState;
import io.fabrictwin.twin.links.EndStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cable with the one or two ends that report on it, or a port to a host. */
public final class Link {
    /** An end's word is stale once the far end has worked for this many periods after it. */
    private static final double STALE_PERIODS = 1.5;

    /** A link that one end has put back in service gets this many periods to carry cells at the other. */
    private static final int RESUME_PERIODS = 5;

    private final End near;
    private final @Nullable End far;
    private final @Nullable Node farNode;
    private final List<End> ends;
    private final @Nullable Cable cable;
    private boolean out;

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
        return far != null ? far.endpoint() : near.socket().peer();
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

    /** A link that has never worked is not a fault. */
    public boolean hasWorked() {
        return near.status().hasWorked() || (far != null && far.status().hasWorked());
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

    /** What is wrong at one end. Its having been idle while the other end was out of service is no fault of its own. */
    public @Nullable Decay decayAt(End end) {
        End other = endFacing(end.node());
        long stillNs = end.status().stillSinceNs();
        long resumedNs = other == null ? 0 : other.status().sinceNs();
        boolean resuming = stillNs != 0
                && stillNs < resumedNs
                && end.node().arrivalNs() - resumedNs < RESUME_PERIODS * periodNs() + lagNs();
        return resuming ? null : end.decay();
    }

    /** Whether an end has anything to report. */
    public boolean isTroubled() {
        return isTroubled(near) || (far != null && isTroubled(far));
    }

    private static boolean isTroubled(End end) {
        EndState state = end.status().state();
        return state.isDown() || state == EndState.ISOLATED || end.falls() > 0 || end.decay() != null;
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
}
