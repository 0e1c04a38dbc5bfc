package io.fabrictwin.collectors.fboss;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A program that prints one sample of a box. It is run with no shell and no input. Its arguments may hold secrets, and are never shown. */
record AgentCommand(List<String> arguments, Duration timeout) {
    private static final int MAX_OUTPUT_BYTES = 64 << 20;
    private static final int MAX_ERROR_BYTES = 1 << 16;

    /** A child that the program left behind may keep its standard error open. */
    private static final long ERRORS_WAIT_MS = 200;

    private static final ExecutorService READERS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "fboss-output");
        thread.setDaemon(true);
        return thread;
    });

    /** What it printed, and in words how it ended and its first complaint. */
    record Output(String text, String ending) {}

    /** Throws, with the reason, where it cannot be started or passes a limit. It is then ended, with its children. */
    Output run() throws IOException, InterruptedException {
        long deadlineNs = System.nanoTime() + timeout.toNanos();
        Process process = new ProcessBuilder(arguments).start();
        try {
            process.getOutputStream().close();
            Future<byte[]> errors = READERS.submit(() -> head(process.getErrorStream()));
            byte[] output = READERS.submit(() -> process.getInputStream().readNBytes(MAX_OUTPUT_BYTES + 1))
                    .get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            if (output.length > MAX_OUTPUT_BYTES) {
                throw new IOException(this + " printed more than the limit of " + (MAX_OUTPUT_BYTES >> 20) + " MiB");
            }
            if (!process.waitFor(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException();
            }
            return new Output(
                    new String(output, UTF_8), this + " ended with status " + process.exitValue() + complaint(errors));
        } catch (TimeoutException e) {
            throw new IOException(
                    this + " did not end within " + timeout.toMillis() / 1e3 + " s; raise fboss.timeout", e);
        } catch (ExecutionException e) {
            throw new IOException("cannot read what " + this + " prints: " + e.getCause(), e);
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.toHandle().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private static byte[] head(InputStream errors) throws IOException {
        byte[] head = errors.readNBytes(MAX_ERROR_BYTES);
        errors.transferTo(OutputStream.nullOutputStream());
        return head;
    }

    private static String complaint(Future<byte[]> errors) throws InterruptedException {
        try {
            return new String(errors.get(ERRORS_WAIT_MS, TimeUnit.MILLISECONDS), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !AgentSample.isFsdbTime(line))
                    .findFirst()
                    .map(line -> ": " + line)
                    .orElse("");
        } catch (ExecutionException | TimeoutException e) {
            return "";
        }
    }

    @Override
    public String toString() {
        return Text.quote(arguments.get(0));
    }
}
