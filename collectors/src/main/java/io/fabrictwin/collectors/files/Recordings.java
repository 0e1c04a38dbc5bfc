package io.fabrictwin.collectors.files;

import io.fabrictwin.collectors.fboss.FbossFile;
import io.fabrictwin.collectors.importers.ForeignFile;
import io.fabrictwin.formats.csv.CsvHeader;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.recording.RecordingFormat;
import io.fabrictwin.formats.recording.RecordingReader;
import io.fabrictwin.formats.table.SampleTable;
import io.fabrictwin.formats.timeline.ImpliedTime;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one way to open recordings. A file's format is told from its content, never from its name. */
public final class Recordings {
    private static final int MIN_HELD_VALUES = 20_000;
    private static final int MAGIC_BYTES = 64;

    private Recordings() {}

    /** Opens the files as one stream, merged by time. Anything wrong with one is a {@link BadInputException}. */
    public static TelemetrySource open(List<Path> files) throws IOException {
        return open(files, null);
    }

    /** As above, with the gNMI profile that maps the files of other tools: a name, a file, or null for all built in. */
    public static TelemetrySource open(List<Path> files, @Nullable String profile) throws IOException {
        int heldValues = Math.max(MIN_HELD_VALUES, ImpliedTime.MAX_HELD_VALUES / Math.max(1, files.size()));
        List<InputFile> inputs = new ArrayList<>();
        List<TelemetrySource> sources = new ArrayList<>();
        try {
            for (Path file : files.stream().distinct().toList()) {
                InputFile input = InputFile.open(file);
                inputs.add(input);
                sources.add(open(input, profile, heldValues));
            }
        } catch (IOException | RuntimeException e) {
            for (InputFile input : inputs) {
                input.close();
            }
            throw e;
        }
        return sources.size() == 1 ? sources.get(0) : new MergedFiles(sources);
    }

    private static TelemetrySource open(InputFile input, @Nullable String profile, int heldValues) throws IOException {
        if (input.head(1).length == 0) {
            throw new BadInputException(input.name() + ": is empty");
        }
        if (RecordingFormat.matches(input.head(MAGIC_BYTES))) {
            return RecordingReader.open(input.name(), input.bytes(), input.contentBytes());
        }
        StampedFrames frames =
                SampleTable.recognises(input) ? SampleTable.frames(input, heldValues) : HostFiles.open(input);
        frames = frames == null ? FbossFile.open(input) : frames;
        frames = frames == null ? ForeignFile.open(input, profile) : frames;
        if (frames == null) {
            throw CsvHeader.notFound(
                    input,
                    "is not a recording, the output of gnmic, Telegraf or fboss2, a host's metrics or NCCL log, or a sample table"
                            + " with the header time,device,kind,name,metric,value");
        }
        return new ImpliedTime(frames, heldValues);
    }
}
