package io.fabrictwin.operations.schedulers;

import io.fabrictwin.formats.csv.CsvRows;
import io.fabrictwin.formats.file.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/**
 * The jobs that a scheduler listed.
 *
 * @param leftOut how many rows or pods could not be read
 * @param localTimes whether it had times without a zone, which were read in the given one
 */
public record JobListing(
        List<ScheduledJob> jobs, int neverStarted, int leftOut, boolean localTimes, List<String> warnings) {
    public static final int MAX_MIB = 256;
    private static final int HEAD_BYTES = 1 << 16;

    /** Reads the output of sacct, of {@code kubectl get pods -o json} or of kube-state-metrics. */
    public static JobListing read(Path file, ZoneId zone) {
        try (InputFile input = InputFile.open(file, MAX_MIB)) {
            String head = input.headText(HEAD_BYTES).stripLeading();
            if (head.startsWith("{")) {
                return PodJobs.group(PodJson.read(input));
            }
            if (head.startsWith("# HELP ") || head.startsWith("# TYPE ") || head.startsWith("kube_")) {
                return ofKubeStateMetrics(input.utf8());
            }
            return SacctFile.read(input.limitedTo(CsvRows.MAX_SMALL_TABLE_MIB), zone);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JobListing ofKubeStateMetrics(InputStream page) throws IOException {
        return PodJobs.group(PodMetrics.read(page));
    }
}
