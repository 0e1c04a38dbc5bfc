package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that act, on one fabric whose element has markup for a name. A link is down from 10 s, and the element from 25 s to 35 s. */
class ActionCommandsTest {
    private static final String MARKUP = "<img src=x>";
    private static final PlayedScenario FABRIC =
            new PlayedScenario("""
      fabric: small
      telemetry: {period: 1s}
      jobs: [{name: ring, workload: all-reduce, size: 400MB, compute: 150ms, ranks: 16}]
      faults:
        - {kind: link-down, part: ncp-2|fab-3, at: 10s}
        - {kind: reboot, part: ncf-3, at: 25s, for: 10s}
      """, 3600).renaming("ncf-3", MARKUP).playUntil(61);

    @TempDir
    Path folder;

    @Test
    void anIncidentIsAcknowledgedAnnotatedAndClosed() throws IOException {
        String id = incident("link_down");

        assertThat(run("incidents", id, "--json")
                        .json()
                        .at("/incidents/0/acknowledged")
                        .isNull())
                .isTrue();
        assertThat(run("incidents", id, "--ack", "--note", "reseated\n\033[2J", "--by", "ana")
                        .out())
                .contains("noted: reseated", "\\u001b[2J", "Now: acknowledged by ana");
        JsonNode closed = run("incidents", id, "--close", "--json").json().at("/incidents/0");
        assertThat(closed.at("/acknowledged/by").asText()).isEqualTo("ana");
        assertThat(closed.at("/notes/0/text").asText()).isEqualTo("reseated\n\033[2J");
        assertThat(closed.at("/closed/by").asText()).isNotEmpty();
        assertThat(run("incidents", "--open").out()).doesNotContain(id);
        assertThat(run("incidents", "--ack").err()).contains("name the incident");
    }

    @Test
    void aWindowIsAddedListedAndEndedAndATypoIsRefused() throws IOException {
        String id = run("maintenance", "add", "NCP-7", "--for", "2h", "--reason", "new fans", "--json")
                .json()
                .at("/windows/0/id")
                .asText();

        assertThat(run("maintenance", "list").out()).containsPattern(id + " +active .* ncp-7 +new fans");
        assertThat(run("maintenance", "end", id).status()).isZero();
        assertThat(run("maintenance", "list").out()).doesNotContain(id);
        assertThat(run("maintenance", "list", "--all").out()).containsPattern(id + " +over");
        Ran typo = run("maintenance", "add", "ncp7", "--for", "2h");
        assertThat(typo.status()).isEqualTo(2);
        assertThat(typo.err()).contains("did you mean 'ncp-7'");
    }

    @Test
    void anUpgradesWavesBecomeWindowsAndItsGateWaitsOnStaleData() throws IOException {
        JsonNode plan = run("what-if", "--plan-upgrade", "--to", FABRIC.at(60), "--wave-length", "30m", "--json")
                .json();

        assertThat(plan.get("windows").findValues("parts"))
                .isNotEmpty()
                .isEqualTo(plan.get("waves").findValues("elements"));
        Ran gate = run("maintenance", "gate", plan.at("/windows/0/plan").asText());
        assertThat(gate.out()).startsWith("WAIT: the data ends at");
        assertThat(gate.status()).isEqualTo(6);
    }

    @Test
    void aReportCountsTimeWithoutDataAsUnknownAndKeepsNamesText() throws IOException {
        Path page = folder.resolve("night.html");
        JsonNode report = run("report", "--from", FABRIC.at(20), "--to", FABRIC.at(120), "--html", page, "--json")
                .json();

        assertThat(report.at("/availability/healthy_s").asDouble()).isZero();
        assertThat(report.at("/availability/unknown_s").asDouble()).isEqualTo(59);
        assertThat(report.at("/availability/links_up_share").asDouble()).isBetween(0.88, 0.95);
        assertThat(Files.readString(page))
                .contains("Links down", "Nothing is known of 59 s", "&lt;img src", "ncp-2|fab-3")
                .doesNotContain("<img", "<script");
    }

    @Test
    void anIncidentsReportHasTheRawCountersOfBothEnds() throws IOException {
        Path page = folder.resolve("case.html");
        run("report", "--incident", incident("link_down"), "--html", page, "--json")
                .json();

        assertThat(Files.readString(page))
                .contains("link ncp-2|fab-3", "link ncf-1|fab-5")
                .contains(SharedStore.lines(
                                "SELECT max(in_cells) FROM link_readings WHERE fabric = '" + FABRIC.scope.fabric()
                                        + "' AND (device, name) IN (('ncp-2', 'fab-3'), ('ncf-1', 'fab-5')) GROUP BY device")
                        .stream()
                        .map(count -> "<td>" + count + "</td>")
                        .toList());
        assertThat(run("report", "--incident", incident("device_down"), "--json")
                        .json()
                        .get("spans"))
                .filteredOn(span -> span.get("metric").asText().equals("up"))
                .hasSize(32);
    }

    private static String incident(String kind) throws IOException {
        return run("incidents", "--json")
                .json()
                .get("incidents")
                .valueStream()
                .filter(incident -> incident.get("kind").asText().equals(kind))
                .findFirst()
                .orElseThrow()
                .get("id")
                .asText();
    }

    private static Ran run(Object... args) {
        return Ran.on(FABRIC.scope, args);
    }
}
