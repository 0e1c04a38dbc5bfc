package io.fabrictwin.app.cli;

import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.output.Progress;
import io.fabrictwin.app.output.RunReport;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.twin.RunTotals;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs the twin in this process. It opens no store and no alert route, so it can touch neither. */
@Command(name = "replay", description = "Run the twin over recordings, with no servers.")
final class ReplayCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Recordings in any readable format, merged by time.")
    List<Path> files;

    @Mixin
    ProfileOption profile;

    @Mixin
    ConfigOption configOption;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() throws IOException {
        Config config = configOption.load();
        Scope scope = new Scope(config.fabric(), "replay");
        RunTotals totals = new RunTotals();
        List<String> warnings;
        try (TelemetrySource source = Recordings.open(files, profile.nameOrFile);
                Progress progress = new Progress(output.err(), "Replaying")) {

            Twin twin = new Twin(scope, config.settings().over(source.settings()), totals);
            twin.setHosts(source.hostByPort());
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                twin.accept(record);
                progress.update(source.progress());
            }
            warnings = Stream.concat(source.warnings().stream(), totals.warnings().stream())
                    .toList();
        }
        warnings.forEach(warning -> output.err().println("warning: " + Text.printable(warning)));
        RunReport report = RunReport.of(scope, totals.devices(), totals.values(), totals.incidents(), totals.latency())
                .withWarnings(warnings);
        output.print(report, report::print);
        return 0;
    }
}
