package io.fabrictwin.analytics.alerts;

import io.fabrictwin.analytics.store.AlertLog;
import io.fabrictwin.analytics.store.AlertLog.Delivery;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.analytics.store.Windowed;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings one receiver up to date: each round compares the stored incidents with the stored log of what it was told, and
 * sends the difference. So a failed round needs no queue, and a restart no recovery. A crash between a post and its log
 * entry repeats that one post, with the same labels.
 */
final class Courier {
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
    private Instant nextRepeat = Instant.MIN;
    private Consequences consequences = new Consequences(List.of(), 0);

    Courier(
            Receiver receiver,
            HttpClient client,
            Store store,
            Scope scope,
            Maintenance maintenance,
            Alerter.JobLookup jobs) {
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
            first = new Delivery("", "", "", false, ns(now));
            log.write(receiver.id(), first);
        }
        long newsSinceNs = Math.max(catchUpNs, first.detectedNs());
        long readSinceNs = told.values().stream()
                .filter(Delivery::firing)
                .mapToLong(Delivery::detectedNs)
                .reduce(newsSinceNs, Math::min);

        List<MaintenanceWindow> windows = maintenance.windows();
        List<Alert> repeats = new ArrayList<>();
        List<Incident> incidents = run.incidents(TimeRange.since(readSinceNs));
        consequences = new Consequences(incidents, ns(now));
        Predicate<Incident> isPlanned = incident -> windows.stream().anyMatch(window -> window.covers(incident, now));
        Receiver.Rejection rejection = null;
        for (Incident incident : incidents) {
            Delivery last = told.get(incident.getId());
            try {
                if (last != null && last.firing()) {
                    follow(incident, last, now, repeats);
                } else if (isNews(incident, last, newsSinceNs)) {
                    announce(incident, isPlanned.test(incident) || isToldByItsCause(incident, isPlanned), now, repeats);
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

    /** What ended untold is logged as settled, so that it stays untold once the reason for that is out of sight. */
    private void announce(Incident incident, boolean withheld, Instant now, List<Alert> repeats)
            throws IOException, InterruptedException {
        if (!withheld) {
            follow(incident, raise(incident, severity(incident).label, List.of(), now), now, repeats);
        } else if (incident.hasEndNs()) {
            log.write(
                    receiver.id(), new Delivery(incident.getId(), kind(incident), "", false, incident.getDetectedNs()));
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

    /** Redundancy that maintenance takes away was planned with it; a shortage was not. */
    private boolean isToldByItsCause(Incident incident, Predicate<Incident> isPlanned) {
        return consequences.causesOf(incident).stream()
                .anyMatch(cause -> incident.getKind() == IncidentKind.REDUNDANCY_LOST || !isPlanned.test(cause));
    }

    private Severity severity(Incident incident) {
        return Severity.of(incident, consequences.of(incident));
    }

    private static boolean isNews(Incident incident, @Nullable Delivery resolved, long sinceNs) {
        if (!incident.hasEndNs()) {
            return true;
        }
        return incident.getEndNs() >= sinceNs && (resolved == null || incident.getDetectedNs() > resolved.detectedNs());
    }

    /** A page is never lowered to a warning: to whoever was woken, that would read as the end. */
    private void follow(Incident incident, Delivery last, Instant now, List<Alert> repeats)
            throws IOException, InterruptedException {
        String fabric = run.scope().fabric();
        Alert resolved = Alert.resolved(fabric, incident, last.kind(), last.severity(), now);
        String severity = severity(incident) == Severity.CRITICAL ? Severity.CRITICAL.label : last.severity();
        if (incident.hasEndNs()) {
            receiver.post(client, List.of(resolved));
            log.write(
                    receiver.id(),
                    new Delivery(last.incident(), last.kind(), last.severity(), false, incident.getDetectedNs()));
        } else if (!kind(incident).equals(last.kind()) || !severity.equals(last.severity())) {
            raise(incident, severity, List.of(resolved), now);
        } else if (receiver.protocol() == Receiver.Protocol.ALERTMANAGER && !now.isBefore(nextRepeat)) {
            repeats.add(firing(incident, severity, now));
        }
    }

    private Delivery raise(Incident incident, String severity, List<Alert> replaced, Instant now)
            throws IOException, InterruptedException {
        List<Alert> alerts = new ArrayList<>(replaced);
        alerts.add(firing(incident, severity, now));
        receiver.post(client, alerts);
        Delivery delivery = new Delivery(incident.getId(), kind(incident), severity, true, incident.getDetectedNs());
        log.write(receiver.id(), delivery);
        return delivery;
    }

    private Alert firing(Incident incident, String severity, Instant now) {
        Alerter.Touched touched = jobs.touchedBy(incident);
        return Alert.firing(run.scope().fabric(), incident, kind(incident), severity, now)
                .annotated(
                        "consequences",
                        consequences.of(incident).stream()
                                .limit(CONSEQUENCES_SHOWN)
                                .map(Incident::getSummary)
                                .collect(Collectors.joining("\n")))
                .annotated(
                        "jobs",
                        touched.jobs().stream()
                                .limit(JOBS_SHOWN)
                                .collect(Collectors.joining(
                                        ",", "", touched.jobs().size() > JOBS_SHOWN ? ",..." : "")))
                .annotated("avoid_hosts", touched.avoidHosts());
    }

    /** Windows that close with no device in them are a dead collector's, and no sign of life. */
    private boolean isPipelineAlive(Instant now) {
        Windowed<FabricWindow> latest = run.latestFabric(TimeRange.since(ns(now.minus(CATCH_UP))));
        return latest != null
                && latest.value().getDevicesReporting() > 0
                && ns(now) - latest.endNs() <= FRESH.toNanos() + FRESH_WINDOWS * latest.windowNs();
    }

    private static String kind(Incident incident) {
        return incident.getKind().name().toLowerCase(Locale.ROOT);
    }

    private static long ns(Instant instant) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, instant);
    }
}
