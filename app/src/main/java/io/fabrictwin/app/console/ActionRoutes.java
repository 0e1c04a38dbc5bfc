package io.fabrictwin.app.console;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.actions.IncidentLog;
import io.fabrictwin.analytics.store.actions.MaintenanceTable;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.operations.actions.IncidentActions;
import io.fabrictwin.operations.handling.Handling;
import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.operations.maintenance.MaintenanceSchedule;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.page.Page;
import io.fabrictwin.operations.report.IncidentReport;
import io.fabrictwin.operations.report.PeriodReport;
import io.fabrictwin.operations.report.Report;
import io.fabrictwin.operations.upgrade.Gate;
import io.fabrictwin.operations.upgrade.GateAnswer;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.telemetry.Scope;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The routes by which people act: on incidents, on maintenance, and by reports. Every POST here is a change, and needs the token. */
final class ActionRoutes {
    private static final int MAX_WINDOWS = 1_000;
    private static final int AT_ONCE = 4;
    private static final Duration QUEUE_TIME = Duration.ofSeconds(10);

    record Route(HandlerType method, String name, Function<Context, Object> handler) {}

    record Session(boolean canRead, boolean canChange) {}

    record Windows(List<ListedWindow> windows) {}

    private final ConsoleApi api;
    private final Store store;
    private final RequestGuard guard;
    private final Semaphore turns = new Semaphore(AT_ONCE, true);

    ActionRoutes(ConsoleApi api, RequestGuard guard) {
        this.api = api;
        this.store = api.store();
        this.guard = guard;
    }

    List<Route> routes() {
        return List.of(
                new Route(HandlerType.GET, "incidents/{id}/actions", this::handling),
                new Route(HandlerType.POST, "incidents/{id}/actions", this::act),
                new Route(HandlerType.GET, "report", this::report),
                new Route(HandlerType.GET, "maintenance", this::windows),
                new Route(HandlerType.POST, "maintenance", this::addWindow),
                new Route(HandlerType.POST, "maintenance/plans", this::addPlan),
                new Route(HandlerType.POST, "maintenance/{id}/end", this::endWindow),
                new Route(
                        HandlerType.GET,
                        "maintenance/{id}/gate",
                        request -> gate(request).check(request.pathParam("id"), Instant.now())),
                new Route(HandlerType.POST, "maintenance/{id}/advance", this::advance));
    }

    void addTo(JavalinConfig config) {
        config.routes.get("/api/v1/session", request -> {
            guard.checkHostAndOrigin(request);
            guard.checkSite(request);
            answer(request, new Session(guard.isOpenToRead() || guard.hasToken(request), guard.hasToken(request)));
        });
        for (Route route : routes()) {
            config.routes.addHttpHandler(route.method(), "/api/v1/" + route.name(), request -> serve(route, request));
        }
    }

