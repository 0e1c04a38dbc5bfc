package io.fabrictwin.app.emulate;

import io.fabrictwin.app.output.Progress;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.formats.recording.RecordingInfo;
import io.fabrictwin.formats.recording.RecordingWriter;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** A run of the live engine, saved as a recording. */
public record FrameFile(
        String file, int devices, long values, long bytes, Instant start, long durationNs, List<ScriptedFault> faults) {

    /** The recording ends about now, so that it shows in a dashboard's latest hours once it is ingested. */
    public static FrameFile write(Scenario scenario, Path file, PrintWriter err) throws IOException {
        VirtualRun run = new VirtualRun(scenario, Instant.now().minusNanos(scenario.durationNs()));
        var info = new RecordingInfo(new Scope(Scope.DEFAULT_FABRIC, "emulated"), "the live emulator", run.settings());
        long values = 0;
        try (RecordingWriter writer = RecordingWriter.start(NewFile.open(file), info);
                Progress progress = new Progress(err, "Emulating")) {
            for (Telemetry record = run.next(); record != null; record = run.next()) {
                writer.write(record);
                values += record instanceof Frame frame ? frame.valueCount() : 0;
                progress.update(run.progress());
            }
            writer.finish();
        }
        return new FrameFile(
                file.toString(),
                scenario.topology().devices(),
                values,
                Files.size(file),
                Instant.EPOCH.plusNanos(run.startNs()),
                scenario.durationNs(),
                ScriptedFault.of(run.faults(), scenario.durationNs()));
    }

    public void print(PrintWriter out) {
        out.println("Wrote " + Format.duration((double) durationNs) + " of " + Format.count(devices, "device") + " to "
                + file + ": " + Format.count(values, "value") + " in " + Format.bytes((double) bytes) + ", from "
                + Format.time(start) + ".");
        out.println("'fabric-twin replay' and 'fabric-twin ingest' read it.");
        ScriptedFault.print(faults, out);
    }
}
