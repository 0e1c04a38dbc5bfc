package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.output.Progress;
import io.fabrictwin.app.output.RunReport;
import io.fabrictwin.app.pipeline.Import;
import io.fabrictwin.app.pipeline.ImportFiles;
import io.fabrictwin.app.pipeline.Pipeline;
import io.fabrictwin.app.pipeline.PipelineRole;
import io.fabrictwin.app.pipeline.StoredReport;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "ingest",
        description = "Send recordings through Kafka and the twin into ClickHouse, and wait until they are stored.")
final class IngestCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Recordings in any readable format, merged by time.")
    List<Path> paths;

    @Mixin
    ProfileOption profile;

    @Mixin
    StoreOptions options;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() throws IOException {
        Config config = options.config();
        ImportFiles files;
        try (Progress progress = new Progress(output.err(), "Checking")) {
            files = ImportFiles.check(
                    paths, profile.nameOrFile, options.hasConfigFile() ? config.settings() : null, progress::update);
        }
        files.warnings().forEach(warning -> output.err().println("warning: " + Text.printable(warning)));
        try (StopSignal stop = StopSignal.listen();
                Pipeline pipeline = Pipeline.open(config, options.directory(), Set.of(PipelineRole.ANALYTICS))) {
            StoredRun run = pipeline.store().run(new Scope(config.fabric(), files.run()));
            boolean known = run.isComplete();
            if (!known) {
                store(files, run, pipeline, stop);
            }
            output.err().println((known ? "Already stored" : "Stored") + " as run " + files.run() + ".");
            RunReport stored = StoredReport.of(run);
            stored.warnings().forEach(warning -> output.err().println("warning: " + warning));
            RunReport report = stored.withWarnings(files.warnings());
            output.print(report, report::print);
        }
        return 0;
    }

    private void store(ImportFiles files, StoredRun run, Pipeline pipeline, StopSignal stop) throws IOException {
        try (Progress progress = new Progress(output.err(), "Storing")) {
            new Import(pipeline, done -> {
                        if (stop.isRaised()) {
                            throw new UnavailableException(
                                    "stopped before all was stored; the same command completes the run");
                        }
                        progress.update(done);
                    })
                    .store(files, run);
        }
    }
}
