package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.actions.MaintenanceTable;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.app.output.WindowTable;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.operations.maintenance.MaintenanceSchedule;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "maintenance",
        description = "Add, list and end maintenance windows, and ask the gate between an upgrade's waves.",
        subcommands = {
            MaintenanceCommand.Add.class,
            MaintenanceCommand.Listing.class,
            MaintenanceCommand.End.class,
            GateCommand.class
        })
final class MaintenanceCommand {
    private record Answer(String fabric, String run, List<ListedWindow> windows) {}

    private static void print(OutputOptions output, Scope scope, List<ListedWindow> windows, String verdict) {
        output.print(new Answer(scope.fabric(), scope.run(), windows), out -> {
            out.println(Text.printable(verdict));
            out.println(Text.printable("Fabric " + scope.fabric() + ", run " + scope.run()));
            if (!windows.isEmpty()) {
                out.println();
                WindowTable.print(windows, out);
            }
        });
    }

    @Command(name = "add", description = "Expect some parts to fail for a while, and send no alert for them.")
    static final class Add implements Runnable {
        @Parameters(
                paramLabel = "PART",
                arity = "1..*",
                description = "A device, a host, or a cable by either end, as 'device|link'.")
        List<String> parts = new ArrayList<>();

        @Option(
                names = "--from",
                paramLabel = "TIME",
                converter = RangeOptions.TimeConverter.class,
                description = "Such as 2026-01-05T02:00:00Z. A time with no zone is UTC. Default: now.")
        @Nullable
        Instant from;

        @Option(names = "--for", paramLabel = "DURATION", description = "How long it lasts, such as 2h.")
        @Nullable
        Duration length;

        @Option(
                names = "--until",
                paramLabel = "TIME",
                converter = RangeOptions.TimeConverter.class,
                description = "In place of --for.")
        @Nullable
        Instant until;

        @Option(names = "--reason", paramLabel = "TEXT", description = "What the work is.")
        String reason = "";

        @Mixin
        AuthorOption author;

        @Mixin
        RunOptions run;

        @Mixin
        OutputOptions output;

        @Override
        public void run() {
            Signature signature = author.now();
            Instant start = Objects.requireNonNullElse(from, signature.at());
            Instant end = MaintenanceSchedule.until(start, until, length);
            try (OpenStore open = run.store.write()) {
                Scope scope = run.select(open).scope();
                ListedWindow added =
                        new MaintenanceSchedule(open.store(), scope).add(parts, start, end, reason, signature);
                print(output, scope, List.of(added), "Added " + added.window().id());
            }
        }
    }

    @Command(name = "list", description = "List the windows that are active or planned.")
    static final class Listing implements Runnable {
        @Option(names = "--all", description = "Also those that are over.")
        boolean all;

        @Mixin
        RunOptions run;

        @Mixin
        OutputOptions output;

        @Override
        public void run() {
            try (OpenStore open = run.store.read()) {
                Scope scope = run.select(open).scope();
                MaintenanceTable table = open.store().run(scope).maintenance();
                Instant now = Instant.now();
                List<ListedWindow> windows =
                        all ? ListedWindow.at(table.during(TimeRange.ALL), now) : ListedWindow.pending(table, now);
                long active = windows.stream()
                        .filter(window -> window.state() == ListedWindow.State.ACTIVE)
                        .count();
                print(
                        output,
                        scope,
                        windows,
                        windows.isEmpty()
                                ? "No window is " + (all ? "stored" : "active or planned")
                                : Format.count(windows.size(), "window") + ", " + active + " active");
            }
        }
    }

    @Command(name = "end", description = "End a window now. What is still broken then alerts.")
    static final class End implements Runnable {
        @Parameters(paramLabel = "ID", description = "A window, or a plan to end all that is left of it.")
        String id;

        @Mixin
        AuthorOption author;

        @Mixin
        RunOptions run;

        @Mixin
        OutputOptions output;

        @Override
        public void run() {
            try (OpenStore open = run.store.write()) {
                Scope scope = run.select(open).scope();
                print(
                        output,
                        scope,
                        new MaintenanceSchedule(open.store(), scope).end(id, author.now()),
                        id + " has ended");
            }
        }
    }
}
