package io.fabrictwin.app.pipeline;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.output.RunReport;

/** Reads a run's report back from the store. */
public final class StoredReport {
    private StoredReport() {}

    public static RunReport of(StoredRun run) {
        StoredRun.Totals totals = run.totals(TimeRange.ALL);
        return RunReport.of(
                        run.scope(),
                        totals.devices(),
                        totals.values(),
                        run.incidents(TimeRange.ALL),
                        run.latency(TimeRange.ALL))
                .withWarnings(run.warnings(TimeRange.ALL));
    }
}
