package io.fabrictwin.formats.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.input.Secret;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class YamlSectionTest {
    @TempDir
    Path folder;

    @Test
    void aMisspeltKeyNamesItsLineAndTheNearestKey() {
        YamlSection root = YamlFile.parse("f.yaml", "a: 1\nhardware:\n  base-latancy-ns: 3\n");
        root.integer("a", 0, 0, 9);
        root.section("hardware").has("base-latency-ns");
        root.section("hardware").has("pause-threshold-bytes");

        assertThatThrownBy(root::rejectUnknownKeys)
                .hasMessage("f.yaml:3: unknown key 'hardware.base-latancy-ns'; did you mean 'base-latency-ns'?");
    }

    @Test
    void aMisspeltRequiredKeyIsNotReportedAsMissing() {
        assertThatThrownBy(() -> YamlFile.parse("f.yaml", "\nadress: x").text("address"))
                .hasMessage("f.yaml:2: unknown key 'adress'; did you mean 'address'?");
    }

    @Test
    void aRepeatedKeyNamesBothLines() {
        assertThatThrownBy(() -> YamlFile.parse("f.yaml", "a: 1\nb: 2\na: 3"))
                .hasMessage("f.yaml:3: 'a' is already given on line 1");
    }

    @Test
    void ownKeysBeatMergedOnes() {
        YamlSection b = YamlFile.parse("f.yaml", "a: &x {p: 1, q: 2}\nb:\n  <<: *x\n  q: 3")
                .section("b");

        assertThat(b.text("p") + b.text("q")).isEqualTo("13");
    }

    @Test
    void onlyBracedVariablesExpandAndOnlyOnce() throws IOException {
        Path file = Files.writeString(folder.resolve("f.yaml"), "a: $$x$A-${A}-${B:-b}\nc: ${C}");
        YamlSection root = YamlFile.read(file, Map.of("A", "${A}$1"));

        assertThat(root.text("a")).isEqualTo("$$x$A-${A}$1-b");
        assertThatThrownBy(() -> root.text("c")).hasMessageEndingWith(":2: c: the environment variable C is not set");
    }

    @Test
    void secretsComeFromFilesAndNeverPrint() throws IOException {
        Files.writeString(folder.resolve("pw"), "hunter2\r\n");
        Path file = Files.writeString(folder.resolve("f.yaml"), "password-file: pw", StandardCharsets.UTF_16);

        Secret secret = YamlFile.read(file).secret("password");

        assertThat(secret.reveal()).isEqualTo("hunter2");
        assertThat(secret.toString()).doesNotContain("hunter2");
    }

    @Test
    void aSyntaxErrorDoesNotQuoteItsLine() {
        for (String value : new String[] {"\"hunter2", "*hunter2", "hunter2: x: y"}) {
            assertThatThrownBy(() -> YamlFile.parse("f.yaml", "password: " + value))
                    .hasMessageStartingWith("f.yaml:1: not valid YAML")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void nestingAndSelfReferenceAreRefused() {
        assertThatThrownBy(() -> YamlFile.parse("f.yaml", "a: " + "[".repeat(5000)))
                .isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> YamlFile.parse("f.yaml", "&x {<<: *x}")).isInstanceOf(BadInputException.class);
    }

    @Test
    void quantitiesTakeUnitsAndRefuseWhatIsAmbiguous() {
        assertThat(Quantities.duration("1h30m")).isEqualTo(Duration.ofMinutes(90));
        assertThat(Quantities.duration("1.5 ms")).isEqualTo(Duration.ofNanos(1_500_000));
        assertThat(Quantities.bytes("1GiB")).isEqualTo(1L << 30);
        assertThat(Quantities.bytes("24e6")).isEqualTo(24_000_000);
        assertThat(Quantities.bitsPerSecond("400 Gb/s")).isEqualTo(400_000_000_000L);
        assertThatThrownBy(() -> Quantities.duration("10")).hasMessageContaining("such as 500ms");
        assertThat(Quantities.bytes("1,5MB")).isEqualTo(1_500_000);
        assertThatThrownBy(() -> Quantities.bytes("1,500MB")).hasMessageContaining("decimal mark or a thousands mark");
    }
}
