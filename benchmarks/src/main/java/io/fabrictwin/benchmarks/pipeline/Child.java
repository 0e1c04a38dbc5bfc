package io.fabrictwin.benchmarks.pipeline;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Java process on this class path, which can be killed and started again. Its output is appended to a log. */
final class Child implements AutoCloseable {
    private final ProcessBuilder builder;
    private final Path log;
    private volatile @Nullable Process process;

    Child(Path log, Class<?> main, String... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(args));
        this.log = log;
        this.builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    }

    /** Does nothing where it runs already. */
    void start() {
        try {
            if (process == null) {
                process = builder.start();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code kill -9}. */
    void kill() {
        Process running = process;
        process = null;
        if (running != null) {
            running.destroyForcibly().onExit().join();
        }
    }

    /** Throws where it has ended without being killed. */
    void check() {
        Process running = process;
        if (running != null && !running.isAlive()) {
            throw new IllegalStateException(
                    "a process ended by itself with status " + running.exitValue() + ": see " + log);
        }
    }

    @Override
    public void close() {
        kill();
    }
}
