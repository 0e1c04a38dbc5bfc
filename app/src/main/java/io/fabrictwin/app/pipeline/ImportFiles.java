package io.fabrictwin.app.pipeline;

import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Recordings that have been read to their end and found whole.
 *
 * @param run a name made from the readings and the settings, whatever the files are called and however they are packed
 */
public record ImportFiles(
        List<Path> files,
        @Nullable String profile,
        String run,
        FabricSettings settings,
        long values,
        List<String> warnings) {
    private static final Scope UNNAMED = new Scope("", "");
    private static final int NAME_BYTES = 8;

    /**
     * Reads everything, and throws {@link BadInputException} for the first fault.
     *
     * @param profile the gNMI profile for another tool's output; null for all that are built in
     * @param configured null to take the settings that a recording carries, or else the defaults
     */
    public static ImportFiles check(
            List<Path> files, @Nullable String profile, @Nullable FabricSettings configured, DoubleConsumer progress)
            throws IOException {
        for (Path file : files) {
            if (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)) {
                throw new BadInputException(file + ": ingest reads its input twice, so save it to a file first");
            }
        }
        return read(List.copyOf(files), profile, configured, record -> {}, progress);
    }

    /** Reads them again, and throws {@link BadInputException} at the end if they are no longer the same. */
    void readAgain(Consumer<Telemetry> records, DoubleConsumer progress) throws IOException {
        if (!read(files, profile, settings, records, progress).run().equals(run)) {
            throw new BadInputException(names() + ": changed while being read; ingest a copy");
        }
    }

    String names() {
        return files.stream().map(file -> String.valueOf(file.getFileName())).collect(Collectors.joining(", "));
    }

    private static ImportFiles read(
            List<Path> files,
            @Nullable String profile,
            @Nullable FabricSettings configured,
            Consumer<Telemetry> records,
            DoubleConsumer progress)
            throws IOException {
        MessageDigest digest = sha256();
        long values = 0;
        try (TelemetrySource source = Recordings.open(files, profile)) {

            FabricSettings settings =
                    (configured != null ? configured : FabricSettings.DEFAULT).over(source.settings());
            digest.update(Envelopes.encode(settings).toByteArray());
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                digest.update(TelemetryCodec.encode(UNNAMED, record));
                values += record instanceof Frame frame ? frame.valueCount() : 0;
                records.accept(record);
                progress.accept(source.progress());
            }
            String run = "import-" + HexFormat.of().formatHex(digest.digest(), 0, NAME_BYTES);
            return new ImportFiles(files, profile, run, settings, values, source.warnings());
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
