package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.twin.optics.FabricOptics;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.LearnedFabric;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Detection in two layers: symptoms are observed and debounced, and then explained by the fewest causes. */
public final class Incidents {
    private final FabricSettings settings;
    private final OpenIncidents open;
    private final LinkSymptoms links = new LinkSymptoms();
    private final OpticSymptoms dimming;
    private final Debounce debounce = new Debounce();
    private long firstNs;
    private String waiting = "";

    public Incidents(Scope scope, FabricSettings settings, List<Incident> inherited) {
        this.settings = settings;
        dimming = new OpticSymptoms(settings.plan());
        open = new OpenIncidents(scope.fabric(), inherited);
    }

    /** Marks which of the fabric's devices are down. Its capacity depends on that, and the incidents on its capacity. */
    public void judgeDevices(LearnedFabric fabric, Window window) {
        NeighborLivenessCheck.judge(fabric, window.endNs());
    }

    /** Returns a new version of each incident that opened, changed or ended. */
    public List<Incident> close(
            LearnedFabric fabric,
            Map<String, Headroom> headroom,
            List<Finding> findings,
            FabricOptics optics,
            Window window) {
        open.begin(window);
        Observation now = new Observation(fabric, settings, open, window);
        Harm harm = new Harm(now, headroom, findings);
        DeviceSymptoms.observe(now, harm);
        dimming.observe(now, optics);
        links.observe(now, harm);
        CapacitySymptoms.observe(now, harm, headroom, findings);
        TrafficSymptoms.observe(now, debounce);
        explain(now);
        debounce.close(now);
        endInherited(now);
        return open.written();
    }

    public Collection<Incident> open() {
        return open.all().values();
    }

    /** A symptom that is no incident yet; empty where there is none. */
    public String waiting() {
        return waiting;
    }

    /** What each link end's own outages add to its risk. */
    public Map<Endpoint, Double> risks() {
        return links.risks();
    }

    private void explain(Observation now) {
        waiting = "";
        Causes causes = null;
        for (Symptom symptom : now.symptoms) {
            Incident.Builder draft = symptom.draft();
            boolean confirmed = symptom.proof() != Symptom.Proof.AWAITED && debounce.confirms(symptom, now);
            if (draft != null && !confirmed) {
                waiting = waiting.isEmpty()
                        ? draft.getSummary() + (symptom.proof() == Symptom.Proof.SAMPLED ? " (not yet confirmed)" : "")
                        : waiting;
            } else if (draft != null && open.get(symptom.key()) != null) {
                open.put(symptom.key(), draft);
            } else if (draft != null) {
                causes = causes == null ? new Causes(now) : causes;
                causes.open(symptom.key(), draft);
            }
        }
    }

    /** An earlier twin's incident is over if it is not found again, once its device has been heard for long enough. */
    private void endInherited(Observation now) {
        firstNs = firstNs == 0 ? now.nowNs : firstNs;
        new TreeMap<>(open.all().subMap(OpenIncidents.INHERITED, OpenIncidents.INHERITED + Character.MAX_VALUE))
                .forEach((key, incident) -> {
                    String device = Causes.device(incident.getSubject());
                    boolean unheard = now.fabric.nodes().stream()
                            .anyMatch(node -> node.isMonitored()
                                    && !node.isReporting()
                                    && (node.name().equals(device)
                                            || node.name().startsWith(device + "/")));
                    if (!unheard
                            && now.nowNs - firstNs
                                    > now.samplesNs(Setting.CLEAR_SAMPLES, now.periodNs) + now.togetherNs) {
                        open.end(key, firstNs);
                    }
                });
    }
}
