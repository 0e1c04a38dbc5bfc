package io.fabrictwin.app.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.app.config.Config;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Configs as people save and mistype them. */
class SavedConfigTest {
    private static final String CONFIG = """
            transport: ecmp
            snmp:
              allow-nonincreasing-oids: true
              username: twin
              auth-protocol: SHA-512
              auth-password: auth-words
              priv-password: priv-words
            targets:
              leaf-1:
                snmp: {role: leaf}
            """;

    @TempDir
    Path folder;

    @Test
    void aConfigReadsTheSameHoweverItWasSaved() throws IOException {
        Config plain = load(CONFIG.getBytes(UTF_8));
        for (byte[] bytes : List.of(
                ("\uFEFF" + CONFIG.replace("\n", "\r\n\r\n")).getBytes(UTF_8),
                ("\uFEFF" + CONFIG).getBytes(UTF_16LE),
                ("# Hall A\n---\n" + CONFIG.strip()).getBytes(UTF_8),
                CONFIG.replace("ecmp", "ECMP")
                        .replace("true", "Yes")
                        .replace("SHA-512", "sha512")
                        .getBytes(UTF_8))) {
            Config saved = load(bytes);

            assertThat(saved.settings()).isEqualTo(plain.settings());
            assertThat(saved.collector().targets())
                    .hasSize(1)
                    .isEqualTo(plain.collector().targets());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            transport > Transport > :1: unknown key 'Transport'; did you mean 'transport'
            role: leaf > rol: leaf > did you mean 'role'
            SHA-512 > MD5 > :5: snmp.auth-protocol
            priv-words > short > :7: snmp.priv-password
            role: leaf > links: '(' > not a regular expression
            role: leaf > community: a, username: b > not both
            """)
    void aMistakeIsNamedWithoutItsSecrets(String right, String wrong, String message) {
        assertThatThrownBy(() -> load(CONFIG.replace(right, wrong).getBytes(UTF_8)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContainingAny("-words", "short");
    }

    private Config load(byte[] bytes) throws IOException {
        return Config.load(Files.write(folder.resolve("fabric.yaml"), bytes), Map.of());
    }
}
