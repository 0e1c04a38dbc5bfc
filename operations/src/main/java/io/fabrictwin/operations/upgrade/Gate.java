package io.fabrictwin.operations.upgrade;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.actions.MaintainedParts;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.actions.StoredWindow;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.handling.Handlings;
import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.operations.maintenance.MaintenanceSchedule;
import io.fabrictwin.operations.maintenance.MaintenanceWindow;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.operations.upgrade.GateAnswer.Outcome;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.Verdict;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stands between two waves of an upgrade: is the one back, and is the next safe? */
public final class Gate {
    private static final Duration LONGEST_SETTLE = Duration.ofHours(1);
    private static final long LOAD_NS = Duration.ofHours(1).toNanos();

    /** A large fabric's load is read over less time, so that the answer takes seconds. */
    private static final long VALUES_BUDGET = 20_000_000;

    private static final int FEWEST_WINDOWS = 12;

    /**
     * What it takes to be back.
     *
     * @param settle for how long a part must have been steady
     * @param restart whether a wave's devices must have been seen to go down, so that a gate asked too soon does not pass
     */
    public record Terms(Duration settle, boolean restart) {
        public static final Duration USUAL_SETTLE = Duration.ofMinutes(1);

        public Terms {
            if (settle.compareTo(LONGEST_SETTLE) > 0) {
                throw new BadInputException("the time to settle is at most 1h");
            }
        }
    }

    private final Store store;
    private final StoredRun run;
    private final Terms terms;

    public Gate(Store store, Scope scope, Terms terms) {
        this.store = store;
        this.run = store.run(scope);
        this.terms = terms;
    }

    /** Takes the id of the window whose work is done, or that of a plan before its first wave. */
    public GateAnswer check(String id, Instant now) {
        Waves waves = waves(id);
        ListedWindow next =
                waves.left().isEmpty() ? null : ListedWindow.at(waves.left().get(0), now);
        if (next != null && next.window().ended() != null) {
            return new GateAnswer(
                    Outcome.STOP,
                    "wave " + next.window().wave() + " was ended by "
                            + next.window().ended().by(),
                    List.of(),
                    next,
                    null);
        }
        long nowNs = TimeRange.unixNs(now);
        Windowed<FabricWindow> last = run.latestFabric(TimeRange.until(nowNs));
        Freshness freshness = Freshness.of(last, nowNs);
        if (last == null || freshness.stale()) {
            return new GateAnswer(Outcome.WAIT, freshness.describe(), List.of(), next, null);
        }
        List<Incident> open = run.openIncidents(last.endNs());
        Handlings handlings = Handlings.read(run.incidentLog(), open, nowNs);
        List<Incident> unclosed = open.stream()
                .filter(incident -> handlings.of(incident).closed() == null)
                .toList();
        List<PartReturn> parts = waves.done().stream()
                .flatMap(
                        window -> returns(
                                window,
                                begun(window, waves.done(), now),
                                window.id().equals(id.strip()),
                                last,
                                unclosed)
                                .stream())
                .toList();
        List<PartReturn> away = parts.stream().filter(part -> !part.back()).toList();
        if (!away.isEmpty()) {
            return new GateAnswer(
                    Outcome.WAIT,
                    away.get(0).part() + " " + away.get(0).detail()
                            + (away.size() > 1 ? ", and " + (away.size() - 1) + " more not back" : ""),
                    parts,
                    next,
                    null);
        }
        FabricWindow.Health health = last.value().getHealth();
        if (health != FabricWindow.Health.HEALTHY && health != FabricWindow.Health.DEGRADED) {
            return new GateAnswer(
                    Outcome.WAIT,
                    "the fabric is " + Json.label(health) + ": " + last.value().getReason(),
                    parts,
                    next,
                    null);
        }
        if (next == null) {
            return new GateAnswer(Outcome.GO, "all is back, and no wave is left", parts, null, null);
        }
        Answer drain = drain(next.window().parts(), last);
        boolean safe = drain.verdict() == Verdict.SAFE;
        return new GateAnswer(
                safe ? Outcome.GO : Outcome.STOP,
                (parts.isEmpty() ? "" : "all is back, " + (safe ? "and " : "but ")) + "wave "
                        + next.window().wave()
                        + (safe ? " is safe to drain" : " cannot be called safe: " + drain.reason()),
                parts,
                next,
                drain);
    }

