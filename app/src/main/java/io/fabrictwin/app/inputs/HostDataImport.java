package io.fabrictwin.app.inputs;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.collectors.files.HostFiles;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.ImpliedTime;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Hosts' files that were added to a stored run. */
public record HostDataImport(String fabric, String run, int hosts, long values, List<String> warnings) {
    /** Storing a file again changes nothing. */
    public static HostDataImport store(Store store, Scope scope, List<Path> files) throws IOException {
        BatchWriter writer = store.writer();
        Set<String> hosts = new HashSet<>();
        List<String> warnings = new ArrayList<>();
        long values = 0;
        for (Path file : files) {
            try (InputFile input = InputFile.open(file)) {
                StampedFrames frames = HostFiles.open(input);
                if (frames == null) {
                    throw new BadInputException(
                            file
                                    + ": is neither Prometheus' text or query answer, nor a log of NCCL Inspector or nccl-tests");
                }
                for (Frame frame; (frame = frames.next()) != null; ) {
                    writer.add(scope, frame.arrivedAt(ImpliedTime.COLLECTOR, frame.arrivalNs()));
                    hosts.add(frame.device());
                    values += frame.valueCount();
                }
                warnings.addAll(frames.warnings());
                if (writer.isFull()) {
                    writer.flush();
                }
            }
        }
        writer.flush();
        return new HostDataImport(scope.fabric(), scope.run(), hosts.size(), values, warnings);
    }

    public void print(PrintWriter out) {
        out.println("Added " + Format.count(values, "reading") + " of " + Format.count(hosts, "host") + " to the run "
                + run + " of fabric " + fabric);
        warnings.forEach(warning -> out.println("Note: " + Text.printable(warning)));
    }
}
