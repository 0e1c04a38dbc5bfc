package io.fabrictwin.twin;

import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Gathers a run's results into its totals, in memory that grows only with its devices and incidents. */
public final class RunTotals implements Consumer<Results> {
    private final Set<String> devices = new HashSet<>();
    private final Map<String, Incident> incidents = new HashMap<>();
    private final LatencyMix latency = new LatencyMix();
    private final Set<String> warnings = new LinkedHashSet<>();
    private long values;

    @Override
    public void accept(Results results) {
        if (!results.hasOverview()) {
            return;
        }
        values += results.getOverview().getValues();
        warnings.addAll(results.getOverview().getWarningsList());
        for (DeviceWindow device : results.getDevicesList()) {
            if (device.getState() == DeviceWindow.State.REPORTING) {
                devices.add(device.getDevice());
            }
        }
        results.getIncidentsList().forEach(incident -> incidents.put(incident.getId(), incident));
        results.getLatenciesList().stream()
                .filter(window -> window.getDevice().isEmpty())
                .forEach(latency::add);
    }

    /** How many devices reported. */
    public int devices() {
        return devices.size();
    }

    /** The readings taken in. */
    public long values() {
        return values;
    }

    /** The last version of each, in the order in which they began. */
    public List<Incident> incidents() {
        return incidents.values().stream()
                .sorted(Comparator.comparingLong(Incident::getStartNs).thenComparing(Incident::getId))
                .toList();
    }

    /** Over all packets. */
    public LatencyMix latency() {
        return latency;
    }

    /** What the twin could not take in. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
