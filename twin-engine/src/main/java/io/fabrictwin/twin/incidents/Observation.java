package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One window, and the symptoms that have been found in it so far. */
final class Observation {
    final LearnedFabric fabric;
    final FabricSettings settings;
    final OpenIncidents open;
    final Window window;
    final long nowNs;
    final List<Symptom> symptoms = new ArrayList<>();
    /** The incidents that end with this window, once those that go on with their story have opened. */
    final Set<String> replaced = new HashSet<>();
    /** The longest that any device takes between samples. */
    final long periodNs;
    /** What is seen within this time may be one event: a few samples, and the time that a device takes to notice a link's state. */
    final long togetherNs;

    final ManyToOne manyToOne;

    Observation(LearnedFabric fabric, FabricSettings settings, OpenIncidents open, Window window) {
        this.fabric = fabric;
        this.settings = settings;
        this.open = open;
        this.window = window;
        nowNs = window.endNs();
        manyToOne = ManyToOne.of(fabric);
        periodNs = fabric.nodes().stream().mapToLong(Node::periodNs).max().orElse(window.lengthNs());
        togetherNs = samplesNs(Setting.SETTLE_SAMPLES, periodNs)
                + fabric.links().stream().mapToLong(Link::lagNs).max().orElse(0);
    }

    long samplesNs(Setting samples, long eachNs) {
        return (long) (settings.of(samples) * (double) eachNs);
    }

    void stated(String key, Incident.Builder draft, long eachNs, long clearNs) {
        symptoms.add(new Symptom(key, draft, Symptom.Proof.STATED, eachNs, clearNs, 0));
    }

    void sampled(String key, Incident.@Nullable Builder draft, long eachNs) {
        long causeLagNs = draft != null && IncidentType.of(draft.getKind()).isSymptom() ? togetherNs : 0;
        symptoms.add(new Symptom(key, draft, Symptom.Proof.SAMPLED, eachNs, 0, causeLagNs));
    }

    void awaited(Incident.Builder draft) {
        symptoms.add(new Symptom("", draft, Symptom.Proof.AWAITED, 0, 0, 0));
    }

    /** Keeps an incident as it is, while nothing can be seen of it. */
    void unchanged(String key) {
        if (open.get(key) != null) {
            symptoms.add(new Symptom(key, null, Symptom.Proof.STATED, 0, 0, 0));
        }
    }

    static Incident.Builder draft(IncidentKind kind, String subject, long startNs, String summary) {
        return Incident.newBuilder()
                .setKind(kind)
                .setSubject(subject)
                .setStartNs(startNs)
                .setSummary(summary);
    }
}
