package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.links.EndState;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.topology.End;
import io.fabrictwin.twin.topology.Link;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * One link's run of falls, from the first until it has been quiet for 15 minutes: a link_down, which a second fall turns
 * into a link_flap. Both ends count the same fall, in different windows, so the count is the greater of theirs.
 */
final class Falls {
    private static final long QUIET_NS = 15 * 60_000_000_000L;
    /** A fall is held this many periods at most, while it may yet prove to be a whole device's. */
    private static final int HELD_PERIODS = 2;

    /** In the place of an end's name, counts how often the link as a whole was seen to go down. */
    private static final String SEEN = "";

    private final long startNs;
    private final long noticedNs;
    private final Map<String, Integer> counts = new TreeMap<>(Map.of(SEEN, 0));
    private boolean wasDown;
    private boolean raised;
    private long troubledNs;

    private Falls(long startNs, long noticedNs) {
        this.startNs = startNs;
        this.noticedNs = noticedNs;
    }

    static boolean begins(Link link) {
        return link.hasWorked() && (link.isDown() || link.ends().stream().anyMatch(end -> newFalls(link, end) > 0));
    }

    static Falls of(Link link, long nowNs) {
        long startNs = nowNs;
        for (End end : link.ends()) {
            if (end.status().state().isDown()) {
                startNs = Math.min(startNs, end.status().sinceNs());
            } else if (newFalls(link, end) > 0) {
                startNs = Math.min(startNs, end.fellNs());
            }
        }
        return new Falls(startNs, nowNs);
    }

    /** An end that breaks a silence counts falls that its far end has told already. */
    private static int newFalls(Link link, End end) {
        End other = link.endFacing(end.node());
        boolean told = end.node().brokeSilence()
                && other != null
                && other.status().flaps() >= 0
                && !other.node().brokeSilence()
                && other.node().isReporting();
        return told || !(end.status().hasStatus() || end.status().flaps() >= 0) ? 0 : end.falls();
    }

    boolean isRaised() {
        return raised;
    }

    /** Takes a window. Returns false once the run is over. */
    boolean update(String key, Link link, Impacts impacts, Ledger ledger, long nowNs) {
        boolean down = link.isDown();
        int before = count();
        link.ends().forEach(end -> counts.merge(end.endpoint().toString(), newFalls(link, end), Integer::sum));
        boolean counted = link.ends().stream().anyMatch(end -> end.status().flaps() >= 0);
        // A status that two protocols tell may stutter, so where a counter exists only that can make a flap.
        counts.merge(SEEN, down && !wasDown && (!counted || before == 0) ? 1 : 0, Integer::sum);
        troubledNs = down || wasDown || count() > before ? nowNs : troubledNs;
        wasDown = down;
        boolean wasRaised = raised;
        if (!raised) {
            if (!down
                    && counts.entrySet().stream()
                            .allMatch(count -> count.getKey().equals(SEEN) || count.getValue() == 0)) {
                return false;
            }
            raised = link.isPort()
                    || nowNs - noticedNs >= heldNs(link)
                    || link.nodes().stream().allMatch(node -> Witnesses.outlived(node, link, startNs, nowNs));
        }
        boolean quiet = nowNs - troubledNs >= QUIET_NS;
        if (raised) {
            boolean flapping = count() > 1;
            if (down || flapping || !wasRaised) {
                ledger.put(key, describe(link, impacts, down));
            }
            if (flapping ? quiet : !down) {
                ledger.end(key, flapping ? nowNs : lastChangeNs(link));
            }
        }
        return !quiet;
    }

    /** Where a device has not been heard since the fall, its other neighbours' word may lag. */
    private long heldNs(Link link) {
        boolean unheard = link.nodes().stream().anyMatch(node -> node.arrivalNs() < startNs);
        return HELD_PERIODS * link.periodNs() + (unheard ? link.lagNs() : 0);
    }

    /** Whether it began after the last word of a device that has since proved to be down. */
    boolean isExplained(Link link) {
        return link.nodes().stream().anyMatch(node -> node.isDown() && node.arrivalNs() < startNs + node.periodNs());
    }

    private int count() {
        return Collections.max(counts.values());
    }

    /** When the first end saw the link come back. */
    private long lastChangeNs(Link link) {
        return link.ends().stream()
                .filter(end -> end.status().state() == EndState.UP)
                .mapToLong(end -> Math.max(end.status().sinceNs(), end.fellNs()))
                .filter(timeNs -> timeNs >= startNs)
                .min()
                .orElse(troubledNs);
    }

    private Incident.Builder describe(Link link, Impacts impacts, boolean down) {
        boolean flapping = count() > 1;
        String state = flapping
                ? " has gone down " + count() + " times"
                : down ? " is down" : " went down, and came back within a sample";
        Incident.Builder incident = LinkFaults.draft(
                        flapping ? IncidentKind.LINK_FLAP : IncidentKind.LINK_DOWN, link, state)
                .setStartNs(startNs)
                .setImpact(impacts.ofLoss(link, Math.max(1, count())));
        for (End end : link.ends()) {
            int falls = counts.getOrDefault(end.endpoint().toString(), 0);
            if (end.status().state() == EndState.DOWN) {
                incident.addEvidence(end.endpoint() + " has reported down since "
                        + Words.time(end.status().sinceNs()));
            } else if (end.status().state() == EndState.STALLED) {
                incident.addEvidence(end.endpoint() + " has counted nothing since "
                        + Words.time(end.status().sinceNs()) + ", while its siblings have");
            }
            if (falls > 1 || (falls == 1 && !down)) {
                incident.addEvidence(end.endpoint() + " counted " + Words.count(falls, "fall"));
            }
        }
        return incident.getEvidenceCount() > 0
                ? incident
                : incident.addEvidence(
                        "its traffic stopped " + Words.count(count(), "time") + " while its siblings were sprayed");
    }

    void save(Encoder out) {
        out.number(startNs).number(noticedNs).map(counts, (count, to) -> to.number(count));
        out.flag(wasDown).flag(raised).number(troubledNs);
    }

    static Falls read(Decoder in) {
        Falls falls = new Falls(in.number(), in.number());
        in.map(falls.counts, (end, from) -> from.integer());
        falls.wasDown = in.flag();
        falls.raised = in.flag();
        falls.troubledNs = in.number();
        return falls;
    }
}
