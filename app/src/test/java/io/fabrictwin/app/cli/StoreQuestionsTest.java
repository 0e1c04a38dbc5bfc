package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.DemoRun;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that read the store, on a demo that ran in 2020: a link is down from 12 s to 24 s. */
class StoreQuestionsTest {
    private static final String HEALTHY = "2020-03-01T02:00:10Z";
    private static final String LINK_DOWN = "2020-03-01 02:00:20";

    private record Answer(int status, String out, String err) {
        JsonNode json() throws JsonProcessingException {
            return new ObjectMapper().readTree(out);
        }
    }

    @Test
    void statusIsHealthyOnlyWhileTheDataIsFresh() throws IOException {
        assertThat(ask("status", "--at", HEALTHY, "--check").out()).startsWith("HEALTHY");
        assertThat(ask("status", "--at", LINK_DOWN).out())
                .startsWith("DEGRADED")
                .contains("link_down", "ncp-3|fab-2");

        Answer now = ask("status", "--check", "--json");

        assertThat(now.status()).isEqualTo(1);
        assertThat(now.json().at("/last_window/health").asText()).isEqualTo("healthy");
        assertThat(now.json().at("/health").asText()).isEqualTo("unknown");
        assertThat(ask("status").out()).startsWith("UNKNOWN: the data ends at 2020-03-01T02:01");
    }

    @Test
    void statusShowsEachTargetAndDoesNotVouchForOneWhoseCollectorIsGone() throws IOException {
        Scope scope = SharedStore.newScope();
        long atNs = TimeUnit.SECONDS.toNanos(Instant.parse(HEALTHY).getEpochSecond());
        BatchWriter writer = SharedStore.store().writer();
        writer.add(Results.newBuilder()
                .setVersion(1)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setWindowEndNs(atNs)
                .setWindowNs(1_000_000_000L)
                .setOverview(FabricWindow.getDefaultInstance())
                .build());
        TargetStatus.Counts counts = new TargetStatus.Counts(75, 25, 0, 0);
        writer.add(
                scope,
                new TargetStatus(
                        "a",
                        atNs,
                        "ncp-0",
                        "gnmi",
                        TargetStatus.State.CONNECTED,
                        atNs - 2_000_000_000L,
                        -3_000_000L,
                        counts,
                        "bad\033[2J"));
        writer.add(
                scope,
                new TargetStatus(
                        "b",
                        atNs - 60_000_000_000L,
                        "ncp-1",
                        "snmp",
                        TargetStatus.State.SYNCED,
                        null,
                        null,
                        counts,
                        ""));
        writer.flush();

        String out =
                run("status", "--fabric", scope.fabric(), "--at", HEALTHY).out().replaceAll(" +", " ");

        assertThat(out)
                .contains("ncp-0 gnmi yes no 2 s -3 ms 25% 0 bad\\u001b[2J", "ncp-1 snmp unknown unknown no data");
    }

    @Test
    void incidentsAreListedByRangeAndShownInFull() throws IOException {
        JsonNode incidents = ask("incidents", "--to", LINK_DOWN, "--last", "15s", "--json")
                .json()
                .get("incidents");

        assertThat(incidents.findValuesAsText("kind")).contains("link_down").doesNotContain("device_down");
        assertThat(ask("incidents", incidents.at("/0/id").asText()).out()).contains("Evidence", "Capacity lost");
        assertThat(ask("incidents", "--last", "1h").out()).startsWith("No incident is stored, but nothing is known");
    }

    @Test
    void linksNamesBothEndsOfTheWorstCable() {
        assertThat(ask("links", "--to", LINK_DOWN).out().lines().findFirst().orElseThrow())
                .startsWith("Replace first")
                .contains("ncp-3|fab-2", "ncf-1|fab-6");
        assertThat(ask("links", "--to", HEALTHY).out()).startsWith("No cable");
        assertThat(ask("links").out()).doesNotStartWith("No cable").doesNotStartWith("Replace");
    }

    @Test
    void queryPrintsTabSeparatedRowsOrJson() throws IOException {
        assertThat(run("query", "SELECT 1, 'a\tb?' UNION ALL SELECT 1, 'a\tb?'").out())
                .isEqualTo("1\ta\\tb?\n".repeat(2));
        assertThat(run("query", "SELECT 7 AS n", "--json")
                        .json()
                        .at("/data/0/n")
                        .asInt())
                .isEqualTo(7);
        assertThat(run("query", "SELECT 7 AS n FORMAT CSVWithNames").out()).isEqualTo("\"n\"\n7\n");
    }

    @Test
    void queryPassesNoControlCharacterOnInAnyLayout() throws IOException {
        String sql = "SELECT unhex('611B5B324AC29B07') AS name";

        assertThat(run("query", sql).out()).isEqualTo("a\\u001b[2J\\u009b\\u0007\n");
        assertThat(run("query", sql + " FORMAT CSV").out()).isEqualTo("\"a\\u001b[2J\\u009b\\u0007\"\n");
        Answer json = run("query", sql, "--json");
        assertThat(json.out()).doesNotContain("\033", "\u009b");
        assertThat(json.json().at("/data/0/name").asText()).isEqualTo("a\033[2J\u009b\007");
    }

    @Test
    void aQueryThatFailsPartWayIsNeverTakenForWhole() {
        assertThat(run("query", "SELECT number, throwIf(number = 2000000) FROM numbers(3000000)")
                        .status())
                .isNotZero();
    }

    @Test
    void mistakesGetOneLine(@TempDir Path empty) {
        assertBadInput(run("query", "SELECT * FROM incidnets"), "incidnets");
        assertBadInput(ask("status", "--run", "lvie"), "did you mean 'live'");
        assertBadInput(ask("incidents", "--from", LINK_DOWN, "--to", HEALTHY), "--from must be before --to");
        assertBadInput(cli("status", "--data-dir", empty.toString()), "there is no store in");
        assertThat(empty).isEmptyDirectory();
    }

    private static void assertBadInput(Answer answer, String words) {
        assertThat(answer.status()).isEqualTo(2);
        assertThat(answer.err()).hasLineCount(1).contains(words);
    }

    private static Answer ask(String... args) {
        return run(append(args, "--fabric", DemoRun.SCOPE.fabric()));
    }

    private static Answer run(String... args) {
        return cli(append(args, "--data-dir", SharedStore.dataDir().toString()));
    }

    private static String[] append(String[] args, String... more) {
        return Stream.concat(Arrays.stream(args), Arrays.stream(more)).toArray(String[]::new);
    }

    private static Answer cli(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Cli.run(new PrintWriter(out), new PrintWriter(err), args);
        return new Answer(status, out.toString(), err.toString());
    }
}
