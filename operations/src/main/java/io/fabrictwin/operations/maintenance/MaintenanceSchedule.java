package io.fabrictwin.operations.maintenance;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.actions.MaintenanceTable;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.actions.StoredWindow;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Adds and ends one run's maintenance windows. Each method throws {@link BadInputException} for what it will not store. */
public final class MaintenanceSchedule {
    public static final int MOST_PARTS = 512;
    private static final int MOST_PENDING = 1_000;
    private static final int LONGEST_REASON = 500;
    private static final Duration LONGEST = Duration.ofDays(31);
    private static final Duration FURTHEST = Duration.ofDays(366);

    private final Store store;
    private final Scope scope;
    private final MaintenanceTable table;

    public MaintenanceSchedule(Store store, Scope scope) {
        this.store = store;
        this.scope = scope;
        table = store.run(scope).maintenance();
    }

    /** The end of a window that was given either an end or a length. */
    public static Instant until(Instant from, @Nullable Instant until, @Nullable Duration length) {
        if (until != null && length == null) {
            return until;
        }
        if (length != null && until == null) {
            return from.plus(length);
        }
        throw new BadInputException("give either the window's length, such as 2h, or the time until which it lasts");
    }

    public ListedWindow add(List<String> parts, Instant from, Instant until, String reason, Signature signature) {
        return put(List.of(parts), from, until, reason, "", signature).get(0);
    }

    /** A window for each wave, one after the other. The times are those of the first. */
    public List<ListedWindow> addPlan(
            List<List<String>> waves, Instant from, Instant until, String reason, Signature signature) {
        return put(waves, from, until, reason, "up-" + newId(), signature);
    }

    /** Ends a window, or all that is left of a plan. Returns the windows as they now stand. */
    public List<ListedWindow> end(String id, Signature signature) {
        List<StoredWindow> named = find(id);
        List<StoredWindow> ended = named.stream()
                .filter(window -> signature.at().isBefore(window.end()))
                .map(window -> window.endedBy(signature))
                .toList();
        if (!ended.isEmpty()) {
            table.put(ended);
        }
        return ListedWindow.at(find(id), signature.at());
    }

    /** Refuses a device's name unless the fabric has it in just that spelling. */
    public void checkSpelling(String device) {
        String name = new PartNames(store, scope).find(device).name();
        if (!name.equals(device)) {
            throw new BadInputException("the fabric spells " + Text.quote(device) + " as " + Text.quote(name));
        }
    }

    /** The window with that id, or the waves of the plan with that id, in order. */
    public List<StoredWindow> find(String id) {
        List<StoredWindow> all = table.during(TimeRange.ALL);
        String wanted = id.strip();
        List<StoredWindow> named = all.stream()
                .filter(window -> window.id().equals(wanted)
                        || (!wanted.isEmpty() && window.plan().equals(wanted)))
                .sorted(Comparator.comparingInt(StoredWindow::wave))
                .toList();
        if (named.isEmpty()) {
            throw new BadInputException("no maintenance window or plan " + Text.quote(id) + " in run "
                    + Text.quote(scope.run())
                    + Nearest.hint(id, all.stream().map(StoredWindow::id).toList(), 3));
        }
        return named;
    }

    private List<ListedWindow> put(
            List<List<String>> waves, Instant from, Instant until, String reason, String plan, Signature signature) {
        checkTimes(from, until, signature.at());
        checkSizes(waves, reason, signature.at());
        PartNames names = new PartNames(store, scope);
        Duration length = Duration.between(from, until);
        List<StoredWindow> windows = new ArrayList<>();
        for (List<String> wave : waves) {
            List<PartNames.Part> parts =
                    wave.stream().map(names::find).distinct().toList();
            Instant start = from.plus(length.multipliedBy(windows.size()));
            int number = plan.isEmpty() ? 0 : windows.size() + 1;
            windows.add(new StoredWindow(
                    plan.isEmpty() ? "mw-" + newId() : plan + "-" + number,
                    parts.stream().map(PartNames.Part::name).toList(),
                    parts.stream()
                            .flatMap(part -> part.covers().stream())
                            .distinct()
                            .toList(),
                    start,
                    start.plus(length),
                    reason.strip(),
                    plan,
                    number,
                    signature,
                    null));
        }
        table.put(windows);
        return ListedWindow.at(windows, signature.at());
    }

    private static void checkTimes(Instant from, Instant until, Instant now) {
        if (!until.isAfter(from) || Duration.between(from, until).compareTo(LONGEST) > 0) {
            throw new BadInputException("a window must end after it begins, and within " + LONGEST.toDays() + " days");
        }
        if (!until.isAfter(now) || from.isAfter(now.plus(FURTHEST))) {
            throw new BadInputException("a window from " + Format.time(from) + " to " + Format.time(until) + " is "
                    + (until.isAfter(now) ? "more than a year away" : "over already") + ": it is now "
                    + Format.time(now));
        }
    }

    private void checkSizes(List<List<String>> waves, String reason, Instant now) {
        if (waves.isEmpty()
                || waves.stream().anyMatch(List::isEmpty)
                || waves.stream().mapToInt(List::size).sum() > MOST_PARTS) {
            throw new BadInputException(
                    "name at least one device, cable or host for each window, and at most " + MOST_PARTS + " in all");
        }
        if (reason.length() > LONGEST_REASON) {
            throw new BadInputException("a reason has at most " + LONGEST_REASON + " characters");
        }
        if (ListedWindow.pending(table, now).size() + waves.size() > MOST_PENDING) {
            throw new BadInputException(
                    "at most " + MOST_PENDING + " windows may be active or planned: end some first");
        }
    }

    private static String newId() {
        return UUID.randomUUID().toString().substring(0, 8);
    }
}
