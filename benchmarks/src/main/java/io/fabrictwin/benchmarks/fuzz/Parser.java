package io.fabrictwin.benchmarks.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.app.config.Config;
import io.fabrictwin.collectors.fboss.FbossFile;
import io.fabrictwin.collectors.files.HostFiles;
import io.fabrictwin.collectors.gnmi.decode.PathMapper;
import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.importers.ForeignFile;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.recording.RecordingReader;
import io.fabrictwin.formats.table.SampleTable;
import io.fabrictwin.formats.table.SampleTableWriter;
import io.fabrictwin.formats.timeline.ImpliedTime;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The parsers that are fuzzed. Each must read any bytes, or refuse them with a {@link BadInputException}. */
enum Parser {
    TABLE {
        @Override
        void read(byte[] bytes) throws IOException {
            drain(new ImpliedTime(SampleTable.frames(InputFile.of("input", bytes))), true);
        }
    },
    /** The same reader as for JSON, from other seeds. */
    LINES {
        @Override
        void read(byte[] bytes) throws IOException {
            JSON.read(bytes);
        }
    },
    JSON {
        @Override
        void read(byte[] bytes) throws IOException {
            ForeignFile file = ForeignFile.open(InputFile.of("input", bytes), null);
            if (file != null) {
                drain(new ImpliedTime(file), true);
            }
        }
    },
    /** A host's file: Prometheus' text or query answer, or a log of NCCL Inspector or nccl-tests. */
    HOST {
        @Override
        void read(byte[] bytes) throws IOException {
            StampedFrames file = HostFiles.open(InputFile.of("input", bytes));
            if (file != null) {
                drain(new ImpliedTime(file), true);
            }
        }
    },
    FBOSS {
        @Override
        void read(byte[] bytes) throws IOException {
            FbossFile file = FbossFile.open(InputFile.of("input", bytes));
            if (file != null) {
                drain(new ImpliedTime(file), true);
            }
        }
    },

    /** A SubscribeResponse, through every built-in profile, twice so that it meets its own state. */
    GNMI {
        @Override
        void read(byte[] bytes) {
            for (GnmiProfile profile : GnmiProfile.REGISTRY.all()) {
                PathMapper mapper = new PathMapper(
                        "box", profile, MappingOptions.DEFAULT, new Directory(), new Tally(), Parser::use);
                mapper.response(bytes, bytes.length, Seeds.NOW_NS);
                mapper.stopAwaitingNames();
                mapper.response(bytes, bytes.length, Seeds.NOW_NS + 1);
                mapper.flush();
            }
        }
    },
    PATH {
        @Override
        void read(byte[] bytes) {
            Path path = GnmiPaths.parse(new String(bytes, UTF_8));
            if (!GnmiPaths.parse(GnmiPaths.format(path)).equals(path)) {
                throw new AssertionError("a path does not come back from its text: " + GnmiPaths.format(path));
            }
        }
    },
    /** A record of the telemetry topic. */
    RECORD {
        @Override
        void read(byte[] bytes) {
            TelemetryCodec.Scoped record = TelemetryCodec.decode(bytes);
            use(record.telemetry());
            if (!TelemetryCodec.decode(TelemetryCodec.encode(record.scope(), record.telemetry()))
                    .equals(record)) {
                throw new AssertionError("a record does not come back from its bytes");
            }
        }
    },
    /** The bytes as a file, and as the content of a block whose checksums are right. */
    RECORDING {
        @Override
        void read(byte[] bytes) throws IOException {
            for (byte[] file : Blocks.filesAround(bytes)) {
                try {
                    drain(RecordingReader.open("input", new ByteArrayInputStream(file), file.length), false);
                } catch (BadInputException refused) {
                    // The next way of reading them may get further.
                }
            }
        }
    },
    /** The text as a config, a profile and a scenario. */
    YAML {
        @Override
        void read(byte[] bytes) throws IOException {
            var file = Files.write(FuzzTarget.scratchFile(), bytes);
            List<Runnable> readers =
                    List.of(() -> GnmiProfile.REGISTRY.find(file.toString()), () -> ScenarioFile.read(file), () -> {
                        // A config can name other files, and the fuzzer must not open any outside its own folder.
                        if (!ESCAPE.matcher(new String(bytes, UTF_8)).find()) {
                            Config.load(file, Map.of("WORD", "word"));
                        }
                    });
            for (Runnable reader : readers) {
                try {
                    reader.run();
                } catch (BadInputException refused) {
                    // It may be one of the others.
                }
            }
        }
    };

    private static final Pattern ESCAPE = Pattern.compile("\\\\|(?<!http:|http:/)/");

    abstract void read(byte[] bytes) throws IOException;

    private static void drain(TelemetrySource source, boolean inOrder) throws IOException {
        try (source) {
            long arrivalNs = 0;
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                if (inOrder && record.arrivalNs() < arrivalNs) {
                    throw new AssertionError("arrival went back");
                }
                arrivalNs = record.arrivalNs();
                use(record);
            }
            var unused = source.warnings();
        }
    }

    /** Touches every value, as a broken frame might show only then. */
    private static void use(Telemetry record) {
        if (record instanceof Frame frame) {
            new SampleTableWriter(Writer.nullWriter()).write(frame);
        }
    }
}
