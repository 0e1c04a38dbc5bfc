package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable.Symptom;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import java.util.Optional;

/** Says why a job cannot be cleared on boxes that lack the counters to explain what its ports did. */
final class BlindSpot {
    /** A slow receiver's incident may begin this many windows after its first effects, and end as many before the last. */
    private static final int SLACK_WINDOWS = 3;

    private BlindSpot() {}

    /** A host that pauses its port explains the silences and pauses of its time. */
    static Optional<String> of(List<Symptom> symptoms, List<Incident> incidents, long windowNs) {
        long slackNs = SLACK_WINDOWS * windowNs;
        List<Incident> slowHosts = incidents.stream()
                .filter(incident -> incident.getKind() == IncidentKind.SLOW_RECEIVER)
                .toList();
        return symptoms.stream()
                .filter(symptom -> slowHosts.stream()
                        .noneMatch(host -> symptom.endNs() >= host.getStartNs() - slackNs
                                && (!host.hasEndNs() || symptom.endNs() <= host.getEndNs() + slackNs)))
                .findFirst()
                .map(BlindSpot::describe);
    }

    private static String describe(Symptom symptom) {
        String when = " at " + Format.time(symptom.endNs());
        return switch (symptom.sign()) {
            case SILENCE ->
                symptom.port() + " was sending its host nothing" + when
                        + ", and with no VOQ depth or watchdog count a credit stall looks like a pause in the job";
            case PAUSE ->
                symptom.port() + " was pausing its host" + when
                        + ", and with no VOQ bytes the job's own traffic cannot be told from a shortage or another job's";
        };
    }
}
