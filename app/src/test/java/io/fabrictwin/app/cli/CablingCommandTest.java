package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.analytics.testing.PlayedScenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CablingCommandTest {
    @TempDir
    Path folder;

    private Path plan;

    @BeforeEach
    void draftAPlanFromAHealthyFabric() throws IOException {
        plan = Files.writeString(
                folder.resolve("plan.csv"),
                Ran.command("cabling", "--draft", recording("fabric: small")).out());
    }

    @Test
    void theStoreMatchesTheDraftUntilItsDataIsStale() {
        PlayedScenario fabric = new PlayedScenario("telemetry: {period: 1s}", 100).playUntil(5);

        Ran then = Ran.on(fabric.scope, "cabling", "--plan", plan, "--check", "--at", fabric.at(5));
        Ran now = Ran.on(fabric.scope, "cabling", "--plan", plan, "--check");

        assertThat(then.out()).startsWith("Cabled as planned: 64 of 64 planned cables");
        assertThat(then.status()).isZero();
        assertThat(now.out()).startsWith("Cannot tell");
        assertThat(now.status()).isEqualTo(1);
    }

    @Test
    void theConfigsPlanIsNotHeldAgainstAnotherFabric() throws IOException {
        PlayedScenario fabric = new PlayedScenario("telemetry: {period: 1s}", 100).playUntil(3);
        Path config = Files.writeString(folder.resolve("fabric.yaml"), "{fabric: other, cabling-plan: plan.csv}");

        assertThat(Ran.on(fabric.scope, "cabling", "--config", config).err()).contains("is not that of fabric");
    }

    @Test
    void aSwapIsOneFindingAndOneMiscabledIncident() throws IOException {
        Path swapped = recording("""
                fabric:
                  remove-cables: [ncp-0|fab-0, ncp-1|fab-0]
                  add-cables: [{from: ncp-0|fab-0, to: ncf-0|fab-2}, {from: ncp-1|fab-0, to: ncf-0|fab-0}]
                """);
        Path config = Files.writeString(folder.resolve("fabric.yaml"), "cabling-plan: plan.csv");

        JsonNode checked =
                Ran.command("cabling", swapped, "--config", config, "--json").json();
        JsonNode incidents = Ran.command("replay", swapped, "--config", config, "--json")
                .json()
                .get("incidents");

        assertThat(checked.get("verdict").asText()).isEqualTo("wrong");
        assertThat(checked.findValuesAsText("detail"))
                .singleElement()
                .asString()
                .contains("exchange the plugs in ncf-0|fab-2 and ncf-0|fab-0");
        assertThat(incidents.findValuesAsText("kind")).containsExactly("miscabled");
        assertThat(incidents.findValuesAsText("subject")).containsExactly("ncp-0|fab-0");
    }

    @Test
    void aDraftOfAFabricWithALinkDownSaysWhatItLeftOut() throws IOException {
        Ran draft =
                Ran.command("cabling", "--draft", recording("faults: [{kind: link-down, part: ncp-3|fab-1, at: 3s}]"));

        assertThat(draft.out().lines()).hasSize(64);
        assertThat(draft.err()).contains("left out 1 cable that went down");
    }

    @Test
    void boxesThatWereProbedInTurnGiveEachCableOnceAndADraftWithNoControlCharacter() throws IOException {
        Path table = Files.writeString(folder.resolve("probes.csv"), """
                time,device,kind,name,metric,value
                1790000000,leaf\033[2J,link,Eth1/47,up,1
                1790000000,leaf\033[2J,link,Eth1/47,peer,spine.example.net|Ethernet1/3
                1790000045,192.0.2.9,device,,aliases,spine.example.net
                1790000045,192.0.2.9,link,Eth1/3,up,1
                1790000045,192.0.2.9,link,Eth1/3,peer,leaf\033[2J|Ethernet1/47
                """);

        Ran draft = Ran.command("cabling", "--draft", table);

        assertThat(draft.out().lines().skip(1)).containsExactly("192.0.2.9,Eth1/3,leaf\\u001b[2J,Eth1/47,");
        assertThat(draft.err()).isEmpty();
        assertThat(Ran.command("cabling", "--check", "--plan", Files.writeString(plan, draft.out()), table)
                        .status())
                .isZero();
    }

    @Test
    void anEndWithTwoPeersNamesBothLines() throws IOException {
        Files.writeString(plan, Files.readString(plan) + "ncp-0,fab-0,ncf-9,fab-9,\n");

        assertThat(Ran.command("cabling", "--plan", plan).err())
                .contains("plan.csv:66: 'ncp-0|fab-0' is already cabled to 'ncf-0|fab-0' on line 2");
    }

    private Path recording(String scenario) throws IOException {
        Path yaml = Files.writeString(Files.createTempFile(folder, "scenario", ".yaml"), scenario);
        Path file = Path.of(yaml + ".ftr");
        Ran ran = Ran.command("emulate", "--scenario", yaml, "-o", file, "--duration", "8s", "--sample-interval", "1s");
        assertThat(ran.status()).as(ran.err()).isZero();
        return file;
    }
}