    /** As {@link #check}. On a go it ends the windows that are done, and moves those that are left so that the next begins now. */
    public GateAnswer advance(String id, Signature signature) {
        Instant now = signature.at();
        GateAnswer answer = check(id, now);
        if (answer.outcome() != Outcome.GO) {
            return answer;
        }
        Waves waves = waves(id);
        List<StoredWindow> changed = new ArrayList<>();
        waves.done().stream()
                .filter(window -> now.isBefore(window.end()))
                .forEach(window -> changed.add(window.endedBy(signature)));
        int ended = changed.size();
        Instant from = now;
        for (StoredWindow window : waves.left()) {
            Instant until = from.plus(Duration.between(window.from(), window.until()));
            changed.add(window.during(from, until));
            from = until;
        }
        if (!changed.isEmpty()) {
            run.maintenance().put(changed);
        }
        return new GateAnswer(
                Outcome.GO,
                answer.reason(),
                answer.parts(),
                waves.left().isEmpty() ? null : ListedWindow.at(changed.get(ended), now),
                answer.drain());
    }

    private record Waves(List<StoredWindow> done, List<StoredWindow> left) {}

    private Waves waves(String id) {
        MaintenanceSchedule schedule = new MaintenanceSchedule(store, run.scope());
        StoredWindow named = schedule.find(id).get(0);
        int wave = named.id().equals(id.strip()) ? named.wave() : 0;
        List<StoredWindow> all = named.plan().isEmpty() ? List.of(named) : schedule.find(named.plan());
        return new Waves(
                all.stream().filter(window -> window.wave() <= wave).toList(),
                all.stream().filter(window -> window.wave() > wave).toList());
    }

    /** A wave may be worked up to its own length before its time, but not before it was planned or the last one was done. */
    private static Instant begun(StoredWindow window, List<StoredWindow> done, Instant now) {
        if (window.wave() == 0) {
            return window.from();
        }
        Instant early =
                Collections.min(List.of(window.from(), now)).minus(Duration.between(window.from(), window.until()));
        Stream<Instant> earlierEnds = done.stream()
                .filter(other -> other.wave() < window.wave() && other.ended() != null)
                .map(StoredWindow::end);
        return Collections.min(List.of(
                window.from(),
                Stream.concat(Stream.of(early, window.added().at()), earlierEnds)
                        .max(Comparator.naturalOrder())
                        .orElseThrow()));
    }

    private List<PartReturn> returns(
            StoredWindow window, Instant begun, boolean justDone, Windowed<?> last, List<Incident> open) {
        long sinceNs = Math.min(TimeRange.unixNs(begun), last.endNs()) - last.windowNs();
        MaintainedParts stored = store.maintainedParts(run.scope());
        List<PartReturn> returns = new ArrayList<>();
        stored.changes(window.covers(), new TimeRange(sinceNs, last.endNs())).stream()
                .collect(Collectors.groupingBy(
                        MaintainedParts.DeviceChange::device,
                        () -> new TreeMap<>(NameOrder::compare),
                        Collectors.toList()))
                .values()
                .forEach(changes -> returns.add(PartReturn.ofDevice(
                        changes, last.endNs(), terms, terms.restart() && justDone && window.wave() > 0)));
        List<Endpoint> ends = window.covers().stream()
                .map(Endpoint::parse)
                .filter(Objects::nonNull)
                .toList();
        if (!ends.isEmpty()) {
            Map<Endpoint, Boolean> up = stored.stayedUp(
                    ends,
                    new TimeRange(last.endNs() - Math.max(terms.settle().toNanos(), last.windowNs()), last.endNs()));
            ends.stream()
                    .filter(up::containsKey)
                    .forEach(end -> returns.add(
                            Boolean.TRUE.equals(up.get(end))
                                    ? new PartReturn(end.toString(), true, "is up")
                                    : new PartReturn(
                                            end.toString(),
                                            false,
                                            "has not been up for "
                                                    + Format.duration((double)
                                                            terms.settle().toNanos()))));
        }
        if (returns.isEmpty()) {
            returns.add(new PartReturn(String.join(" ", window.parts()), false, "has no recent data"));
        }
        returns.replaceAll(part -> open.stream()
                .filter(incident -> part.back()
                        && incident.getDetectedNs() > sinceNs
                        && MaintenanceWindow.isAbout(List.of(part.part()), incident))
                .findFirst()
                .map(incident -> new PartReturn(
                        part.part(), false, "has the open incident " + incident.getId() + ": " + incident.getSummary()))
                .orElse(part));
        return returns;
    }

    private Answer drain(List<String> parts, Windowed<FabricWindow> last) {
        long windows = Math.max(
                FEWEST_WINDOWS,
                Math.min(
                        LOAD_NS / last.windowNs(),
                        VALUES_BUDGET / Math.max(1, last.value().getValues())));
        try (TelemetrySource source =
                run.telemetry(new TimeRange(last.endNs() - windows * last.windowNs(), last.endNs()))) {
            RecordedLoad load = RecordedLoad.read(
                    source, Objects.requireNonNullElse(source.settings(), FabricSettings.DEFAULT), done -> {});
            return new WhatIf(load).answer(new Changes(List.of(), parts, List.of(), 0, List.of(), 1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
