package io.fabrictwin.collectors.gnmi.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserProfileTest {
    @TempDir
    Path folder;

    @Test
    void aUsersProfileAddsToABuiltInOne() throws IOException {
        String profile = write("""
                description: Ours
                gnmi:
                  extends: openconfig
                  rules:
                    - path: /acme/lanes/lane[id={id}]
                      kind: link
                      name: "lane-{id}"
                      values:
                        speed_bps: {from: gbps, scale: 1e9}
                        up: {from: health, map: {good: 1, "*": 0}}
                """);
        assertThat(new Mapped(profile)
                        .sample(
                                Notes.note(Notes.T0, "/acme/lanes/lane[id=3]", "gbps", "53.125", "health", "acme:GOOD"),
                                Notes.inBytes(Notes.T0, "e1", 7)))
                .isEqualTo(Map.of(
                        "box link lane-3 speed_bps", "53125000000",
                        "box link lane-3 up", "1",
                        "box port e1 in_bytes", "7"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '~',
            quoteCharacter = '`',
            value = {
                "{path: /a, kind: link, name: x, values: {in_byte: b}}~did you mean 'in_bytes'?",
                "{path: /a, kind: lane, name: x, values: {up: b}}~'lane' is not one of device, port",
                "{path: /a, kind: link, values: {up: b}}~the key 'name' is missing",
                "{path: /a, kind: link, name: '{x', values: {up: b}}~braces do not pair up",
                "{path: /a, kind: voq, name: x, values: {out_bytes: b}}~egress device|port|class",
                "{path: /a, kind: link, name: x, rename: {'(': y}, values: {up: b}}~not a regular expression",
                "{path: /a, kind: link, name: x, rename: {x: $2}, values: {up: b}}~only to the groups",
                "{path: /a, kind: port, name: x, status-lag: 30s, values: {up: b}}~the rule that gives a link's 'up'",
                "{path: /a, kind: link, name: x, status-lag: 1h, values: {up: b}}~at most 600s",
                "{path: /a, kind: link, name: x, value: {up: b}}~did you mean 'values'?",
                "{path: /a, values: {role: {from: '{x}', scal: 2}}}~did you mean 'scale'?"
            })
    void aMistakeNamesItsLineAndWhatToDo(String rule, String advice) throws IOException {
        String profile = write("gnmi:\n  rules:\n    - " + rule + "\n");
        assertThatThrownBy(() -> GnmiProfile.REGISTRY.find(profile))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("ours.yaml:3: ", advice);
    }

    private String write(String yaml) throws IOException {
        return Files.writeString(folder.resolve("ours.yaml"), yaml).toString();
    }
}
