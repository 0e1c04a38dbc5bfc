package io.fabrictwin.app.simulation;

import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.formats.recording.RecordingInfo;
import io.fabrictwin.formats.recording.RecordingWriter;
import io.fabrictwin.formats.table.SampleTableWriter;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.function.DoubleConsumer;
import java.util.zip.GZIPOutputStream;

/**
 * Runs a simulation into a recording, with its truth beside it as JSON Lines: a header, a line for each sample period,
 * and last the outcome. Neither file appears until both are whole.
 */
public final class SimulationFiles {
    private static final int TRUTH_VERSION = 1;

    private final Path recording;
    private final Path truth;
    private final String name;

    private record Header(int version, Instant start) {}

    private record WindowLine(TruthWindow window) {}

    private record OutcomeLine(Outcome outcome) {}

    /** Takes the telemetry of a run, in one of the formats. */
    private interface Sink {
        void write(Telemetry telemetry) throws IOException;
    }

    /** The file's name chooses the format: {@code .ftr}, {@code .csv} or {@code .csv.gz}. */
    public SimulationFiles(Path recording) {
        this.recording = recording;
        name = String.valueOf(recording.getFileName());
        String stem = name.replaceFirst("\\.(ftr|csv|csv\\.gz)$", "");
        if (stem.equals(name)) {
            throw new BadInputException(recording + ": the name must end in .ftr, .csv or .csv.gz");
        }
        truth = recording.resolveSibling(stem + ".truth.jsonl");
    }

    public Path truth() {
        return truth;
    }

    public Outcome write(Simulation simulation, DoubleConsumer progress) {
        try {
            try {
                Outcome outcome = writePartial(simulation, progress);
                Files.move(partial(recording), recording, StandardCopyOption.ATOMIC_MOVE);
                Files.move(partial(truth), truth, StandardCopyOption.ATOMIC_MOVE);
                return outcome;
            } finally {
                Files.deleteIfExists(partial(recording));
                Files.deleteIfExists(partial(truth));
            }
        } catch (IOException | UncheckedIOException e) {
            boolean hasFolder = Files.isDirectory(recording.toAbsolutePath().resolveSibling(""));
            throw new BadInputException(
                    recording + ": cannot be written (" + (hasFolder ? e.getMessage() : "no such folder") + ")", e);
        }
    }

    private Outcome writePartial(Simulation simulation, DoubleConsumer progress) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial(recording)))) {
            if (name.endsWith(".ftr")) {
                RecordingInfo info = new RecordingInfo(
                        new Scope(Scope.DEFAULT_FABRIC, "simulation"), "the cell engine", simulation.settings());
                try (RecordingWriter writer = RecordingWriter.start(out, info)) {
                    Outcome outcome = run(simulation, writer::write, progress);
                    writer.finish();
                    return outcome;
                }
            }
            try (Writer text = new OutputStreamWriter(
                    name.endsWith(".gz") ? new GZIPOutputStream(out) : out, StandardCharsets.UTF_8)) {
                SampleTableWriter table = new SampleTableWriter(text);
                Sink frames = telemetry -> {
                    if (telemetry instanceof Frame frame) {
                        table.write(frame);
                    }
                };
                Outcome outcome = run(simulation, frames, progress);
                table.flush();
                return outcome;
            }
        }
    }

    private Outcome run(Simulation simulation, Sink sink, DoubleConsumer progress) throws IOException {
        try (Writer lines = Files.newBufferedWriter(partial(truth))) {
            writeLine(lines, new Header(TRUTH_VERSION, Instant.ofEpochSecond(0, Simulation.EPOCH_NS)));
            Outcome outcome = simulation.record(
                    telemetry -> {
                        try {
                            sink.write(telemetry);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    },
                    window -> writeLine(lines, new WindowLine(window)),
                    progress);
            writeLine(lines, new OutcomeLine(outcome));
            return outcome;
        }
    }

    private static void writeLine(Writer lines, Object line) {
        try {
            lines.write(Json.writeCompact(line) + '\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path partial(Path file) {
        return file.resolveSibling(file.getFileName() + ".partial");
    }
}
