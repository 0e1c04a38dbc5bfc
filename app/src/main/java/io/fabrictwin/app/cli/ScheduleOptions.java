package io.fabrictwin.app.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.app.output.WindowTable;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.operations.maintenance.MaintenanceSchedule;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.twin.whatif.UpgradePlan;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that write an upgrade's waves as maintenance windows. */
final class ScheduleOptions {
    @Option(
            names = "--wave-length",
            paramLabel = "DURATION",
            description = "With --plan-upgrade: store each wave as a maintenance window of this length, such as 30m.")
    @Nullable
    Duration length;

    @Option(
            names = "--start",
            paramLabel = "TIME",
            converter = RangeOptions.TimeConverter.class,
            description = "When the first of those windows begins. Default: now.")
    @Nullable
    Instant start;

    @Option(names = "--reason", paramLabel = "TEXT", description = "The reason on those windows. Default: upgrade.")
    String reason = "upgrade";

    @Mixin
    AuthorOption author;

    /** A plan with its windows, which are none unless they were asked for. In JSON they are one object. */
    record Scheduled(@JsonUnwrapped UpgradePlan plan, List<ListedWindow> windows) {
        void printWindows(PrintWriter out) {
            if (!windows.isEmpty()) {
                String id = windows.get(0).window().plan();
                out.println();
                WindowTable.print(windows, out);
                out.println("Before the first wave, ask 'fabric-twin maintenance gate " + id
                        + "'; after each, ask it of that wave's window.");
            }
        }
    }

    void check(boolean planUpgrade) {
        if ((length != null && !planUpgrade) || (start != null && length == null)) {
            throw new BadInputException("--wave-length goes with --plan-upgrade, and --start with --wave-length");
        }
    }

    /** Stores the waves that there are. Elements that are not safe to drain get no window. */
    Scheduled write(UpgradePlan plan, RunOptions run, PrintWriter err) {
        if (length == null) {
            return new Scheduled(plan, List.of());
        }
        if (plan.waves().isEmpty() || !plan.doubts().isEmpty()) {
            err.println("warning: no window was stored, since no wave can be called safe");
            return new Scheduled(plan, List.of());
        }
        Signature signature = author.now();
        Instant from = Objects.requireNonNullElse(start, signature.at());
        try (OpenStore open = run.store.write()) {
            return new Scheduled(
                    plan,
                    new MaintenanceSchedule(open.store(), run.select(open).scope())
                            .addPlan(
                                    plan.waves().stream()
                                            .map(UpgradePlan.Wave::elements)
                                            .toList(),
                                    from,
                                    from.plus(length),
                                    reason,
                                    signature));
        }
    }
}
