package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.Map;
import java.util.TreeMap;

/** The one debounce: when a symptom becomes an incident, when someone is told of it, and when it is over. */
final class Debounce {
    /** A slow sample is found again in each window, for up to this many times its span. */
    private static final double ECHO_SPANS = 1.25;

    private static final class Run {
        long countedNs;
        int samples;
        long startNs;
        long seenNs;
        long goneNs;
        /** The least that a slow sample has covered: counters that stood still cover more. */
        long spanNs;

        long quietNs;
        long settleNs;
        long clearNs;
        long causeLagNs;
    }

    private final Map<String, Run> runs = new TreeMap<>();

    /** Takes a symptom, and returns whether it has been seen often enough. Dates its draft from the first time. */
    boolean confirms(Symptom symptom, Observation now) {
        Incident.Builder draft = symptom.draft();
        Run run = draft == null ? runs.get(symptom.key()) : runs.computeIfAbsent(symptom.key(), key -> new Run());
        if (run == null) {
            return false;
        }
        int needed = (int) now.settings.of(Setting.CONFIRM_SAMPLES);
        boolean echo = symptom.periodNs() > ECHO_SPANS * now.periodNs
                && run.seenNs == now.window.startNs()
                && now.nowNs - run.countedNs <= ECHO_SPANS * symptom.periodNs();
        if (!echo) {
            run.samples = Math.min(needed, run.samples + 1);
            run.countedNs = now.nowNs;
        }
        run.seenNs = now.nowNs;
        run.goneNs = 0;
        if (draft != null) {
            boolean stated = symptom.proof() == Symptom.Proof.STATED;
            run.startNs = run.startNs == 0 ? draft.getStartNs() : run.startNs;
            run.samples = stated ? needed : run.samples;
            if (symptom.periodNs() > now.periodNs && (run.spanNs == 0 || symptom.periodNs() < run.spanNs)) {
                run.spanNs = symptom.periodNs();
            }
            long periodNs = run.spanNs == 0 ? symptom.periodNs() : run.spanNs;
            run.quietNs = stated ? 0 : needed * periodNs;
            run.settleNs = now.samplesNs(Setting.SETTLE_SAMPLES, Math.min(symptom.periodNs(), now.periodNs));
            run.clearNs = stated ? symptom.clearNs() : now.samplesNs(Setting.CLEAR_SAMPLES, periodNs);
            run.causeLagNs = symptom.causeLagNs();
            draft.setStartNs(run.startNs);
        }
        return run.samples >= needed;
    }

    /** Whether an incident stays open only in case its symptom comes back, and the counters have had time to show that it has gone. */
    boolean hasPassed(String key, Observation now) {
        Run run = runs.get(key);
        return run != null && run.goneNs != 0 && now.nowNs - run.seenNs > Math.max(now.togetherNs, run.quietNs);
    }

    /** Once the window's symptoms are in: grades, quiets and ends their incidents. */
    void close(Observation now) {
        runs.entrySet().removeIf(entry -> {
            Run run = entry.getValue();
            run.goneNs = run.seenNs == now.nowNs || run.goneNs != 0 ? run.goneNs : now.nowNs;
            if (run.goneNs != 0 && (now.nowNs - run.seenNs >= run.clearNs || now.replaced.contains(entry.getKey()))) {
                now.open.end(entry.getKey(), run.goneNs);
                return true;
            }
            boolean quiet = now.nowNs - run.seenNs > run.quietNs;
            if (quiet) {
                now.open.quiet(entry.getKey());
            }
            if (run.causeLagNs == 0 || !quiet) {
                now.open.grade(entry.getKey(), run.causeLagNs, Math.max(run.causeLagNs, run.settleNs));
            }
            return false;
        });
    }
}
