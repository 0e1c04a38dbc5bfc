package io.fabrictwin.app.cli;

import io.fabrictwin.app.output.WindowTable;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.operations.status.FabricStatus;
import io.fabrictwin.operations.status.OpenIncident;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Show the fabric's health, the data's age, and how collection from each target is going.")
final class StatusCommand implements Callable<Integer> {
    private static final String UNKNOWN = "unknown";

    @Mixin
    RunOptions run;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            converter = RangeOptions.TimeConverter.class,
            description = "As it was at this time, such as 2026-01-05T02:14:00Z. Default: now.")
    @Nullable
    Instant at;

    @Option(names = "--check", description = "Exit with 1 unless the data is fresh and the fabric healthy.")
    boolean check;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() {
        try (OpenStore open = run.store.read()) {
            FabricStatus status = FabricStatus.of(run.select(open), RangeOptions.momentNs(at));
            output.print(status, out -> print(status, out));
            return check && status.health() != FabricWindow.Health.HEALTHY ? Cli.FAILURE : 0;
        }
    }

    private static void print(FabricStatus status, PrintWriter out) {
        boolean stale = status.freshness().stale();
        out.println(Text.printable(status.health() + (status.reason().isEmpty() ? "" : ": " + status.reason())));
        out.println(Text.printable("Fabric " + status.fabric() + ", run " + status.run()
                + (stale ? "" : "; " + status.freshness().describe())));
        if (!status.advice().isEmpty()) {
            out.println("What to do: " + status.advice());
        }
        status.warnings().forEach(warning -> out.println(Text.printable("Warning: " + warning)));
        FabricWindow window = status.lastWindow();
        if (window != null) {
            out.println();
            Table figures = new Table(stale ? "When the data ended" : "In the last window", "")
                    .row("  devices reporting", window.getDevicesReporting() + " of " + window.getDevicesKnown())
                    .row("  links up", window.getLinksUp() + " of " + window.getLinksTotal())
                    .row(
                            "  least headroom",
                            (window.getWorstLeaf() + " " + Format.estimate(window.getWorstHeadroom(), Format::percent))
                                    .strip())
                    .row(
                            "  p99 latency",
                            status.latency() == null
                                    ? UNKNOWN
                                    : status.latency().describe())
                    .row("  open incidents", status.openIncidents().size());
            figures.print(out);
        }
        if (!status.openIncidents().isEmpty()) {
            out.println();
            IncidentsCommand.table(
                            status.openIncidents().stream()
                                    .map(OpenIncident::incident)
                                    .toList(),
                            status.openIncidents().stream()
                                    .collect(Collectors.toMap(
                                            each -> each.incident().getId(),
                                            each -> each.inMaintenance()
                                                    ? "in maintenance"
                                                    : each.handling().describe())))
                    .print(out);
        }
        if (!status.maintenance().isEmpty()) {
            out.println();
            WindowTable.print(status.maintenance(), out);
        }
        if (!status.targets().isEmpty()) {
            out.println();
            targets(status.targets()).print(out);
        }
    }

    /** Those in trouble come first. */
    private static Table targets(List<FabricStatus.Target> targets) {
        Table table = new Table(
                "TARGET",
                "PROTOCOL",
                "CONNECTED",
                "SYNCED",
                "DATA AGE",
                "CLOCK SKEW",
                "UNMAPPED",
                "DROPPED",
                "LAST ERROR");
        targets.stream()
                .sorted(Comparator.comparing(target -> Boolean.TRUE.equals(target.synced())))
                .forEach(target -> table.row(
                        target.device(),
                        target.protocol(),
                        answer(target.connected()),
                        answer(target.synced()),
                        target.dataAgeS() == null ? "no data" : seconds(Math.max(0, target.dataAgeS())),
                        target.clockSkewS() == null ? UNKNOWN : seconds(target.clockSkewS()),
                        target.unmappedShare() == null ? UNKNOWN : Format.percent(target.unmappedShare()),
                        target.droppedFrames(),
                        target.lastError()));
        return table;
    }

    private static String answer(@Nullable Boolean yes) {
        return yes == null ? UNKNOWN : yes ? "yes" : "no";
    }

    private static String seconds(double seconds) {
        return (seconds < 0 ? "-" : "") + Format.duration(Math.abs(seconds) * 1e9);
    }
}
