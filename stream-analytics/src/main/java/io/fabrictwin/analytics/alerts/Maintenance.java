package io.fabrictwin.analytics.alerts;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.YamlFile;
import io.fabrictwin.schemas.input.YamlSection;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The maintenance windows of a file that operators edit while the product runs. */
final class Maintenance {
    private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);

    private final @Nullable Path file;
    private List<MaintenanceWindow> windows = List.of();
    private String lastProblem = "";

    Maintenance(@Nullable Path file) {
        this.file = file;
    }

    static List<MaintenanceWindow> read(Path file) {
        YamlSection root = YamlFile.read(file);
        List<MaintenanceWindow> windows = MaintenanceWindow.readAll(root);
        root.rejectUnknownKeys();
        return windows;
    }

    /** Reads the file again. While it is broken, the last good windows hold. */
    synchronized List<MaintenanceWindow> windows() {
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
