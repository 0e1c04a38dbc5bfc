package io.fabrictwin.benchmarks;

import io.fabrictwin.benchmarks.cells.CellsCommand;
import io.fabrictwin.benchmarks.cells.DesignsCommand;
import io.fabrictwin.benchmarks.crashes.CrashesCommand;
import io.fabrictwin.benchmarks.faults.FaultScorecard;
import io.fabrictwin.benchmarks.faults.NightScorecard;
import io.fabrictwin.benchmarks.fuzz.FuzzCommand;
import io.fabrictwin.benchmarks.jobs.JobScorecard;
import io.fabrictwin.benchmarks.jobs.ScrapeBenchmark;
import io.fabrictwin.benchmarks.pipeline.DiskCommand;
import io.fabrictwin.benchmarks.pipeline.FailuresCommand;
import io.fabrictwin.benchmarks.pipeline.GnmiCommand;
import io.fabrictwin.benchmarks.pipeline.KeepUpCommand;
import io.fabrictwin.benchmarks.pipeline.PagesCommand;
import io.fabrictwin.benchmarks.pipeline.PanelsCommand;
import io.fabrictwin.benchmarks.pipeline.ReplayBenchmark;
import io.fabrictwin.benchmarks.pipeline.SoakCommand;
import io.fabrictwin.benchmarks.pipeline.ThroughputCommand;
import io.fabrictwin.benchmarks.scorecard.ScorecardCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Runs {@code fabric-twin benchmark}: each subcommand measures one thing and prints its figures. */
@Command(
        name = "fabric-twin benchmark",
        description = "Measures speed and accuracy.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            // Accuracy
            FaultScorecard.class,
            NightScorecard.class,
            JobScorecard.class,
            ScorecardCommand.class,

            // The emulator
            CellsCommand.class,
            DesignsCommand.class,

            // The store
            DiskCommand.class,
            PanelsCommand.class,
            PagesCommand.class,

            // The pipeline
            ReplayBenchmark.class,
            FailuresCommand.class,
            ThroughputCommand.class,
            KeepUpCommand.class,
            CrashesCommand.class,
            SoakCommand.class,
            GnmiCommand.class,
            ScrapeBenchmark.class,

            // The parsers
            FuzzCommand.class,
        })
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }
}
