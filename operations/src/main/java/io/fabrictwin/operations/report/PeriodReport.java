package io.fabrictwin.operations.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.analytics.store.report.RunTrends;
import io.fabrictwin.operations.actions.HandledIncident;
import io.fabrictwin.operations.cabling.CableRanking;
import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.page.Page;
import io.fabrictwin.operations.page.TimeChart;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A night or a week: what broke, what changed, availability, the trend of capacity, and the cables to replace.
 *
 * @param from no earlier than the run's first result
 * @param changes the first {@link #MOST_CHANGES}
 */
public record PeriodReport(
        String fabric,
        String run,
        Instant from,
        Instant to,
        Availability availability,
        List<HandledIncident> incidents,
        List<ListedWindow> maintenance,
        List<RunTrends.Change> changes,
        CableRanking cables,
        @JsonIgnore Trends trends)
        implements Report {
    public static final Duration USUAL_RANGE = Duration.ofDays(1);
    static final int MOST_CHANGES = 200;
    private static final int MOST_CABLES = 20;
    private static final int MOST_STEPS = 400;

    /** The charts' data. */
    public record Trends(
            long stepS, List<RunTrends.Step> steps, List<RunTrends.Point> capacityBps, List<RunTrends.Point> p99Ns) {}

    /** The range is cut to the past, and for a demo or an import to its data. The plan gives racks and labels. */
    public static PeriodReport read(Store store, Scope scope, TimeRange asked, List<PlannedCable> plan, Instant now) {
        RunTrends trends = store.trends(scope);
        TimeRange extent = trends.extent();
        if (extent == null) {
            throw new BadInputException("the store holds no results of run " + Text.quote(scope.run()) + " of fabric "
                    + Text.quote(scope.fabric()));
        }
        StoredRun run = store.run(scope);
        long toNs = Math.min(asked.toNs(), scope.isLive() ? TimeRange.unixNs(now) : extent.toNs());
        Windowed<?> last = run.latestFabric(TimeRange.until(toNs));
        // A window that is still on its way is no gap in the data.
        toNs = last == null || Freshness.of(last, toNs).stale() ? toNs : last.endNs();
        TimeRange range = new TimeRange(Math.max(asked.fromNs(), extent.fromNs()), toNs);
        if (range.toNs() <= range.fromNs()) {
            throw new BadInputException("that range holds nothing: the run's data is from "
                    + Format.time(extent.fromNs()) + " to " + Format.time(extent.toNs()));
        }
        long windowS = last == null ? 1 : Math.max(1, (long) Math.ceil(last.windowNs() / 1e9));
        long stepS = (TimeChart.roundStepS(range, MOST_STEPS) + windowS - 1) / windowS * windowS;
        List<RunTrends.Step> steps = trends.steps(range, stepS);
        return new PeriodReport(
                scope.fabric(),
                scope.run(),
                Instant.ofEpochSecond(0, range.fromNs()),
                Instant.ofEpochSecond(0, range.toNs()),
                Availability.of(steps, range),
                HandledIncident.list(store, scope, run.incidents(range)),
                ListedWindow.at(store.run(scope).maintenance().during(range), now).stream()
                        .filter(listed -> listed.state() != ListedWindow.State.CANCELLED
                                && TimeRange.unixNs(listed.window().end()) >= range.fromNs())
                        .toList(),
                trends.changes(range, MOST_CHANGES),
                CableRanking.of(run, range, range.toNs(), plan).worst(MOST_CABLES),
                new Trends(stepS, steps, trends.capacityBps(range, stepS), trends.p99Ns(range, stepS)));
    }

    @Override
    public Page page() {
        return new PeriodPage(this).page();
    }
}
