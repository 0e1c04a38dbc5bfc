package io.fabrictwin.app.console;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.analytics.store.Windowed;
import io.fabrictwin.app.jobs.ExposedIncident;
import io.fabrictwin.app.jobs.Exposure;
import io.fabrictwin.app.status.FabricStatus;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.twin.whatif.Answer;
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
import org.jspecify.annotations.Nullable;

/** Version 1 of the JSON API, as {@code console/openapi.yaml} describes it. Every answer is bounded. Thread-safe. */
public final class ConsoleApi {
    private static final int MAX_RUNS = 200;
    private static final int MAX_INCIDENTS = 200;
    private static final int MAX_WINDOWS = 2_000;
    private static final int DEFAULT_WINDOWS = 600;
    private static final Duration LONGEST_RANGE = Duration.ofDays(31);
    private static final int AT_ONCE = 4;
    private static final Duration QUEUE_TIME = Duration.ofSeconds(10);

    record Route(HandlerType method, String name, Function<Parameters, Object> handler) {}

    record Runs(List<Scope> runs) {}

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
            @Nullable Estimate p99Ns) {}

    record Point(
            Instant time,
            @Nullable Estimate p50Ns,
            @Nullable Estimate p99Ns) {}

    record Latency(List<Point> points, Estimate p99Ns, String narrowWith) {}

    record Incidents(List<ExposedIncident> incidents, int omitted) {}

    private record KeptMatrix(Scope scope, long endNs, LinkMatrix matrix) {}

    private final Store store;
    private final LongCounter requests;
    private final DrainTrial trial = new DrainTrial();
    private final Semaphore turns = new Semaphore(AT_ONCE, true);

    /** A large fabric's links take a second or two to read, and every zoom and refresh asks for the same window. */
    private volatile @Nullable KeptMatrix kept;

    public ConsoleApi(Store store, Meter meter) {
        this.store = store;
        requests = meter.counterBuilder("fabric_twin.console.requests")
                .setDescription("API requests, by status")
                .build();
    }

    List<Route> routes() {
        return List.of(
                new Route(HandlerType.GET, "runs", unused -> runs()),
                new Route(HandlerType.GET, "overview", this::overview),
                new Route(HandlerType.GET, "matrix", this::matrix),
                new Route(HandlerType.GET, "latency", this::latency),
                new Route(HandlerType.GET, "incidents", this::incidents),
                new Route(HandlerType.POST, "what-if", this::whatIf));
    }

    Object answer(Route route, Parameters asked) throws InterruptedException {
        if (!turns.tryAcquire(QUEUE_TIME.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new Refusal(429, "The console is busy with other requests");
        }
        try {
            return route.handler().apply(asked);
        } finally {
            turns.release();
        }
    }

    void count(int status) {
        requests.add(1, Attributes.builder().put("status", status).build());
    }

    private Runs runs() {
        return new Runs(store.runs().stream().limit(MAX_RUNS).toList());
    }

    private Overview overview(Parameters asked) {
        StoredRun run = run(asked);
        Windowed<FabricWindow> newest = windowAt(run, TimeRange.ALL.toNs());
        TimeRange extent = store.latencySeries(run.scope()).extent();
        long atNs = asked.timeNs("at", nowNs());
        FabricStatus status = FabricStatus.of(run, atNs);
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
                status.latency() == null ? null : status.latency().p99Ns());
    }

    private LinkMatrix.View matrix(Parameters asked) {
        String stage = asked.text("stage", "1");
        if (!stage.matches("[12]")) {
            throw new BadInputException("stage must be 1 or 2");
        }
        StoredRun run = run(asked);
        Windowed<FabricWindow> window = windowAt(run, asked.timeNs("at", nowNs()));
        KeptMatrix known = kept;
        if (known == null || !known.scope().equals(run.scope()) || known.endNs() != window.endNs()) {
            LinkMatrix matrix = new LinkMatrix(
                    values(run.devices(window)), values(run.links(window)), run.openIncidents(window.endNs()));
            known = new KeptMatrix(run.scope(), window.endNs(), matrix);
            kept = known;
        }
        return known.matrix().view(Integer.parseInt(stage), asked.span("rows"), asked.span("columns"));
    }

    private Latency latency(Parameters asked) {
        StoredRun run = run(asked);
        Windowed<FabricWindow> last = windowAt(run, asked.timeNs("to", nowNs()));
        TimeRange range = range(asked, last.endNs(), DEFAULT_WINDOWS * last.windowNs(), MAX_WINDOWS * last.windowNs());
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
        List<Incident> all =
                run.incidents(range(asked, nowNs(), Duration.ofDays(1).toNanos(), LONGEST_RANGE.toNanos()));
        List<Incident> shown = all.stream()
                .sorted(Comparator.comparing(Incident::hasEndNs)
                        .thenComparing(Incident::getStartNs, Comparator.reverseOrder()))
                .limit(MAX_INCIDENTS)
                .toList();
        return new Incidents(Exposure.list(store.jobs(run.scope().fabric()), shown), all.size() - shown.size());
    }

    private Answer whatIf(Parameters asked) {
        List<String> parts = asked.bodyNames("drain", DrainTrial.MAX_PARTS);
        StoredRun run = run(asked);
        long atNs = asked.timeNs("at", nowNs());
        return trial.drain(parts, run, windowAt(run, atNs), atNs);
    }

    private StoredRun run(Parameters asked) {
        return store.run(new Scope(asked.text("fabric", Scope.DEFAULT_FABRIC), asked.text("run", Scope.LIVE)));
    }

    private static TimeRange range(Parameters asked, long usualEndNs, long usualNs, long longestNs) {
        long toNs = asked.timeNs("to", usualEndNs);
        long fromNs = asked.timeNs("from", toNs - usualNs);
        if (fromNs > toNs || (double) toNs - fromNs > longestNs) {
            throw new BadInputException(
                    "from must be before to, by at most " + longestNs / 1_000_000_000L + " seconds");
        }
        return new TimeRange(fromNs, toNs);
    }

    private static Windowed<FabricWindow> windowAt(StoredRun run, long atNs) {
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

    private static <T> List<T> values(List<Windowed<T>> rows) {
        return rows.stream().map(Windowed::value).toList();
    }

    private static Instant instant(long unixNs) {
        return Instant.ofEpochSecond(0, unixNs);
    }

    private static long nowNs() {
        return TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    }
}
