package io.fabrictwin.operations.maintenance;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabrictwin.analytics.store.actions.MaintenanceTable;
import io.fabrictwin.analytics.store.actions.StoredWindow;
import io.fabrictwin.analytics.store.client.TimeRange;
import java.time.Instant;
import java.util.List;

/** A maintenance window with its state at one moment. In JSON they are one object. */
public record ListedWindow(@JsonUnwrapped StoredWindow window, State state) {
    /** Where a window stands. One that was ended before it began is cancelled. */
    public enum State {
        PLANNED,
        ACTIVE,
        OVER,
        CANCELLED
    }

    public static ListedWindow at(StoredWindow window, Instant moment) {
        if (moment.isBefore(window.end())) {
            return new ListedWindow(window, moment.isBefore(window.from()) ? State.PLANNED : State.ACTIVE);
        }
        return new ListedWindow(window, window.end().isAfter(window.from()) ? State.OVER : State.CANCELLED);
    }

    public static List<ListedWindow> at(List<StoredWindow> windows, Instant moment) {
        return windows.stream().map(window -> at(window, moment)).toList();
    }

    /** Those that were active or planned at a moment. */
    public static List<ListedWindow> pending(MaintenanceTable table, Instant moment) {
        return at(
                table.during(TimeRange.since(TimeRange.unixNs(moment))).stream()
                        .filter(window -> moment.isBefore(window.end())
                                && !(moment.isBefore(window.added().at()) && moment.isBefore(window.from())))
                        .toList(),
                moment);
    }
}
