package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.analytics.store.AlertLog.Delivery;
import io.fabrictwin.benchmarks.faults.Night.Episode;
import io.fabrictwin.benchmarks.faults.Night.Trouble;
import io.fabrictwin.operations.alerts.AlertRule;
import io.fabrictwin.operations.maintenance.MaintenanceWindow;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Plays a night through the twin and the alert rule, and keeps what an operator would have seen. Times count from the night's start. */
final class OnCall {
    /** An alert that fired. */
    record Page(long atNs, Delivery delivery, Diagnosis fault) {}

    record Status(long atNs, FabricWindow window) {}

    /** The time to isolation that the twin gave for a link's end. */
    record Countdown(long atNs, String end, Estimate seconds) {}

    final List<Page> pages = new ArrayList<>();
    final List<Status> statuses = new ArrayList<>();
    final List<Countdown> countdowns = new ArrayList<>();
    final Map<String, Incident> incidents = new LinkedHashMap<>();
    long startNs;

    private final Map<String, Delivery> told = new HashMap<>();
    private final List<MaintenanceWindow> maintenance = new ArrayList<>();

    OnCall(Night night) {
        try (TelemetrySource source = night.open()) {
            Twin twin = new Twin(
                    new Scope(Scope.DEFAULT_FABRIC, "night"), Objects.requireNonNull(source.settings()), this::accept);
            twin.setHosts(night.hostByPort());
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                if (startNs == 0) {
                    begin(night, record.arrivalNs());
                }
                twin.accept(record);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void begin(Night night, long firstNs) {
        startNs = firstNs;
        for (Episode drain : night.episodes()) {
            if (drain.trouble() == Trouble.ELEMENT_DRAINED) {
                maintenance.add(new MaintenanceWindow(
                        drain.faults().get(0).part().name(),
                        instant(drain.startNs() - night.periodNs()),
                        instant(drain.endNs() + 2 * night.delayNs())));
            }
        }
    }

    private void accept(Results results) {
        long atNs = results.getWindowEndNs() - startNs;
        results.getLinksList().stream()
                .filter(LinkWindow::hasIsolationInS)
                .forEach(link -> countdowns.add(
                        new Countdown(atNs, link.getDevice() + "|" + link.getLink(), link.getIsolationInS())));
        if (!results.hasOverview()) {
            return;
        }
        statuses.add(new Status(atNs, results.getOverview()));
        results.getIncidentsList().forEach(incident -> incidents.put(incident.getId(), incident));
        for (Diagnosis fault : Diagnosis.of(incidents.values())) {
            Delivery next = AlertRule.next(
                    fault, told.get(fault.id()), MaintenanceWindow.cover(maintenance, fault, instant(atNs)));
            if (next != null) {
                told.put(fault.id(), next);
                pages.addAll(next.firing() ? List.of(new Page(atNs, next, fault)) : List.of());
            }
        }
    }

    private Instant instant(long ns) {
        return Instant.ofEpochSecond(0, startNs + ns);
    }
}
