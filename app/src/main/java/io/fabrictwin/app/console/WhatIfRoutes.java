package io.fabrictwin.app.console;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.FailureRanking;
import io.fabrictwin.twin.whatif.Verdict;
import io.fabrictwin.twin.whatif.WhatIf;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The console's what-if: one at a time, in the order asked, over a bounded stretch of the store. Thread-safe. */
final class WhatIfRoutes {
    private static final int MAX_PARTS = 64;
    private static final int MAX_FAILURES = 500;
    private static final int MAX_WINDOWS = 120;
    private static final int MIN_WINDOWS = 12;

    /** A large fabric gets fewer windows, so that an answer takes seconds. */
    private static final long VALUES_BUDGET = 10_000_000;

    /** Each that waits holds one of the server's threads. */
    private static final int MAX_WAITING = 6;

    private static final Duration QUEUE_TIME = Duration.ofMinutes(2);

    /** The worst of a {@link FailureRanking}, and how many of all its failures have each verdict. */
    record Ranking(
            Verdict verdict,
            List<Answer.Failure> failures,
            int omitted,
            Map<String, Long> counts,
            List<String> doubts) {}

    private record KeptLoad(Scope scope, long endNs, RecordedLoad load) {}

    private final Store store;
    private final ReentrantLock turn = new ReentrantLock(true);

    /** Reading the load takes most of an answer's time, and the next question is mostly about the same. */
    private @Nullable KeptLoad kept;

    WhatIfRoutes(Store store) {
        this.store = store;
    }

    List<ConsoleApi.Route> routes() {
        return List.of(
                post("what-if", WhatIf::answer),
                post("what-if/each", (whatIf, changes) -> worst(whatIf.each(changes))),
                post("what-if/upgrade", WhatIf::planUpgrade));
    }

    private ConsoleApi.Route post(String name, BiFunction<WhatIf, Changes, Object> question) {
        return new ConsoleApi.Route(HandlerType.POST, name, asked -> {
            Changes changes = changes(asked);
            awaitTurn();
            try {
                return question.apply(new WhatIf(load(store.run(asked.scope()), asked.atNs())), changes);
            } finally {
                turn.unlock();
            }
        });
    }

    private static Changes changes(Parameters asked) {
        JsonBody body = asked.body("fail", "drain", "restore", "add_elements", "link_speed", "load");
        double added = body.number("add_elements", 0);
        if (added != Math.rint(added)) {
            throw new BadInputException("add_elements: a whole number is needed");
        }
        return new Changes(
                names(body, "fail"),
                names(body, "drain"),
                names(body, "restore"),
                (int) added,
                names(body, "link_speed").stream().map(Changes.LinkSpeed::parse).toList(),
                body.number("load", 1));
    }

    private static List<String> names(JsonBody body, String key) {
        List<String> names = body.has(key) ? body.texts(key) : List.of();
        if (names.size() > MAX_PARTS) {
            throw new BadInputException(key + ": at most " + MAX_PARTS + " names are taken");
        }
        return names;
    }

    private void awaitTurn() {
        try {
            if (turn.getQueueLength() < MAX_WAITING && turn.tryLock(QUEUE_TIME.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Refusal(429, "Too many what-ifs are waiting; try again in a moment");
    }

    private RecordedLoad load(StoredRun run, long atNs) {
        Windowed<FabricWindow> last = ConsoleApi.windowAt(run, atNs);
        if (kept == null || !kept.scope().equals(run.scope()) || kept.endNs() != last.endNs()) {
            kept = null;
            kept = new KeptLoad(run.scope(), last.endNs(), read(run, last));
        }
        Freshness freshness = Freshness.of(last, atNs);
        return freshness.stale() ? kept.load().doubting(freshness.describe()) : kept.load();
    }

    private static RecordedLoad read(StoredRun run, Windowed<FabricWindow> last) {
        long windows = Math.max(
                MIN_WINDOWS,
                Math.min(MAX_WINDOWS, VALUES_BUDGET / Math.max(1, last.value().getValues())));
        try (TelemetrySource source =
                run.telemetry(new TimeRange(last.endNs() - windows * last.windowNs(), last.endNs()))) {
            return RecordedLoad.read(
                    source, Objects.requireNonNullElse(source.settings(), FabricSettings.DEFAULT), done -> {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Ranking worst(FailureRanking all) {
        return new Ranking(
                all.verdict(),
                all.failures().stream().limit(MAX_FAILURES).toList(),
                Math.max(0, all.failures().size() - MAX_FAILURES),
                all.failures().stream()
                        .collect(Collectors.groupingBy(
                                failure -> Json.label(failure.verdict()), TreeMap::new, Collectors.counting())),
                all.doubts());
    }
}
