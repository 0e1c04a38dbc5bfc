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
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Recordings that have been read to their end and found whole.
 * @param stamps when each was last changed
 * @param run a name made from the readings and the settings, whatever the files are called and however they are packed
 */
public record ImportFiles(
        List<Path> files,
        List<Long> stamps,
        @Nullable String profile,
        String run,
        FabricSettings settings,
        Map<String, String> hostByPort,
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
        List<Long> stamps = stamps(files);
        MessageDigest digest = sha256();
        try (TelemetrySource source = Recordings.open(files, profile)) {
            FabricSettings settings =
                    (configured != null ? configured : FabricSettings.DEFAULT).over(source.settings());
            digest.update(Envelopes.encode(settings).toByteArray());
            new TreeMap<>(source.hostByPort())
                    .forEach((port, host) ->
                            digest.update((port + "\n" + host + "\n").getBytes(StandardCharsets.UTF_8)));
            long values = read(source, record -> digest.update(TelemetryCodec.encode(UNNAMED, record)), progress);
            String run = "import-" + HexFormat.of().formatHex(digest.digest(), 0, NAME_BYTES);
            return new ImportFiles(
                    List.copyOf(files), stamps, profile, run, settings, source.hostByPort(), values, source.warnings());
        }
    }

    /** Reads them again, and throws {@link BadInputException} at the end if they are no longer the same. */
    void readAgain(Consumer<Telemetry> records, DoubleConsumer progress) throws IOException {
        try (TelemetrySource source = Recordings.open(files, profile)) {
            if (read(source, records, progress) != values || !stamps(files).equals(stamps)) {
                throw new BadInputException(names() + ": changed while being read; ingest a copy");
            }
        }
    }

    String names() {
        return files.stream().map(file -> String.valueOf(file.getFileName())).collect(Collectors.joining(", "));
    }

    /** Returns the number of values. */
    private static long read(TelemetrySource source, Consumer<Telemetry> records, DoubleConsumer progress)
            throws IOException {
        long values = 0;
        for (Telemetry record = source.next(); record != null; record = source.next()) {
            values += record instanceof Frame frame ? frame.valueCount() : 0;
            records.accept(record);
            progress.accept(source.progress());
        }
        return values;
    }

    private static List<Long> stamps(List<Path> files) {
        return files.stream().map(file -> file.toFile().lastModified()).toList();
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
