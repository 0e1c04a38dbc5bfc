package io.fabrictwin.embedded.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.embedded.EmbeddedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChdbLibraryTest {
    @Test
    void anArchiveWithAnotherHashIsNeverUnpacked(@TempDir Path folder) throws IOException {
        assumeTrue(System.getProperty("os.name").equals("Linux")
                && System.getProperty("os.arch").equals("amd64"));
        Files.writeString(folder.resolve("chdb-lib-linux-x64-gnu-26.7.3-stable.1.tgz"), "not it");
        assertThatThrownBy(() -> ChdbLibrary.fetch(folder))
                .isInstanceOf(EmbeddedException.class)
                .hasMessageContaining("SHA-256");
        assertThat(folder).isDirectoryNotContaining("glob:**.so");
    }

    @ParameterizedTest
    @CsvSource({
        "Linux, amd64, linux-x64-gnu",
        "Linux, aarch64, linux-arm64-gnu",
        "Mac OS X, aarch64, darwin-arm64",
        "Mac OS X, x86_64, darwin-x64"
    })
    void eachSystemGetsItsOwnBuild(String system, String processor, String build) {
        assertThat(ChdbLibrary.build(system, processor)).isEqualTo(build);
    }

    @Test
    void aSystemWithNoBuildIsToldTheOtherWays() {
        assertThatThrownBy(() -> ChdbLibrary.build("Windows 11", "amd64")).hasMessageContaining("clickhouse.url");
    }
}
