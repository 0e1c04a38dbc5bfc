package io.fabrictwin.operations.alerts;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.operations.maintenance.MaintenanceSchedule;
import io.fabrictwin.operations.maintenance.MaintenanceWindow;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Scope;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The maintenance windows that silence alerts: the store's, and those of a file that operators edit while the product runs. */
final class Maintenance {
    private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);

    private static final Duration START_UP = Duration.ofMinutes(2);

    private final @Nullable Path file;
    private final StoredRun run;
    private final MaintenanceSchedule schedule;
    private final Set<String> checkedNames = new HashSet<>();
    private List<MaintenanceWindow> windows = List.of();
    private String lastProblem = "";

    Maintenance(@Nullable Path file, Store store, Scope scope) {
        this.file = file;
        run = store.run(scope);
        schedule = new MaintenanceSchedule(store, scope);
    }

    static List<MaintenanceWindow> read(Path file) {
        YamlSection root = YamlFile.read(file);
        List<MaintenanceWindow> windows = MaintenanceWindow.readAll(root);
        root.rejectUnknownKeys();
        return windows;
    }

    /** At least those that were active at some time since then. */
    synchronized List<MaintenanceWindow> windows(long sinceNs, Instant now) {
        List<MaintenanceWindow> filed = reread();
        filed.stream()
                .filter(window -> window.until().isAfter(now))
                .forEach(window -> warnOfTypo(window.parts().get(0), now));
        return Stream.concat(
                        filed.stream(),
                        run.maintenance().during(TimeRange.since(sinceNs)).stream()
                                .map(MaintenanceWindow::of))
                .toList();
    }

    /** Once for each name, when the twin has had time to hear from the devices. */
    private void warnOfTypo(String device, Instant now) {
        if (checkedNames.contains(device)
                || run.latestFabric(TimeRange.until(TimeRange.unixNs(now.minus(START_UP)))) == null) {
            return;
        }
        try {
            schedule.checkSpelling(device);
        } catch (BadInputException e) {
            LOG.warn("a window in {} silences nothing: {}", file, e.getMessage());
        }
        checkedNames.add(device);
    }

    /** While the file is broken, the last good windows hold. */
    private List<MaintenanceWindow> reread() {
        try {
            windows = file == null ? List.of() : read(file);
            lastProblem = "";
        } catch (BadInputException e) {
            if (!lastProblem.equals(e.getMessage())) {
                lastProblem = String.valueOf(e.getMessage());
                LOG.warn("keeping the earlier maintenance windows: {}", lastProblem);
            }
        }
        return windows;
    }
}
