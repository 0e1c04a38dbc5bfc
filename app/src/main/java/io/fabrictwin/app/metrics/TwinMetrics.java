package io.fabrictwin.app.metrics;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.status.FabricStatus;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableDoubleMeasurement;
import java.util.concurrent.TimeUnit;

/**
 * The twin's headline figures, read from the store when they are collected. There are a few dozen series whatever the
 * fabric's size. A figure that is stale or unknown is left out, and never reported as zero.
 */
public final class TwinMetrics {
    private final StoredRun run;
    private final Attributes fabric;
    private final ObservableDoubleMeasurement health;
    private final ObservableDoubleMeasurement age;
    private final ObservableDoubleMeasurement devices;
    private final ObservableDoubleMeasurement links;
    private final ObservableDoubleMeasurement incidents;
    private final ObservableDoubleMeasurement headroom;
    private final ObservableDoubleMeasurement latency;

    private TwinMetrics(Meter meter, StoredRun run) {
        this.run = run;
        fabric = Attributes.builder().put("fabric", run.scope().fabric()).build();
        health = gauge(meter, "health", "", "1 for the fabric's present state, and 0 for the others");
        age = gauge(meter, "data.age", "s", "Time since the end of the newest stored window");
        devices = gauge(meter, "devices", "", "Devices that are known, and that are reporting");
        links = gauge(meter, "links", "", "Fabric links that are known, and that are up");
        incidents = gauge(meter, "incidents.open", "", "Open incidents, by kind");
        headroom = gauge(meter, "headroom", "1", "The worst leaf's capacity over its demand in bursts, less one");
        latency = gauge(meter, "latency", "s", "Packet latency in the newest window, inferred from counters");
    }

    public static void register(Meter meter, StoredRun run) {
        TwinMetrics all = new TwinMetrics(meter, run);
        meter.batchCallback(
                all::observe, all.health, all.age, all.devices, all.links, all.incidents, all.headroom, all.latency);
    }

    private void observe() {
        FabricStatus status;
        try {
            status = FabricStatus.of(run, TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()));
        } catch (UnavailableException e) {
            observeHealth(FabricWindow.Health.UNKNOWN);
            return;
        }
        observeHealth(status.health());
        if (status.freshness().ageS() != null) {
            age.record(status.freshness().ageS(), fabric);
        }
        FabricWindow window = status.lastWindow();
        if (window == null || status.freshness().stale()) {
            return;
        }
        devices.record(window.getDevicesKnown(), with(fabric, "state", "known"));
        devices.record(window.getDevicesReporting(), with(fabric, "state", "reporting"));
        links.record(window.getLinksTotal(), with(fabric, "state", "known"));
        links.record(window.getLinksUp(), with(fabric, "state", "up"));
        for (IncidentKind kind : IncidentKind.values()) {
            if (kind != IncidentKind.UNRECOGNIZED && kind != IncidentKind.INCIDENT_KIND_UNSPECIFIED) {
                long open = status.openIncidents().stream()
                        .filter(each -> each.incident().getKind() == kind)
                        .count();
                incidents.record((double) open, with(fabric, "kind", Json.label(kind)));
            }
        }
        observeBand(headroom, window.getWorstHeadroom(), 1, fabric);
        if (status.latency() != null) {
            observeBand(latency, status.latency().p50Ns(), 1e-9, with(fabric, "percentile", "50"));
            observeBand(latency, status.latency().p99Ns(), 1e-9, with(fabric, "percentile", "99"));
            observeBand(latency, status.latency().p999Ns(), 1e-9, with(fabric, "percentile", "99.9"));
        }
    }

    private void observeHealth(FabricWindow.Health present) {
        for (FabricWindow.Health state : FabricWindow.Health.values()) {
            if (state != FabricWindow.Health.UNRECOGNIZED) {
                health.record(state == present ? 1 : 0, with(fabric, "state", Json.label(state)));
            }
        }
    }

    private static void observeBand(ObservableDoubleMeasurement gauge, Estimate estimate, double scale, Attributes of) {
        if (estimate.hasValue()) {
            gauge.record(scale * estimate.getValue(), with(of, "bound", "value"));
        }
        if (estimate.hasHigh()) {
            gauge.record(scale * estimate.getLow(), with(of, "bound", "low"));
            gauge.record(scale * estimate.getHigh(), with(of, "bound", "high"));
        }
    }

    private static Attributes with(Attributes attributes, String name, String value) {
        return attributes.toBuilder().put(name, value).build();
    }

    private static ObservableDoubleMeasurement gauge(Meter meter, String name, String unit, String description) {
        return meter.gaugeBuilder("fabric_twin." + name)
                .setUnit(unit)
                .setDescription(description)
                .buildObserver();
    }
}
