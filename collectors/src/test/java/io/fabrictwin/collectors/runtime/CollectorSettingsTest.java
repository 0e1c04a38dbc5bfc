package io.fabrictwin.collectors.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.collectors.gnmi.GnmiSource;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollectorSettingsTest {
    @TempDir
    Path folder;

    @Test
    void dollarsInPasswordsSurviveVariablesExpandOnceAndNothingPrintsASecret() throws IOException {
        Files.writeString(folder.resolve("secret"), "fi$le${X}\n");
        CollectorSettings settings = read("""
                password: pa$$w$rd
                targets:
                  a:
                  b: {address: "${HOST}:6030", password: "${SECRET}"}
                  c: {password-file: secret}
                """);
        List<GnmiSource> sources = settings.targets().stream()
                .map(target -> (GnmiSource) target.sources().get(0))
                .toList();
        assertThat(sources)
                .extracting(source -> source.options().credentials().password())
                .containsExactly(new Secret("pa$$w$rd"), new Secret("x${HOST}"), new Secret("fi$le${X}"));
        assertThat(sources)
                .extracting(source -> source.address().toString())
                .containsExactly("a:57400", "leaf1:6030", "c:57400");
        assertThat(settings.toString()).doesNotContain("$");
    }

    @Test
    void aTargetHasGnmiOrSnmpOrBoth() throws IOException {
        assertThat(read("targets: {a: {}, b: {snmp: {community: c}}, c: {address: c, snmp: {community: c}}}")
                        .targets())
                .extracting(target ->
                        target.sources().stream().map(Source::protocol).toList())
                .containsExactly(List.of("gnmi"), List.of("snmp"), List.of("gnmi", "snmp"));
    }

    @Test
    void readingTheSameTargetsAgainGivesEqualSources() throws IOException {
        Files.writeString(folder.resolve("p.yaml"), "gnmi: {extends: eos}");
        String config = "targets: {a: {profile: p.yaml, password: x}, b: {profile: sonic}}";
        assertThat(read(config).targets()).isEqualTo(read(config).targets());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '~',
            quoteCharacter = '`',
            value = {
                "targets: {a: {adress: b}}~did you mean 'address'?",
                "targets: {a: {password: '${UNSET}'}}~UNSET is not set",
                "targets: {a: {address: 'b:70000'}}~not between 1 and 65535",
                "targets: {'a|b': {address: b}}~without '|'",
                "targets: {a: {tls-ca: none.pem}}~cannot read",
                "targets: {a: {encoding: xml}}~not one of proto, json",
                "sample-interval: 5ms~between 100ms and 1h",
                "collector: {shard: 2, shards: 2}~between 0 and 1"
            })
    void aMistakeNamesItsLine(String config, String advice) {
        assertThatThrownBy(() -> read("\n" + config))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("c.yaml:2: ", advice);
    }

    private CollectorSettings read(String config) throws IOException {
        YamlSection root = YamlFile.read(
                Files.writeString(folder.resolve("c.yaml"), config), Map.of("HOST", "leaf1", "SECRET", "x${HOST}"));
        CollectorSettings settings = CollectorSettings.read(root);
        root.rejectUnknownKeys();
        return settings;
    }
}
