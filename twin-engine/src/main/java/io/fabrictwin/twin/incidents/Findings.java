package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Turns findings into incidents: never on one window or one sample alone, and without ending in each lull. */
final class Findings {
    private static final int TO_OPEN = 2;
    /** A lone finding is forgotten after this many periods. */
    private static final int LONE_PERIODS = 3;
    /** An incident ends once its finding has stayed away for this many. */
    private static final int QUIET_PERIODS = 6;

    /** One sample of slow counters is found again in each window for up to this many times its span. */
    private static final double ECHO_SPANS = 1.25;

    /** The findings of one cause, with every subject that they have had, the first one first. */
    private record Run(long startNs, long lastNs, int count, List<String> subjects, long spanNs) {}

    private final Map<String, Run> runs = new TreeMap<>();

    void report(List<Finding> findings, LearnedFabric fabric, Ledger ledger, Window window) {
        long nowNs = window.endNs();
        Map<String, List<Finding>> byCause = new LinkedHashMap<>();
        for (Finding finding : findings) {
            byCause.computeIfAbsent(finding.kind().getNumber() + "/" + cause(finding, fabric), key -> new ArrayList<>())
                    .add(finding);
        }
        byCause.forEach((key, own) -> {
            Run last = runs.getOrDefault(key, new Run(window.startNs(), 0, 0, new ArrayList<>(), 0));
            long spanNs = own.stream().mapToLong(Finding::spanNs).max().orElse(0);
            boolean echo = last.count() > 0 && nowNs - last.startNs() <= ECHO_SPANS * spanNs;
            int count = Math.min(TO_OPEN, last.count() + (echo ? 0 : 1));
            Run run = new Run(last.startNs(), nowNs, count, last.subjects(), spanNs);
            for (Finding finding : own) {
                if (!run.subjects().contains(finding.subject())) {
                    run.subjects().add(finding.subject());
                }
            }
            runs.put(key, run);
            if (run.count() == TO_OPEN && !own.get(0).isRepeat()) {
                ledger.put(key, describe(run, own));
            }
        });
        long periodNs = fabric.nodes().stream().mapToLong(Node::periodNs).max().orElse(window.lengthNs());
        runs.entrySet().removeIf(entry -> {
            Run run = entry.getValue();
            boolean over = nowNs - run.lastNs()
                    >= (run.count() < TO_OPEN ? LONE_PERIODS : QUIET_PERIODS) * Math.max(periodNs, run.spanNs());
            if (over) {
                ledger.end(entry.getKey(), run.lastNs());
            }
            return over;
        });
    }

    /** Leaves that fall short for want of the same element share a cause, as do those that have lost nothing. */
    private static String cause(Finding finding, LearnedFabric fabric) {
        Node leaf = finding.kind() == IncidentKind.FABRIC_SHORTAGE ? fabric.node(finding.subject()) : null;
        if (leaf == null) {
            return finding.subject();
        }
        return leaf.links().stream().anyMatch(Link::isOut) ? Redundancy.cause(leaf) : "";
    }

    private static Incident.Builder describe(Run run, List<Finding> findings) {
        String subject = run.subjects().get(0);
        Finding first = findings.stream()
                .filter(finding -> finding.subject().equals(subject))
                .findFirst()
                .orElse(findings.get(0));
        Incident.Builder incident = Incident.newBuilder()
                .setKind(first.kind())
                .setSubject(subject)
                .setPeer(first.peer())
                .setStartNs(run.startNs())
                .setSummary(first.summary())
                .addAllEvidence(first.evidence())
                .setImpact(first.impact());
        if (run.subjects().size() > 1) {
            TreeSet<String> leaves = new TreeSet<>(run.subjects());
            incident.addAllChildren(leaves)
                    .setSummary(first.summary() + "; " + (leaves.size() - 1) + " more fall short with it");
            findings.forEach(finding -> leaves.addAll(finding.impact().getLeavesList()));
            Impact.Builder impact = incident.getImpactBuilder().clearLeaves().addAllLeaves(leaves);
            impact.setPortCount(findings.stream()
                    .mapToInt(finding -> finding.impact().getPortCount())
                    .sum());
        }
        return incident;
    }

    void save(Encoder out) {
        out.map(
                runs,
                (run, to) -> to.number(run.startNs())
                        .number(run.lastNs())
                        .number(run.count())
                        .texts(run.subjects())
                        .number(run.spanNs()));
    }

    void restore(Decoder in) {
        in.map(
                runs,
                (key, from) -> new Run(
                        from.number(),
                        from.number(),
                        from.integer(),
                        from.texts(),
                        from.isAtLeast(2) ? from.number() : 0));
    }
}
