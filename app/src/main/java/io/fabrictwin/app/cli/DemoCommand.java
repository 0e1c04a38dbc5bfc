package io.fabrictwin.app.cli;

import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.demo.Demo;
import io.fabrictwin.app.demo.DemoView;
import io.fabrictwin.app.output.RunReport;
import io.fabrictwin.app.output.Terminal;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.operations.output.Json;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Run the whole pipeline on an emulated fabric, with scripted faults.")
final class DemoCommand implements Callable<Integer> {
    @Option(names = "--preset", paramLabel = "NAME", description = "small, ddc-1280 (the default) or ddc-4608.")
    String preset = "ddc-1280";

    @Option(
            names = "--dialect",
            paramLabel = "NAME",
            description =
                    "What the boxes speak: eos (the default), sonic, fboss, or native, which gives more than any real box.")
    Dialect dialect = Dialect.EOS;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Stop after this long, such as 60s. Default: at Ctrl-C.")
    @Nullable
    Duration duration;

    @Mixin
    StoreOptions options;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() {
        Config config = options.config();
        DataDirectory directory = options.directory();
        Preset fabric = Preset.named(preset);
        output.err()
                .println("Starting " + fabric.label() + " in the " + Json.label(dialect)
                        + " dialect, Kafka and ClickHouse, with data in " + directory.path());
        try (StopSignal stop = StopSignal.listen();
                Demo demo = Demo.start(fabric, dialect, config, directory)) {
            try (DemoView view = view()) {
                demo.play(duration, stop::await, view);
            }
            output.err().println("Storing the last windows");
            RunReport report = demo.finish();
            output.print(report, out -> {
                out.println();
                report.print(out);
            });
        }
        return 0;
    }

    /** With --json, standard output holds the report alone. */
    private DemoView view() {
        boolean onTerminal = output.json ? Terminal.isStandardError() : Terminal.isStandardOutput();
        return DemoView.on(
                output.json ? output.err() : output.out(), onTerminal && !"dumb".equals(System.getenv("TERM")));
    }
}
