package io.fabrictwin.collectors.fboss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.collectors.gnmi.decode.Seen;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real processes stand in for {@code fboss2}. */
class FbossSourceTest {
    private static final String STATS = "{\"hwPortStats\":{\"eth1/1/1\":{\"inBytes_\":7,\"timestamp_\":1790000000}}}\n";
    private static final String STATE = "{\"1\":{\"portName\":\"eth1/1/1\",\"portOperState\":true}}\n";

    @TempDir
    Path folder;

    @Test
    void aReplyThatCannotBeReadCostsItselfAndShowsInTheStatus() throws Exception {
        Files.writeString(folder.resolve("box"), STATS + "{\"id=0\":{\"hostn\n" + STATE);
        Seen seen = new Seen();
        try (Collector collector = new Collector(
                settings("sample-interval: 100ms\nfboss: {command: [cat, '%s/{host}']}\ntargets: {box: {fboss: {}}}"
                        .formatted(folder)),
                seen::offer)) {
            collector.start();

            TargetStatus status = seen.awaitStatus(each ->
                    each.state() == TargetStatus.State.SYNCED && each.counts().badValues() > 1);

            assertThat(status.lastError()).contains("broken JSON");
            assertThat(seen.latest()).containsEntry("box port eth1/1/1 up", "1");
            assertThat(seen.series("box port eth1/1/1 in_bytes"))
                    .as("one pass is taken once")
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "command: [sh, -c, 'echo no route >&2; exit 255', secret] | ended with status 255: no route",
                "command: [sh, -c, 'sleep 600', secret], timeout: 100ms | did not end within 0.1 s",
                "command: [head, -c, '70000000', /dev/zero] | limit of 64 MiB",
                "command: [echo, '$HOME; true'] | $HOME; true",
                "command: [no-such-program, secret] | no-such-program"
            })
    void aCommandThatFailsSaysWhyWithoutItsArguments(String keys, String why) {
        Source source = settings("targets: {box: {fboss: {%s}}}".formatted(keys))
                .target("box")
                .sources()
                .get(0);

        assertThatThrownBy(() -> source.probe("box"))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining(why)
                .hasMessageNotContaining("secret");
    }

    @Test
    void aTargetsFileChoosesNeitherTheCommandNorItsOptions() throws IOException {
        Path file = Files.writeString(folder.resolve("targets.yaml"), "box: {fboss: {command: ['true']}}");
        CollectorSettings settings = settings("fboss: {command: [echo, '{host}']}\ntargets-file: " + file);

        assertThatThrownBy(() -> settings.target("box")).hasMessageContaining("only the config itself");
        Files.writeString(file, "box: {address: '-n', fboss: {}}");
        assertThatThrownBy(() -> settings.target("box")).hasMessageContaining("taken for an option");
    }

    private static CollectorSettings settings(String config) {
        return CollectorSettings.read(YamlFile.parse("config", config));
    }
}
