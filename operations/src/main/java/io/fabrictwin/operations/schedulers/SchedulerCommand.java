package io.fabrictwin.operations.schedulers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Asks a scheduler through its own program. No argument means anything to a shell, so it runs as well through ssh.
 *
 * @param via the words before the program, such as {@code ssh login1}
 */
public record SchedulerCommand(Program program, List<String> via, Duration timeout) implements JobSource {
    /** squeue gives such a job's time limit as its end. */
    private static final Pattern HOLDS_HOSTS =
            Pattern.compile("RUNNING|CONFIGURING|SUSPENDED|STOPPED|SIGNALING|RESIZING");

    private static final String SQUEUE_HEADER = "JobID@JobName@User@State@Start@End@NodeList\n";

    /** Its name in lower case is the program's. */
    public enum Program {
        SACCT,
        SQUEUE,
        KUBECTL
    }

    @Override
    public JobListing list(Duration lookBack) throws IOException {
        String name = Json.label(program);
        String slurm = "env SLURM_TIME_FORMAT=%s ";
        byte[] output = run(
                name,
                switch (program) {
                    case SACCT -> slurm + SacctFile.COMMAND + " --starttime=now-" + lookBack.toSeconds() + "seconds";
                    case SQUEUE -> slurm + "squeue --all --noheader --states=all --format=%i@%j@%u@%T@%S@%e@%N";
                    case KUBECTL -> "kubectl get pods --all-namespaces -o json";
                });
        try (InputFile input = InputFile.of(
                name,
                program == Program.SQUEUE ? (SQUEUE_HEADER + new String(output, UTF_8)).getBytes(UTF_8) : output)) {
            return program == Program.KUBECTL
                    ? PodJobs.group(PodJson.read(input))
                    : withoutLimits(SacctFile.read(input, ZoneOffset.UTC));
        }
    }

    private static JobListing withoutLimits(JobListing listed) {
        return new JobListing(
                listed.jobs().stream()
                        .map(job -> HOLDS_HOSTS.matcher(job.state()).matches()
                                ? new ScheduledJob(
                                        job.id(), job.name(), job.user(), job.state(), job.start(), null, job.hosts())
                                : job)
                        .toList(),
                listed.neverStarted(),
                listed.leftOut(),
                listed.localTimes(),
                listed.warnings());
    }

    private byte[] run(String name, String words) throws IOException {
        Process process = new ProcessBuilder(Stream.concat(via.stream(), Arrays.stream(words.split(" ")))
                        .toList())
                .start();
        process.getOutputStream().close();
        FutureTask<byte[]> output = reading(process.getInputStream(), JobListing.MAX_MIB << 20);
        FutureTask<byte[]> errors = reading(process.getErrorStream(), 1 << 20);
        try {
            byte[] bytes = output.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            if (bytes.length == JobListing.MAX_MIB << 20) {
                throw new BadInputException(name + " printed more than the limit of " + JobListing.MAX_MIB + " MiB");
            }
            String said = new String(errors.get(timeout.toNanos(), TimeUnit.NANOSECONDS), UTF_8).strip();
            if (!process.waitFor(timeout.toNanos(), TimeUnit.NANOSECONDS) || process.exitValue() != 0) {
                throw new UnavailableException(
                        name + " failed: " + Text.quote(said.substring(said.lastIndexOf('\n') + 1)));
            }
            return bytes;
        } catch (TimeoutException | ExecutionException e) {
            throw new UnavailableException(name + " gave no whole answer within " + timeout.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException(name + " was stopped", e);
        } finally {
            process.destroyForcibly();
        }
    }

    private static FutureTask<byte[]> reading(InputStream stream, int maxBytes) {
        FutureTask<byte[]> task = new FutureTask<>(() -> stream.readNBytes(maxBytes));
        Thread thread = new Thread(task, "scheduler-output");
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
