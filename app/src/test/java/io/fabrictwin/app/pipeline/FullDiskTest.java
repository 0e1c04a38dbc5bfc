package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Fills a file system to its last byte, so it runs only where it is given one of its own, of about 500 MB. */
@EnabledIfSystemProperty(named = "small.disk", matches = ".+")
class FullDiskTest {

    @Test
    void aFullDiskIsNamedAndTheDataOpensOnceThereIsRoom(@TempDir Path folder) throws Exception {
        Path disk = Files.createTempDirectory(Path.of(System.getProperty("small.disk")), null);
        Path data = disk.resolve("data");
        Outcome stopped;
        try (Launched demo = Launched.in(folder, "demo", "--preset", "small", "--data-dir", data)) {
            demo.awaitOutput("12 of 12 devices");
            fill(disk.resolve("filler"));
            stopped = demo.finish();
        } finally {
            Files.deleteIfExists(disk.resolve("filler"));
        }

        assertThat(stopped.status()).isEqualTo(1);
        assertThat(stopped.err()).containsPattern("disk.* full").doesNotContain("\tat ");
        try (Launched again =
                Launched.in(folder, "demo", "--preset", "small", "--duration", "2s", "--json", "--data-dir", data)) {
            assertThat(again.finish().json().get("devices").asInt()).isEqualTo(12);
        }
        assertThat(Outcome.of("query", "SELECT uniqExact(run) FROM fabric_windows", "--data-dir", data)
                        .out())
                .isEqualToIgnoringNewLines("2");
    }

    private static void fill(Path file) {
        try (OutputStream out = Files.newOutputStream(file)) {
            while (true) {
                out.write(new byte[1 << 16]);
            }
        } catch (IOException full) {
            assertThat(file.toFile().getUsableSpace()).isLessThan(1 << 20);
        }
    }
}