    private void serve(Route route, Context request) throws InterruptedException {
        guard.checkHostAndOrigin(request);
        if (route.method().equals(HandlerType.GET)) {
            guard.checkToken(request);
        } else {
            guard.checkChange(request);
        }
        if (!turns.tryAcquire(QUEUE_TIME.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new Refusal(429, "The console is busy with other requests");
        }
        try {
            answer(request, route.handler().apply(request));
        } finally {
            turns.release();
        }
    }

    private Handling handling(Context request) {
        IncidentActions actions = new IncidentActions(store, scope(request));
        return actions.handling(named(request, actions::find));
    }

    private Handling act(Context request) {
        JsonBody body = JsonBody.of(request, "action", "text", "by");
        IncidentLog.Action action = YamlSection.constant(IncidentLog.Action.class, body.text("action", ""));
        IncidentActions actions = new IncidentActions(store, scope(request));
        return actions.apply(
                named(request, actions::find), Set.of(action), body.value("text", text -> text), signature(body));
    }

    private Object report(Context request) {
        Parameters asked = new Parameters(request);
        String format = asked.text("format", "html");
        if (!format.matches("html|json")) {
            throw new BadInputException("format must be html or json");
        }
        Scope scope = scope(request);
        Report report = asked.has("incident")
                ? IncidentReport.read(
                        store, scope, found(asked.text("incident", ""), new IncidentActions(store, scope)::find))
                : PeriodReport.read(store, scope, reported(asked, scope), api.plan(scope), Instant.now());
        return format.equals("json") ? report : report.page();
    }

    /** By default the last day: until now, or until the end of a demo or an import. */
    private TimeRange reported(Parameters asked, Scope scope) {
        TimeRange extent = scope.isLive() ? null : store.trends(scope).extent();
        long toNs = asked.timeNs("to", extent == null ? TimeRange.unixNs(Instant.now()) : extent.toNs());
        return new TimeRange(asked.timeNs("from", toNs - PeriodReport.USUAL_RANGE.toNanos()), toNs);
    }

    private Windows windows(Context request) {
        Parameters asked = new Parameters(request);
        MaintenanceTable table = store.run(scope(request)).maintenance();
        Instant now = Instant.now();
        List<ListedWindow> windows = asked.has("from") || asked.has("to")
                ? ListedWindow.at(
                        table.during(new TimeRange(asked.timeNs("from", 0), asked.timeNs("to", Long.MAX_VALUE))), now)
                : ListedWindow.pending(table, now);
        return new Windows(windows.subList(Math.max(0, windows.size() - MAX_WINDOWS), windows.size()));
    }

    private Windows addWindow(Context request) {
        JsonBody body = JsonBody.of(request, "parts", "from", "until", "for", "reason", "by");
        Signature signature = signature(body);
        Instant from = Objects.requireNonNullElse(body.time("from"), signature.at());
        return new Windows(List.of(schedule(request)
                .add(body.texts("parts"), from, until(from, body), body.text("reason", ""), signature)));
    }

    private Windows addPlan(Context request) {
        JsonBody body = JsonBody.of(request, "waves", "from", "until", "for", "reason", "by");
        Signature signature = signature(body);
        Instant from = Objects.requireNonNullElse(body.time("from"), signature.at());
        return new Windows(schedule(request)
                .addPlan(body.listsOfTexts("waves"), from, until(from, body), body.text("reason", ""), signature));
    }

    private Windows endWindow(Context request) {
        Signature signature = signature(JsonBody.of(request, "by"));
        MaintenanceSchedule schedule = schedule(request);
        return new Windows(named(request, id -> schedule.end(id, signature)));
    }

    private GateAnswer advance(Context request) {
        Signature signature = signature(JsonBody.of(request, "by"));
        return gate(request).advance(request.pathParam("id"), signature);
    }

    private Gate gate(Context request) {
        named(request, schedule(request)::find);
        Parameters asked = new Parameters(request);
        String restart = asked.text("restart", "true");
        if (!restart.matches("true|false")) {
            throw new BadInputException("restart must be true or false");
        }
        Duration settle = asked.has("settle") ? Quantities.duration(asked.text("settle", "")) : Gate.Terms.USUAL_SETTLE;
        return new Gate(store, scope(request), new Gate.Terms(settle, Boolean.parseBoolean(restart)));
    }

    private MaintenanceSchedule schedule(Context request) {
        return new MaintenanceSchedule(store, scope(request));
    }

    private static Instant until(Instant from, JsonBody body) {
        return MaintenanceSchedule.until(from, body.time("until"), body.value("for", Quantities::duration));
    }

    private static Signature signature(JsonBody body) {
        return Signature.of(body.text("by", "api"), Instant.now());
    }

    private Scope scope(Context request) {
        Scope scope = new Parameters(request).scope();
        api.requireKnown(scope);
        return scope;
    }

    /** What the path names, or else 404. */
    private static <T> T named(Context request, Function<String, T> find) {
        return found(request.pathParam("id"), find);
    }

    private static <T> T found(String id, Function<String, T> find) {
        try {
            return find.apply(id);
        } catch (BadInputException e) {
            throw new Refusal(404, String.valueOf(e.getMessage()));
        }
    }

    private static void answer(Context request, Object document) {
        if (document instanceof Page page) {
            request.header("Content-Security-Policy", Page.POLICY + "; frame-ancestors 'none'");
            request.contentType("text/html; charset=utf-8").result(page.html().getBytes(StandardCharsets.UTF_8));
        } else {
            request.contentType("application/json; charset=utf-8").result(Json.writeCompact(document));
        }
    }
}
