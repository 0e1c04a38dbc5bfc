package io.fabrictwin.app.console;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.actions.HandledIncident;
import io.fabrictwin.operations.hosts.RecentHostPorts;
import io.fabrictwin.operations.parts.IncidentDetail;
import io.fabrictwin.operations.status.FabricStatus;
import io.fabrictwin.operations.status.OpenIncident;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.javalin.http.HandlerType;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Version 1 of the JSON API, as {@code console/openapi.yaml} describes it. Every answer is bounded. Thread-safe. */
public final class ConsoleApi {
    private static final int MAX_RUNS = 200;
    private static final int MAX_INCIDENTS = 200;
    private static final int MAX_WINDOWS = 2_000;
    private static final int DEFAULT_WINDOWS = 600;
    private static final Duration LONGEST_RANGE = Duration.ofDays(400);
    private static final int AT_ONCE = 4;
    private static final Duration QUEUE_TIME = Duration.ofSeconds(10);

    record Route(HandlerType method, String name, Function<Parameters, Object> handler) {}

    record Runs(List<Scope> runs, Scope watched) {}

    record Overview(
            Instant at,
            FabricWindow.Health health,
            String reason,
            @Nullable Double ageS,
            boolean stale,
            Instant first,
            Instant last,
            long windowNs,
            @Nullable FabricWindow window,
            @Nullable Estimate p99Ns,
            @Nullable Instant dataTime,
            List<HandledIncident> openIncidents,
            List<String> inMaintenance,
            FabricStatus.@Nullable Latency latency,
            List<String> warnings) {}

    record Point(
            Instant time,
            @Nullable Estimate p50Ns,
            @Nullable Estimate p99Ns) {}

    record Latency(List<Point> points, Estimate p99Ns, String narrowWith) {}

    record Incidents(List<HandledIncident> incidents, int omitted) {}

    private final Store store;
    private final LongCounter requests;
    private final Scope watched;
    private final RecentHostPorts hosts;
    private final List<PlannedCable> plan;
    private final Semaphore turns = new Semaphore(AT_ONCE, true);

    /** The run that this process watches is the one that the page opens on. The plan gives the cables' racks and labels. */
    public ConsoleApi(Store store, Scope watched, List<PlannedCable> plan, Meter meter) {
        this.plan = plan;
        hosts = new RecentHostPorts(store);
        this.store = store;
        this.watched = watched;
        requests = meter.counterBuilder("fabric_twin.console.requests")
                .setDescription("API requests, by status")
                .build();
    }

    Store store() {
        return store;
    }

    /** Another fabric's parts may have the same names. */
    List<PlannedCable> plan(Scope scope) {
        return scope.fabric().equals(watched.fabric()) ? plan : List.of();
    }

    List<Route> routes() {
        return Stream.of(
                        List.of(
                                new Route(HandlerType.GET, "runs", unused -> runs()),
                                new Route(HandlerType.GET, "overview", this::overview),
                                new Route(HandlerType.GET, "latency", this::latency),
                                new Route(HandlerType.GET, "incidents", this::incidents),
                                new Route(HandlerType.GET, "incident", this::incident)),
                        new PartRoutes(store, hosts, this::plan).routes(),
                        new WhatIfRoutes(store).routes())
                .flatMap(List::stream)
                .toList();
    }

