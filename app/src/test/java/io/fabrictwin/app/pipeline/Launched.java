package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.Main;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The product as a process of its own, with its output piped. */
record Launched(Process process, Path outFile, Path errFile) implements AutoCloseable {

    static Launched in(Path folder, Object... args) throws IOException {
        return with(Map.of(), folder, args);
    }

    static Launched with(Map<String, String> environment, Path folder, Object... args) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=240m",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        Arrays.stream(args).map(String::valueOf).forEach(command::add);
        Path out = Files.createTempFile(folder, "out", null);
        Path err = Files.createTempFile(folder, "err", null);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().putAll(environment);
        return new Launched(builder.start(), out, err);
    }

    String out() {
        return read(outFile);
    }

    String err() {
        return read(errFile);
    }

    /** Fails at once where the process has ended instead. */
    void awaitOutput(String text) {
        Waiting.await(text, () -> (out() + err()).contains(text) || !process.isAlive());
        assertThat(out() + err()).contains(text);
    }

    /** Asks it to stop, by the signal that no shell has it ignore. It is handled as Ctrl-C is. */
    Outcome stop() throws InterruptedException {
        process.toHandle().destroy();
        return finish();
    }

    Outcome finish() throws InterruptedException {
        assertThat(process.waitFor(6, TimeUnit.MINUTES)).as("ended").isTrue();
        return new Outcome(process.exitValue(), out(), err());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
