package io.fabrictwin.twin;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.forecast.Forecaster;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.incidents.Incidents;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.queues.FabricQueues;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.HeadroomTracker;
import io.fabrictwin.twin.topology.KnownFabric;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fabric as a whole: its topology, capacity, latency and incidents, from each device's summary. */
final class FabricTwin {
    private final LearnedFabric fabric;
    private final HeadroomTracker headroom = new HeadroomTracker();
    private final Incidents incidents;
    private final FabricQueues queues;
    private final Forecaster forecaster;
    private final @Nullable MiscablingCheck cabling;

    FabricTwin(Scope scope, FabricSettings settings, KnownFabric known) {
        fabric = new LearnedFabric(settings, known);
        incidents = new Incidents(scope, settings, known.openIncidents());
        queues = new FabricQueues(settings);
        forecaster = new Forecaster(settings);
        cabling = settings.plan().isEmpty() ? null : new MiscablingCheck(settings.plan());
    }

    LearnedFabric fabric() {
        return fabric;
    }

    List<Incident> openIncidents() {
        return List.copyOf(incidents.open());
    }

    /** A device cannot tell its links' faults from a neighbour's reboot, so their risk is added here, a window later. */
    Results withRisks(Results device) {
        if (incidents.risks().isEmpty()) {
            return device;
        }
        Results.Builder results = device.toBuilder();
        for (int i = 0; i < device.getLinksCount(); i++) {
            LinkWindow link = device.getLinks(i);
            Double risk = incidents.risks().get(new Endpoint(link.getDevice(), link.getLink()));
            if (risk != null) {
                results.setLinks(i, link.toBuilder().setRisk(link.getRisk() + risk));
            }
        }
        return results.build();
    }

    void close(Window window, DeviceTwins.News news, Results.Builder results) {
        fabric.open(window);
        news.links().forEach(fabric::update);
        news.errors().forEach(fabric::collectorSaid);
        news.removed().forEach(fabric::forget);
        fabric.join();
        incidents.judgeDevices(fabric, window);
        Topology topology = fabric.review();
        List<Finding> findings = new ArrayList<>();
        queues.mix(window, news.queues(), topology, results, findings::add);
        Map<String, Headroom> rooms = headroom.of(fabric, queues::burstDemandBps);
        fabric.nodes().forEach(node -> results.addDevices(Overview.of(node, rooms.get(node.name()))));
        List<String> trends = forecaster.close(window, news.queues(), results);
        if (cabling != null) {
            cabling.check(topology, fabric.links(), news.optics(), findings::add);
        }
        results.addAllIncidents(incidents.close(fabric, rooms, findings, news.optics(), window));
        FabricWindow.Builder overview = Overview.of(fabric, results.getDevicesList(), incidents);
        for (ReceiverLinks.Joined device : news.links().values()) {
            overview.setValues(overview.getValues() + device.report().values());
            overview.setLateFrames(overview.getLateFrames() + device.report().lateFrames());
        }
        results.setOverview(overview.addAllWarnings(trends));
    }
}
