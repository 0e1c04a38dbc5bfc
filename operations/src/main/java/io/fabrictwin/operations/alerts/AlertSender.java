package io.fabrictwin.operations.alerts;

import io.fabrictwin.analytics.store.AlertLog;
import io.fabrictwin.analytics.store.AlertLog.Delivery;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.handling.Handlings;
import io.fabrictwin.operations.maintenance.MaintenanceWindow;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings one receiver up to date: each round compares the stored incidents with the stored log of what it was told, and
 * sends the difference. So a failed round needs no queue, and a restart no recovery. A crash between a post and its log
 * entry repeats that one post, with the same labels.
 */
final class AlertSender {
    /** An incident that came and went while a receiver was away is still told for this long. */
    private static final Duration CATCH_UP = Duration.ofDays(1);

    /** Alertmanager keeps alerts in memory alone, so those that fire are sent again. It does not notify again. */
    private static final Duration REPEAT = Duration.ofSeconds(30);

    private static final Duration FRESH = Duration.ofSeconds(30);
    private static final int FRESH_WINDOWS = 5;
    private static final int CONSEQUENCES_SHOWN = 5;
    private static final int JOBS_SHOWN = 50;

    private final Receiver receiver;
    private final HttpClient client;
    private final StoredRun run;
    private final AlertLog log;
    private final Maintenance maintenance;
    private final Alerter.JobLookup jobs;
    private final @Nullable URI console;
    private Instant nextRepeat = Instant.MIN;

    AlertSender(
            Receiver receiver,
            HttpClient client,
            Store store,
            Scope scope,
            Maintenance maintenance,
            Alerter.JobLookup jobs,
            @Nullable URI console) {
        this.console = console;
        this.receiver = receiver;
        this.client = client;
        this.run = store.run(scope);
        this.log = store.alertLog(scope);
        this.maintenance = maintenance;
        this.jobs = jobs;
    }

    void deliver(Instant now) throws IOException, InterruptedException {
        long catchUpNs = ns(now.minus(CATCH_UP));
        Map<String, Delivery> told = new HashMap<>();
        log.read(receiver.id(), ns(now.minus(CATCH_UP.multipliedBy(2))))
                .forEach(delivery -> told.put(delivery.incident(), delivery));
        Delivery first = told.get("");
        if (first == null) {
            first = new Delivery("", "", "", "", false, ns(now));
            log.write(receiver.id(), first);
        }
        long newsSinceNs = Math.max(catchUpNs, first.detectedNs());
        long readSinceNs = told.values().stream()
                .filter(Delivery::firing)
                .mapToLong(Delivery::detectedNs)
                .reduce(newsSinceNs, Math::min);

        List<Incident> incidents = run.incidents(TimeRange.since(readSinceNs));
        List<MaintenanceWindow> windows = maintenance.windows(readSinceNs, now);
        Handlings handlings = Handlings.read(run.incidentLog(), incidents, TimeRange.ALL.toNs());
        List<Alert> repeats = new ArrayList<>();
        Receiver.Rejection rejection = null;
        for (Diagnosis fault : Diagnosis.of(incidents)) {
            Delivery last = told.get(fault.id());
            try {
                if (last != null
                        || fault.incidents().stream()
                                .anyMatch(each -> !each.hasEndNs() || each.getEndNs() >= newsSinceNs)) {
                    Delivery next = handlings.isClosed(fault)
                            ? AlertRule.closed(fault, last)
                            : AlertRule.next(fault, last, MaintenanceWindow.cover(windows, fault, now));
                    follow(fault, last, next, now, repeats);
                }
            } catch (Receiver.Rejection e) {
                // One alert that the receiver will not take must not hold back the others.
                rejection = e;
            }
        }
        repeat(repeats, now);
        if (rejection != null) {
            throw rejection;
        }
    }

    private void repeat(List<Alert> repeats, Instant now) throws IOException, InterruptedException {
        if (receiver.protocol() == Receiver.Protocol.ALERTMANAGER && !now.isBefore(nextRepeat)) {
            if (isPipelineAlive(now)) {
                repeats.add(Alert.heartbeat(run.scope().fabric(), now));
                nextRepeat = now.plus(REPEAT);
            }
            if (!repeats.isEmpty()) {
                receiver.post(client, repeats);
                nextRepeat = now.plus(REPEAT);
            }
        }
    }

    private void follow(
            Diagnosis fault, @Nullable Delivery last, @Nullable Delivery next, Instant now, List<Alert> repeats)
            throws IOException, InterruptedException {

        if (next == null) {
            if (last != null
                    && last.firing()
                    && receiver.protocol() == Receiver.Protocol.ALERTMANAGER
                    && !now.isBefore(nextRepeat)) {
                repeats.add(firing(fault, last, now));
            }
            return;
        }
        List<Alert> alerts = new ArrayList<>();
        if (last != null && last.firing()) {
            alerts.add(alert(fault, last.resolved(), now));
        }
        if (next.firing()) {
            alerts.add(firing(fault, next, now));
        }
        if (!alerts.isEmpty()) {
            receiver.post(client, alerts);
        }
        log.write(receiver.id(), next);
        if (next.firing() && !fault.isOpen()) {
            follow(fault, next, next.resolved(), now, repeats);
        }
    }

    private Alert alert(Diagnosis fault, Delivery told, Instant now) {
        Scope scope = run.scope();
        return Alert.of(scope.fabric(), fault, told, now)
                .annotated(
                        Alert.URL,
                        console == null
                                ? ""
                                : console + "/incidents/" + fault.id() + "?fabric="
                                        + URLEncoder.encode(scope.fabric(), StandardCharsets.UTF_8) + "&run="
                                        + scope.run());
    }

    private Alert firing(Diagnosis fault, Delivery told, Instant now) {
        Alerter.Touched touched = jobs.touchedBy(fault.lead());
        return alert(fault, told, now)
                .annotated(
                        "consequences",
                        fault.incidents().stream()
                                .filter(each -> !each.equals(fault.lead()))
                                .limit(CONSEQUENCES_SHOWN)
                                .map(Incident::getSummary)
                                .collect(Collectors.joining("\n")))
                .annotated(
                        "jobs",
                        touched.jobs().stream()
                                .limit(JOBS_SHOWN)
                                .collect(Collectors.joining(
                                        ",", "", touched.jobs().size() > JOBS_SHOWN ? ",..." : "")))
                .annotated("avoid_hosts", touched.avoidHosts())
                .annotated("location", touched.cable().where())
                .annotated("repair", Objects.requireNonNullElse(touched.cable().repair(), ""));
    }

    /** Windows that close with no device in them are a dead collector's, and no sign of life. */
    private boolean isPipelineAlive(Instant now) {
        Windowed<FabricWindow> latest = run.latestFabric(TimeRange.since(ns(now.minus(CATCH_UP))));
        return latest != null
                && latest.value().getDevicesReporting() > 0
                && ns(now) - latest.endNs() <= FRESH.toNanos() + FRESH_WINDOWS * latest.windowNs();
    }

    private static long ns(Instant instant) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, instant);
    }
}
