package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script in a clone that was never built, on a machine that has little but a shell. */
class LauncherTest {
    @TempDir
    Path clone;

    @BeforeEach
    void makeClone() throws IOException {
        Files.copy(Path.of(System.getProperty("project.root"), "fabric-twin"), clone.resolve("fabric-twin"));
        Files.createFile(clone.resolve("pom.xml"));
        Path bin = Files.createDirectory(clone.resolve("bin"));
        for (String tool : List.of("dirname", "sed")) {
            Files.createSymbolicLink(
                    bin.resolve(tool),
                    Stream.of(System.getenv("PATH").split(File.pathSeparator))
                            .map(folder -> Path.of(folder, tool))
                            .filter(Files::isExecutable)
                            .findFirst()
                            .orElseThrow());
        }
    }

    @Test
    void eachMissingPrerequisiteIsNamedWithAWayToGetIt() throws Exception {
        assertThat(refusal()).contains("Java 17 or later is needed", "apt install");
        install("java");
        assertThat(refusal()).contains("only a JRE was found", "apt install");
        install("javac");
        assertThat(refusal()).contains("needs Maven", "apt install maven");

        assertThat(Files.createFile(clone.resolve("bin/mvn")).toFile().setExecutable(true))
                .isTrue();
        assertThat(refusal()).contains("needs Node.js", "apt install npm");
    }

    @Test
    void itKnowsItsVersionAndCompletesItsCommands() {
        assertThat(Ran.command("--version").out())
                .containsIgnoringCase("fabric")
                .hasLineCount(1);
        assertThat(Ran.command("completion").out()).contains("complete -F", "what-if", "--plan-upgrade");
    }

    @Test
    void aCommunityReachesJavaInTheEnvironmentAndNotOnItsCommandLine() throws Exception {
        Files.delete(clone.resolve("pom.xml"));
        Path java = Files.writeString(clone.resolve("bin/java"), "#!/bin/sh\necho \"$FABRIC_TWIN_COMMUNITY: $*\"\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
        ProcessBuilder builder = new ProcessBuilder(
                "/bin/sh",
                clone.resolve("fabric-twin").toString(),
                "probe",
                "--community",
                "hush hush",
                "--snmp",
                "box");
        builder.environment().put("JAVA_HOME", clone.toString());

        assertThat(new String(builder.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .startsWith("hush hush: ")
                .containsOnlyOnce("hush hush")
                .endsWith(" probe --snmp box\n");
    }

    private void install(String tool) throws IOException {
        Files.createSymbolicLink(
                clone.resolve("bin").resolve(tool), Path.of(System.getProperty("java.home"), "bin", tool));
    }

    private String refusal() throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder("/bin/sh", clone.resolve("fabric-twin").toString(), "demo");
        builder.environment().clear();
        builder.environment().put("PATH", clone.resolve("bin").toString());
        Process process = builder.start();
        String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(err).hasLineCount(1);
        return err;
    }
}
