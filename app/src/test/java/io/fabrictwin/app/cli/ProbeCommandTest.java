package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.Layout;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedDevice;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.catalogue.Role;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProbeCommandTest {
    private static ServedFabric fabric;
    private static ServedDevice leaf;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @BeforeAll
    static void serve() {
        fabric = ServedFabric.start(DemoScenario.of(Preset.named("small")), ServeOptions.LOOPBACK);
        leaf = fabric.devices().get(0);
    }

    @AfterAll
    static void stop() {
        fabric.close();
    }

    @Test
    void picksAProfileAndListsWhatIsMappedWhatIsNotAndTheFeatures() {
        assertThat(probe("--gnmi", leaf.gnmi(), "--insecure")).isZero();
        assertThat(out.toString())
                .contains("with the profile emulator", "/system/state/boot-time")
                .containsPattern("link +8 +peer, up, isolated")
                .containsPattern("Topology.* yes");
    }

    @Test
    void saysWhatAFeatureLacks() throws IOException {
        assertThat(probe("--gnmi", leaf.gnmi(), "--insecure", "--profile", "openconfig", "--json"))
                .isZero();
        assertThat(new ObjectMapper().readTree(out.toString()).get("features"))
                .extracting(JsonNode::toString)
                .contains(
                        "{\"feature\":\"port_load\",\"supported\":true,\"missing\":[]}",
                        "{\"feature\":\"topology\",\"supported\":false,\"missing\":[\"link peer\"]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"proto", "json", "json_ietf"})
    void printsATargetsSamplesInAnyEncoding(String encoding, @TempDir Path folder) throws IOException {
        Path config = Files.writeString(
                folder.resolve("c.yaml"),
                "targets: {ncp-0: {address: '%s', insecure: true, encoding: %s}}".formatted(leaf.gnmi(), encoding));
        assertThat(probe("--config", config.toString(), "--target", "ncp-0", "--samples"))
                .isZero();
        assertThat(out.toString())
                .startsWith("time,device,kind,name,metric,value")
                .contains(
                        ",ncp-0,device,,role,leaf",
                        ",ncp-0,port,eth-3,speed_bps,100000000000",
                        ",ncp-0,link,fab-2,peer,ncf-1|fab-0");
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void readsSnmpToo() {
        assertThat(probe("--snmp", leaf.snmp(), "--community", ServedFabric.COMMUNITY))
                .isZero();
        assertThat(out.toString()).containsPattern("port +4 +up").containsPattern("Topology.* no +link peer");
    }

    /** Each box is read apart from the others, as by a shard of its own, and under another name than its host name. */
    @Test
    void sonicBoxesThatAreReadApartByBothProtocolsGiveEachPortAndCableOnce(@TempDir Path folder) throws IOException {
        Scenario scenario = ScenarioFile.parse("test", "fabric: {leaves: 2}");
        try (ServedFabric sonic =
                ServedFabric.start(scenario, ServeOptions.loopback(Dialect.SONIC, new Layout(2, 4, false)))) {
            List<Object> cabling = new ArrayList<>(List.of("cabling", "--draft"));
            for (Role role : Role.values()) {
                ServedDevice box = sonic.devices().stream()
                        .filter(device -> device.role() == role)
                        .findFirst()
                        .orElseThrow();
                Path config = Files.writeString(
                        folder.resolve("c.yaml"),
                        "targets: {%s: {address: '%s', insecure: true, snmp: {address: '%s'}}}"
                                .formatted(role.label(), box.gnmi(), box.snmp()));
                Ran probe = Ran.command("probe", "--config", config, "--target", role.label(), "--samples");
                cabling.add(Files.writeString(folder.resolve(role + ".csv"), probe.out()));
            }
            List<String[]> leaves = Files.readAllLines(folder.resolve("LEAF.csv")).stream()
                    .skip(1)
                    .map(row -> row.split(",", -1))
                    .toList();

            assertThat(leaves.stream().map(row -> row[1])).containsOnly("leaf/asic0", "leaf/asic1");
            assertThat(leaves.stream()
                            .filter(row -> row[2].equals("port"))
                            .map(row -> row[3])
                            .distinct())
                    .hasSize(8)
                    .allMatch(port -> port.matches("Ethernet\\d+"));
            assertThat(Ran.command(cabling.toArray()).out().lines().skip(1))
                    .hasSize(16)
                    .allMatch(cable -> cable.matches("leaf/asic\\d,PORT\\d+,fabric/asic\\d,PORT\\d+,\\d*"));
        }
    }

    @Test
    void troubleIsOneLineThatSaysWhatToDo() {
        assertThat(probe("--gnmi", leaf.gnmi())).isEqualTo(Cli.FAILURE);
        assertThat(probe("--gnmi", leaf.gnmi(), "--profile", "sonik")).isEqualTo(Cli.BAD_INPUT);
        assertThat(probe("--gnmi", leaf.gnmi(), "--community", "public")).isEqualTo(Cli.BAD_INPUT);
        assertThat(probe()).isEqualTo(Cli.BAD_INPUT);
        assertThat(err.toString().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("set insecure"),
                        line -> assertThat(line).contains("--profile: there is no gnmi profile 'sonik'"),
                        line -> assertThat(line).contains("--community goes only with --snmp"),
                        line -> assertThat(line).contains("give one of --gnmi"));
    }

    private int probe(String... flags) {
        return Cli.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(Stream.of("probe"), Stream.of(flags)).toArray(String[]::new));
    }
}
