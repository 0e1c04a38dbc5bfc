package io.fabrictwin.benchmarks;

import io.fabrictwin.benchmarks.cells.CellsCommand;
import io.fabrictwin.benchmarks.faults.FaultScorecard;
import io.fabrictwin.benchmarks.fuzz.FuzzCommand;
import io.fabrictwin.benchmarks.pipeline.CrashesCommand;
import io.fabrictwin.benchmarks.pipeline.DiskCommand;
import io.fabrictwin.benchmarks.pipeline.GnmiCommand;
import io.fabrictwin.benchmarks.pipeline.KeepUpCommand;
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
            ScorecardCommand.class,

            // The emulator
            CellsCommand.class,

            // The store
            DiskCommand.class,
            PanelsCommand.class,

            // The pipeline
            ReplayBenchmark.class,
            ThroughputCommand.class,
            KeepUpCommand.class,
            CrashesCommand.class,
            SoakCommand.class,
            GnmiCommand.class,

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