    Object answer(Route route, Parameters asked) throws InterruptedException {
        // A what-if waits in a queue of its own, and must not keep the page's reads waiting meanwhile.
        if (!route.method().equals(HandlerType.GET)) {
            return route.handler().apply(asked);
        }
        if (!turns.tryAcquire(QUEUE_TIME.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new Refusal(429, "The console is busy with other requests");
        }
        try {
            if (!route.name().equals("runs")) {
                requireKnown(asked.scope());
            }
            return route.handler().apply(asked);
        } finally {
            turns.release();
        }
    }

    /** An empty list for a fabric or run that does not exist would read as "nothing is wrong". */
    void requireKnown(Scope scope) {
        if (!scope.equals(watched)) {
            windowAt(store.run(scope), TimeRange.ALL.toNs());
        }
    }

    void count(int status) {
        requests.add(1, Attributes.builder().put("status", status).build());
    }

    private Runs runs() {
        return new Runs(store.runs().stream().limit(MAX_RUNS).toList(), watched);
    }

    private Overview overview(Parameters asked) {
        StoredRun run = run(asked);
        Windowed<FabricWindow> newest = windowAt(run, TimeRange.ALL.toNs());
        TimeRange extent = store.latencySeries(run.scope()).extent();
        long atNs = asked.atNs();
        FabricStatus status = FabricStatus.withoutTargets(run, atNs);
        return new Overview(
                instant(atNs),
                status.health(),
                status.reason(),
                status.freshness().ageS(),
                status.freshness().stale(),
                instant(extent.fromNs()),
                instant(extent.toNs()),
                newest.windowNs(),
                status.lastWindow(),
                status.latency() == null ? null : status.latency().p99Ns(),
                status.freshness().dataTime(),
                handled(
                        asked,
                        status.openIncidents().stream()
                                .map(OpenIncident::incident)
                                .toList()),
                status.openIncidents().stream()
                        .filter(OpenIncident::inMaintenance)
                        .map(open -> open.incident().getId())
                        .toList(),
                status.latency(),
                status.warnings());
    }

    private Latency latency(Parameters asked) {
        StoredRun run = run(asked);
        Windowed<FabricWindow> last = windowAt(run, asked.timeNs("to", asked.atNs()));
        TimeRange range = asked.range(last.endNs(), DEFAULT_WINDOWS * last.windowNs(), MAX_WINDOWS * last.windowNs());
        List<Point> points = new ArrayList<>();
        String narrowWith = "";
        long expectedNs = Long.MAX_VALUE;
        for (Windowed<LatencyWindow> window : store.latencySeries(run.scope()).windows(range, MAX_WINDOWS)) {
            if (window.endNs() > expectedNs) {
                points.add(new Point(instant(expectedNs), null, null));
            }
            points.add(new Point(
                    instant(window.endNs()),
                    window.value().getP50Ns(),
                    window.value().getP99Ns()));
            narrowWith = window.value().getNarrowWith();
            expectedNs = window.endNs() + window.windowNs();
        }
        return new Latency(points, run.latency(range).quantile(0.99), narrowWith);
    }

    private Incidents incidents(Parameters asked) {
        StoredRun run = run(asked);
        List<String> parts = asked.texts("part");
        List<Incident> all = run.incidents(asked.range(Duration.ofDays(1), LONGEST_RANGE)).stream()
                .filter(incident ->
                        parts.isEmpty() || parts.stream().anyMatch(part -> IncidentDetail.concerns(incident, part)))
                .toList();
        List<HandledIncident> shown = handled(
                asked,
                all.stream()
                        .sorted(Comparator.comparing(Incident::hasEndNs)
                                .thenComparing(Incident::getStartNs, Comparator.reverseOrder()))
                        .toList());
        return new Incidents(shown, all.size() - shown.size());
    }

    private IncidentDetail incident(Parameters asked) {
        String id = asked.text("id", "");
        IncidentDetail detail = IncidentDetail.read(store, asked.scope(), hosts.of(asked.scope(), asked.nowNs()), id);
        if (detail == null) {
            throw new Refusal(
                    404,
                    "Run " + Text.quote(asked.scope().run()) + " of fabric "
                            + Text.quote(asked.scope().fabric()) + " has no incident " + Text.quote(id));
        }
        return detail;
    }

    private List<HandledIncident> handled(Parameters asked, List<Incident> incidents) {
        return HandledIncident.list(
                store,
                asked.scope(),
                hosts.of(asked.scope(), asked.nowNs()),
                incidents.stream()
                        .limit(MAX_INCIDENTS)
                        .map(IncidentDetail::titled)
                        .toList());
    }

    private StoredRun run(Parameters asked) {
        return store.run(asked.scope());
    }

    static Windowed<FabricWindow> windowAt(StoredRun run, long atNs) {
        Windowed<FabricWindow> window = run.latestFabric(TimeRange.until(atNs));
        if (window == null) {
            throw new Refusal(
                    404,
                    "The store holds no results of run "
                            + Text.quote(run.scope().run()) + " of fabric "
                            + Text.quote(run.scope().fabric()) + " at that time");
        }
        return window;
    }

    private static Instant instant(long unixNs) {
        return Instant.ofEpochSecond(0, unixNs);
    }
}
