package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.app.output.Progress;
import io.fabrictwin.app.record.Recorder;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.formats.recording.RecordingInfo;
import io.fabrictwin.formats.recording.RecordingWriter;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "record", description = "Save a time range of the store, an incident, or the live stream to a file.")
final class RecordCommand implements Callable<Integer> {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The file to write, which must not exist. Default: recording.ftr.")
    Path file = Path.of("recording.ftr");

    @Option(names = "--incident", paramLabel = "ID", description = "This incident, with its surroundings.")
    @Nullable
    String incidentId;

    @Option(
            names = "--around",
            paramLabel = "DURATION",
            description = "How much before and after the incident. Default: 5m.")
    Duration around = Duration.ofMinutes(5);

    @Option(names = "--live", description = "What a running pipeline collects from now on, until Ctrl-C.")
    boolean live;

    @Option(names = "--duration", paramLabel = "DURATION", description = "Record live, for this long.")
    @Nullable
    Duration duration;

    @Mixin
    RangeOptions range;

    @Mixin
    RunOptions run;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() throws IOException {
        boolean follows = live || duration != null;
        if (Stream.of(follows, incidentId != null, range.isGiven())
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new BadInputException("give one of a time range, --incident and --live");
        }
        try (OpenStore open = run.store.read()) {
            StoredRun stored = run.select(open);
            TimeRange saved = follows
                    ? lastWindow(stored)
                    : incidentId != null ? surroundings(stored, incidentId) : range.of(stored);
            Recorder.Summary summary = save(
                    stored,
                    saved,
                    follows,
                    stored.scope().isLive()
                            ? HostPorts.read(open.store().hosts(stored.scope())).hostByPort()
                            : Map.of());
            output.print(summary, out -> print(summary, out));
        }
        return 0;
    }

    private Recorder.Summary save(StoredRun stored, TimeRange saved, boolean follows, Map<String, String> hostByPort)
            throws IOException {
        try (TelemetrySource source = stored.telemetry(saved)) {
            RecordingInfo info = new RecordingInfo(
                    stored.scope(),
                    follows
                            ? "the live stream"
                            : incidentId != null ? "incident " + incidentId : "a range of the store",
                    Objects.requireNonNullElse(
                            source.settings(), run.store.config().settings()),
                    hostByPort);
            try (OutputStream out = create();
                    RecordingWriter writer = RecordingWriter.start(out, info);
                    Progress progress = new Progress(output.err(), "Recording")) {
                Recorder recorder = new Recorder(writer);
                if (follows) {
                    follow(recorder, stored, saved);
                } else {
                    recorder.copy(source, progress::update);
                }
                writer.finish();
                return recorder.summary(file.toString(), Files.size(file));
            } catch (IOException e) {
                throw new UnavailableException(
                        file + ": cannot be written (" + e.getMessage() + "); its whole blocks are readable", e);
            }
        }
    }

    private void follow(Recorder recorder, StoredRun stored, TimeRange first) throws IOException {
        output.err().println("Recording to " + file + (duration == null ? ", until Ctrl-C" : ""));
        try (StopSignal stop = StopSignal.listen()) {
            recorder.follow(
                    stored,
                    first.fromNs(),
                    duration == null ? TimeRange.ALL.toNs() : first.fromNs() + duration.toNanos(),
                    stop::await);
        }
    }

    private OutputStream create() {
        try {
            return Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new BadInputException(file + ": exists already; remove it, or name another with --output", e);
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be created; check that its folder exists and is writable", e);
        }
    }

    private static TimeRange lastWindow(StoredRun stored) {
        Windowed<FabricWindow> last = stored.latestFabric(TimeRange.ALL);
        Freshness freshness = Freshness.of(last, RangeOptions.momentNs(null));
        if (last == null || freshness.stale()) {
            throw new UnavailableException("no pipeline is storing run "
                    + Text.quote(stored.scope().run()) + ": " + freshness.describe() + "; save the past with --last");
        }
        return new TimeRange(last.endNs() - last.windowNs(), last.endNs());
    }

    private TimeRange surroundings(StoredRun stored, String id) {
        List<Incident> all = stored.incidents(TimeRange.ALL);
        Incident incident = all.stream()
                .filter(candidate -> candidate.getId().equals(id))
                .findAny()
                .orElseThrow(() -> new BadInputException("no incident " + Text.quote(id) + " in run "
                        + Text.quote(stored.scope().run())
                        + Nearest.hint(id, all.stream().map(Incident::getId).toList(), 3)));
        long aroundNs = Math.min(around.toNanos(), TimeRange.ALL.toNs());
        return new TimeRange(
                incident.getStartNs() - aroundNs,
                (incident.hasEndNs() ? incident.getEndNs() : incident.getDetectedNs()) + aroundNs);
    }

    private static void print(Recorder.Summary summary, PrintWriter out) {
        out.println(
                "Saved " + Format.count(summary.values(), "value") + " of " + Format.count(summary.devices(), "device")
                        + " to " + summary.file() + " (" + Format.bytes((double) summary.bytes()) + ")");
        out.println("From " + Format.time(summary.from()) + " to " + Format.time(summary.to()));
        summary.warnings().forEach(warning -> out.println("Warning: " + warning));
    }
}
