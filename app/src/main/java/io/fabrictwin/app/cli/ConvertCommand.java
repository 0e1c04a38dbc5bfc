package io.fabrictwin.app.cli;

import io.fabrictwin.app.output.Progress;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.formats.table.SampleTableWriter;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints recordings as one sample table. */
@Command(name = "convert", description = "Print any readable recording as a sample table.")
final class ConvertCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Recordings, sample tables, or the output of gnmic or Telegraf. They are merged by time.")
    List<Path> files = List.of();

    @Mixin
    ProfileOption profile;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        List<String> warnings;
        try (TelemetrySource source = Recordings.open(files, profile.nameOrFile);
                Progress progress = new Progress(err, "Converting")) {
            Telemetry record = source.next();
            SampleTableWriter table = new SampleTableWriter(out);
            try {
                for (; record != null; record = source.next()) {
                    if (record instanceof Frame frame) {
                        table.write(frame);
                        progress.update(source.progress());
                    } else if (record instanceof Tick && out.checkError()) {
                        break;
                    }
                }
            } finally {
                table.flush();
            }
            warnings = source.warnings();
        }
        if (out.checkError()) {
            err.println("fabric-twin: the output was closed, or its disk is full; the table is not whole");
            return Cli.FAILURE;
        }
        warnings.forEach(warning -> err.println("warning: " + Text.printable(warning)));
        return 0;
    }
}
