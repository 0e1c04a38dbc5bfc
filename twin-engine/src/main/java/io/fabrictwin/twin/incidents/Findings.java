package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns findings into incidents: never on one window alone, and without ending in each lull. */
final class Findings {
    private static final int TO_OPEN = 2;
    /** A lone finding is forgotten after this many periods. */
    private static final int LONE_PERIODS = 3;
    /** An incident ends once its finding has stayed away for this many. */
    private static final int QUIET_PERIODS = 6;

    private record Run(long startNs, long lastNs, int count) {}

    private final Map<String, Run> runs = new TreeMap<>();

    /** Takes a window's findings, and the longest sample period of any device. */
    void report(List<Finding> findings, Ledger ledger, Window window, long periodNs) {
        long nowNs = window.endNs();
        for (Finding finding : findings) {
            String key = finding.kind().getNumber() + "/" + finding.subject();
            Run last = runs.getOrDefault(key, new Run(window.startNs(), 0, 0));
            if (last.lastNs() == nowNs) {
                continue;
            }
            Run run = new Run(last.startNs(), nowNs, Math.min(TO_OPEN, last.count() + 1));
            runs.put(key, run);
            if (run.count() == TO_OPEN) {
                ledger.put(
                        key,
                        Incident.newBuilder()
                                .setKind(finding.kind())
                                .setSubject(finding.subject())
                                .setPeer(finding.peer())
                                .setStartNs(run.startNs())
                                .setSummary(finding.summary())
                                .addAllEvidence(finding.evidence())
                                .setImpact(finding.impact()));
            }
        }
        runs.entrySet().removeIf(entry -> {
            Run run = entry.getValue();
            boolean over = nowNs - run.lastNs() >= (run.count() < TO_OPEN ? LONE_PERIODS : QUIET_PERIODS) * periodNs;
            if (over) {
                ledger.end(entry.getKey(), run.lastNs());
            }
            return over;
        });
    }

    void save(Encoder out) {
        out.map(runs, (run, to) -> to.number(run.startNs()).number(run.lastNs()).number(run.count()));
    }

    void restore(Decoder in) {
        in.map(runs, (key, from) -> new Run(from.number(), from.number(), from.integer()));
    }
}
