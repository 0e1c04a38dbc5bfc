package io.fabrictwin.benchmarks.crashes;

import io.fabrictwin.analytics.kafka.Pause;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Java process on this class path, which can be killed and started again. Its output is appended to a log. */
final class Child implements AutoCloseable {
    private static final Pattern SERVER_DOWN = Pattern.compile("(?m)^fabric-twin: .*(Kafka|ClickHouse) at ");

    private final ProcessBuilder builder;
    private final Path log;
    private volatile @Nullable Process process;
    private long startedAtByte;

    Child(Path log, Class<?> main, String... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=240m",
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
                startedAtByte = log.toFile().length();
                process = builder.start();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void awaitOutput(String text) {
        while (!output().contains(text)) {
            check();
            Pause.of(Duration.ofMillis(100));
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

    /** Throws where it has ended by itself, unless a server was down as it started. Then it is started again. */
    void check() {
        Process running = process;
        if (running != null && !running.isAlive()) {
            String output = output();
            if (output.contains("running:") || !SERVER_DOWN.matcher(output).find()) {
                throw new IllegalStateException(
                        "a process ended by itself with status " + running.exitValue() + ": see " + log);
            }
            process = null;
            start();
        }
    }

    /** Since its last start. */
    private String output() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(startedAtByte);
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        kill();
    }
}
