package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.formats.csv.CablingPlan;
import io.fabrictwin.operations.cabling.CablingReport;
import io.fabrictwin.operations.cabling.WiringSnapshot;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cabling", description = "Check the cabling against a plan, or draft a plan from a healthy fabric.")
final class CablingCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            arity = "0..*",
            description = "Use the end of these recordings instead of the store.")
    List<Path> files = List.of();

    @Option(names = "--draft", description = "Print the live cables as a plan, in CSV.")
    boolean draft;

    @Option(
            names = "--plan",
            paramLabel = "FILE",
            description =
                    "The plan to check: a draft, NetBox's export or a map of hosts. Default: the config's cabling-plan.")
    @Nullable
    Path planFile;

    @Option(names = "--check", description = "Exit with 1 unless every planned cable is seen to be correct.")
    boolean check;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            converter = RangeOptions.TimeConverter.class,
            description = "The store's cabling at this time. Default: now.")
    @Nullable
    Instant at;

    @Mixin
    RunOptions run;

    @Mixin
    OutputOptions output;

    /** It is held against LLDP where there is any, on the ports that the plan leaves out. */
    private List<PlannedCable> storedHostMap = List.of();

    private record Draft(List<Cable> cables, List<String> warnings) {}

    @Override
    public Integer call() throws IOException {
        if (draft && (planFile != null || check)) {
            throw new BadInputException("--draft makes a plan, and goes with neither --plan nor --check");
        }
        if (at != null && !files.isEmpty()) {
            throw new BadInputException("--at is for the store; of a recording, the end is used");
        }
        if (draft) {
            printDraft(snapshot());
            return 0;
        }
        List<PlannedCable> plan = planFile != null
                ? CablingPlan.read(planFile, this::warn)
                : run.store.config().settings().plan();
        if (plan.isEmpty()) {
            throw new BadInputException(
                    "there is no plan to check: give --plan, or draft one with 'fabric-twin cabling --draft > plan.csv'");
        }
        WiringSnapshot snapshot = snapshot();
        CablingReport report = snapshot.check(
                Stream.concat(plan.stream(), storedHostMap.stream()).toList());
        output.print(report, report::print);
        return check && report.verdict() != CablingReport.Verdict.CORRECT ? Cli.FAILURE : 0;
    }

    private void printDraft(WiringSnapshot snapshot) throws IOException {
        if (output.json) {
            output.print(new Draft(snapshot.draft(), snapshot.doubts()), out -> {});
        } else {
            CablingPlan.write(snapshot.draft(), output.out());
            snapshot.doubts().forEach(this::warn);
        }
    }

    private WiringSnapshot snapshot() throws IOException {
        if (files.isEmpty()) {
            try (OpenStore open = run.store.read()) {
                StoredRun stored = run.select(open);
                if (!draft && planFile == null && run.plan(stored).isEmpty()) {
                    throw new BadInputException("the config's plan is not that of fabric "
                            + Text.quote(stored.scope().fabric()) + ": give --plan");
                }
                storedHostMap = open.store().hosts(stored.scope()).map().stream()
                        .map(row -> CablingPlan.toHost(
                                Objects.requireNonNull(Endpoint.parse(row.port())),
                                row.host(),
                                row.nic(),
                                PlannedCable.Listing.OPTIONAL))
                        .toList();
                return WiringSnapshot.ofStore(
                        stored,
                        RangeOptions.momentNs(at),
                        at != null || stored.scope().isLive() || (check && run.run == null));
            }
        }
        try (TelemetrySource source = Recordings.open(files)) {
            WiringSnapshot snapshot =
                    WiringSnapshot.ofRecording(source, run.store.config().settings());
            source.warnings().forEach(this::warn);
            return snapshot;
        }
    }

    private void warn(String warning) {
        output.err().println("warning: " + Text.printable(warning));
    }
}
