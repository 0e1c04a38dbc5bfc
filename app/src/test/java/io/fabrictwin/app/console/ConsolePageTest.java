package io.fabrictwin.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.cli.Ran;
import io.fabrictwin.embedded.FreePort;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.opentelemetry.api.metrics.MeterProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The console in Chromium. All tests share one browser, and those of a live fabric one pipeline. */
class ConsolePageTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final String SEARCH = "input[aria-label=Search]";
    private static final String OPEN_INCIDENTS = card("Open incidents");

    private static Browser browser;
    private static WatchedFabric live;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        browser = new Browser();
        live = new WatchedFabric(folder);
    }

    @AfterAll
    static void stop() {
        Stream.of(browser).filter(Objects::nonNull).forEach(Browser::close);
        Stream.of(live).filter(Objects::nonNull).forEach(WatchedFabric::close);
    }

    @Nested
    class Seeing {
        @Test
        void everyPageIsReachedByItsNameAndShowsItsFigures() throws IOException {
            browser.open(live.url);
            browser.awaitText("#age", "Live");
            browser.awaitText(OPEN_INCIDENTS, "A link is down");
            browser.awaitText(card("Most congested ports"), "node-");
            browser.awaitText(card("Leaves with the least headroom") + " tbody tr:first-child", "7 of 8");
            browser.find("[aria-label=Traffic] [aria-label^='ncp-0 → ncp-1:'][aria-label$='Gb/s']");
            browser.awaitAddress("fabric=" + live.scope.fabric() + "&run=live");
            shows("fabric", "Latency", "Least headroom of a leaf", "Out of service");

            browser.find("[aria-label=Links] [data-at='0 0']").sendKeys(Keys.ARROW_DOWN);
            browser.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER);
            browser.awaitText("h1", "ncf-1|fab-6 ↔ ncp-3|fab-2");
            browser.awaitText(card("Counters of ncp-3|fab-2") + " .alarming", "+2");
            Waiting.await(
                    "both ends down",
                    () -> browser.text(card("Both ends") + " .badge").equals("Down\nDown"));
            shows("link", "State: ncp-3|fab-2", "Errors received: ncf-1|fab-6", "flaps");

            browser.choose("ncp-3");
            browser.awaitText(card("Fabric links") + " tbody tr:first-child", "ncp-3|fab-2");
            shows("device", "Latency toward it", "Traffic of its ports", "Headroom");

            browser.press("/", "NCP-2 eth-0", Keys.ENTER);
            browser.awaitText(card("Incidents in this range"), "A host was slow to receive");
            browser.choose("out_bytes");
            shows("port", "Credit rate", "Queued toward it, at the peak", "p99 latency", "Pause frames", "out_bytes");

            browser.choose("ncp-1|ncp-2|eth-0|0");
            browser.awaitText(card("Counters"), "credit_bytes");
            shows("voq", "Peak depth", "Credit rate", "Mean wait");

            browser.type(SEARCH, "node-2", Keys.ENTER);
            browser.awaitText(card("Its ports"), "ncp-2|eth-1");
            shows("host", "Traffic of its ports");

            browser.choose("Jobs");
            browser.awaitText("main table", "pretrain");
            shows("jobs");
            browser.choose(WatchedFabric.JOB);
            browser.awaitText(card("Incidents that touched it"), "A host was slow to receive");
            shows("job", "Traffic of its ports", "p99 latency of the worst port");

            browser.choose("Cables");
            browser.awaitText("main tbody tr:first-child", "ncp-3|fab-2");
            shows("cables");

            browser.choose("Devices");
            browser.type("[aria-label=Filter]", "ncp");
            browser.awaitText("main tbody tr:first-child", "ncp-3");
            shows("devices");
            Waiting.await("the eight leaves", () -> browser.count("main tbody tr") == 8);

            browser.choose("Targets");
            browser.awaitText("main tbody tr:first-child", "connection refused");
            shows("targets");

            browser.choose("Incidents");
            browser.awaitText("main", "A device was silent");
            assertThat(browser.text("main")).doesNotContain("_");
            assertThat(browser.count(".incidents li:not(:has(time))")).isZero();
            shows("incidents");
        }

        @Test
        void anAlertsLinkOpensItsIncidentWithTheEvidenceOfItsTime() throws IOException {
            browser.open(live.urlOf(IncidentKind.SLOW_RECEIVER));

            browser.awaitText(card("What to do next"), IncidentType.SLOW_RECEIVER.advice());
            browser.awaitText("#age", "As of");
            shows("incident-ended", "Pause frames", "Credit rate", "Latency");
            browser.awaitText("[aria-label='Pause frames'] .legend", "k/s");

            browser.find(".page-head .note a").click();
            browser.awaitAddress("/port?");
            browser.awaitAddress("&at=");
        }

        @Test
        void theFirstSecondsOfARebootAreEachOneConsistentMoment() {
            long seenS = Duration.between(
                            live.at(0),
                            Instant.ofEpochSecond(
                                    0, live.incident(IncidentKind.DEVICE_DOWN).getDetectedNs()))
                    .toSeconds();
            browser.open(live.url + "?from=" + live.at(20) + "&to=" + live.at(70) + "&at="
                    + live.at(WatchedFabric.REBOOT_S));
            browser.awaitText("#health", "Healthy");
            browser.awaitLoaded();
            assertThat(browser.text(OPEN_INCIDENTS)).contains("None at this moment");
            assertThat(browser.count(".grid td .down")).isZero();

            for (int second = WatchedFabric.REBOOT_S + 1; second <= seenS; second++) {
                browser.find("input[type=range]").sendKeys(Keys.ARROW_RIGHT);
                browser.awaitText("#age", live.at(second).toString().substring(11, 19));
                String page = browser.text("#health, " + OPEN_INCIDENTS);
                assertThat(page.contains("Healthy") && !page.contains("None at this moment"))
                        .as(page)
                        .isFalse();
            }

            browser.awaitText(OPEN_INCIDENTS, "A device is down");
            browser.awaitLoaded();
            assertThat(browser.count(".grid td .down")).isEqualTo(8);
        }

        @Test
        void aTimeIsTypedOrDraggedAndAGapLeavesTheLatencyReadable() {
            browser.open(live.url);
            browser.find("#range").click();
            browser.type("[name=from]", "teatime", Keys.ENTER);
            browser.awaitText("[role=alert]", "“teatime” is not a time");
            browser.type("[name=from]", live.at(102).toString().substring(11, 19));
            browser.type("[name=to]", live.at(152).toString(), Keys.ENTER);
            browser.awaitAddress("from=" + live.at(102) + "&to=" + live.at(152));
            browser.awaitText("#age", "As of");
            browser.awaitLoaded();

            assertThat(Double.parseDouble(browser.find("[aria-label=Latency]").getDomAttribute("data-top")))
                    .isBetween(1e3, 1e6);

            WebElement plot = browser.find("[aria-label=Latency] .u-over");
            new Actions(browser.driver)
                    .moveToElement(plot)
                    .clickAndHold()
                    .moveByOffset(20, 0)
                    .moveByOffset(plot.getSize().getWidth() / 4 - 20, 0)
                    .release()
                    .perform();
            Waiting.await("another range", () -> !browser.driver.getCurrentUrl().contains("to=" + live.at(152)));
            assertThat(Instant.parse(browser.driver.getCurrentUrl().replaceFirst(".*from=([^&]+).*", "$1")))
                    .isBetween(live.at(125), live.at(128));
            assertThat(Instant.parse(browser.driver.getCurrentUrl().replaceFirst(".*to=([^&]+).*", "$1")))
                    .isBetween(live.at(138), live.at(141));

            browser.choose("Now");
            browser.awaitText("#age", "Live");
        }

        @Test
        void whatIfAnswersTheLastQuestionAndRanksFailures() throws IOException {
            browser.open(live.url + "what-if");
            browser.type(
                    "[aria-label=Part][role=combobox]", "ncf-0", Keys.ENTER, "ncf-2", Keys.ENTER, "ncf-3", Keys.ENTER);
            browser.awaitText("#answer .verdict", "Degraded");
            shows("what-if");

            browser.find("[aria-label='Remove: Drain ncf-2']").click();
            browser.find("[aria-label='Remove: Drain ncf-3']").click();
            browser.awaitText("#answer .verdict", "Safe");

            browser.find("select[aria-label=Change]").sendKeys("Scale");
            browser.type("[aria-label=Figure]", "much", Keys.ENTER);
            browser.awaitText("#answer", "a number is needed");
            browser.errors();
            browser.find("[aria-label^='Remove: Scale']").click();

            browser.choose("Rank single failures");
            browser.awaitText("#answer", "of 50 single failures");
            shows("what-if-each");
        }
    }

    @Nested
    class Acting {
        @Test
        void anIncidentIsAcknowledgedNotedClosedAndReportedAfterALogin() throws IOException {
            String note = "<img src=x> reseated, and it's still down";
            browser.open(live.urlOf(IncidentKind.LINK_DOWN));
            browser.driver.executeScript("localStorage.clear(); dispatchEvent(new Event('storage'))");
            browser.find(".page-head .primary").click();
            browser.type("[name=by]", "ana");
            browser.type("[name=token]", "not-the-token", Keys.ENTER);
            browser.awaitText("dialog", "That is not this console’s token");
            browser.type("[name=token]", "it’s " + live.token, Keys.ENTER);
            browser.awaitText("dialog", "Copy it again");
            browser.screenshot("login");
            browser.type("[name=token]", " “" + live.token + "” ", Keys.ENTER);
            browser.awaitText(".page-head", "Acknowledged by ana");

            browser.type("[aria-label=Note]", note);
            browser.choose("Add note");
            browser.awaitText(".written", note);
            assertThat(browser.count("main img")).isZero();
            shows("incident", "State: ncp-3|fab-2");

            browser.choose("Save a report for the vendor");
            assertThat(browser.awaitDownload(
                            "incident-" + live.incident(IncidentKind.LINK_DOWN).getId() + ".html"))
                    .contains("ncf-1|fab-6");

            browser.choose("Close");
            browser.awaitText(".page-head", "Closed by ana");
            browser.choose("Reopen");
            browser.awaitText(".history", "ana reopened it");
            assertThat(Ran.on(
                                    live.scope,
                                    "incidents",
                                    live.incident(IncidentKind.LINK_DOWN).getId(),
                                    "--json")
                            .json()
                            .findValuesAsText("text"))
                    .containsExactly(note);
        }

        @Test
        void aRangeIsReported() throws IOException {
            browser.open(live.url + "incidents?from=" + live.at(0) + "&to=" + live.at(100));
            browser.choose("Save a report of this range");

            assertThat(browser.awaitDownload("report-" + live.at(100).toString().substring(0, 10) + ".html"))
                    .contains("ncf-1");
        }

        @Test
        void aWindowIsAddedAndEndedAndAnUpgradeIsGated() throws IOException {
            browser.open(live.url + "device?name=ncp-7#token=" + live.token);

            browser.choose("Log out");
            browser.open(live.url + "device?name=ncp-7#token=" + live.token);
            browser.awaitText("header", "Log out");
            assertThat(browser.driver.getCurrentUrl()).doesNotContain(live.token);
            browser.choose("Plan maintenance");
            browser.find("input[aria-label=Parts]").sendKeys("7", Keys.ENTER);
            browser.type("[name=by]", "ben", Keys.ENTER);
            browser.awaitText("[role=alert]", "did you mean 'ncp-7'");
            browser.errors();
            browser.find("[name=reason]").click();
            browser.find("input[aria-label=Parts]").click();
            browser.type("input[aria-label=Parts]", "ncp-7");
            assertThat(browser.find("input[aria-label=Parts]").getDomProperty("value"))
                    .isEqualTo("ncp-7");
            browser.type("[name=reason]", "new fans");
            browser.choose("Add window");
            browser.awaitText(card("Active and planned"), "new fans");
            browser.choose("End now");
            browser.awaitText(card("The last 7 days"), "ended by ben");

            browser.choose("Plan an upgrade in waves");
            browser.awaitText("#answer", "4 elements can be upgraded");
            shows("what-if-upgrade");
            browser.type("[name=from]", live.at(3_000).toString());
            browser.choose("Schedule these waves");
            browser.choose("Is the first wave safe?");
            browser.choose("Begin wave 1");
            browser.choose("Is wave 1 back, and the next safe?");
            browser.awaitText(".gate .verdict", "Wait");
            shows("maintenance");
            browser.choose("Cancel what is left");
            browser.awaitGone(card("Upgrade"));
        }
    }

    @Nested
    class Trusting {
        /** Each run is played on into the future, so that its data stays fresh while the test runs. */
        @Test
        void aPageGoesStaleWhenTheDemoStopsAndFollowsItWhenItStartsAgain() {
            Scope first = new Scope(SharedStore.newScope().fabric(), "demo-1");
            Scope second = new Scope(first.fabric(), "demo-2");
            String light =
                    PlayedScenario.BUSY_RING.replace("size:", "ranks: 8, size:").replace("1s}", "10s}");
            new PlayedScenario(first, light, 200).playUntil(500);
            new PlayedScenario(second, light, 20).playUntil(400);
            int port = FreePort.find();
            try (ConsoleServer console = serve(first, port, "")) {
                browser.open(console.url() + "what-if?drain=ncf-0");
                browser.awaitText("#answer .verdict", "Safe");
                browser.awaitText("#age", "Live");
            }

            browser.awaitText("#reason", "Fabric Twin does not answer");
            assertThat(browser.text("body"))
                    .contains("Unknown", "Stale since", "Cannot tell")
                    .doesNotContain("Safe", "Live", "Healthy");

            try (ConsoleServer unused = serve(second, port, "")) {
                browser.awaitAddress("run=demo-2");
                browser.awaitText("#age", "Live");
            }
        }

        @Test
        void aStoppedRunStaysUnknownThoughAFileWasIngestedSince() throws IOException {
            PlayedScenario stopped = new PlayedScenario(PlayedScenario.BUSY_RING, 300).playUntil(10);
            new PlayedScenario(new Scope(stopped.scope.fabric(), "import-1"), PlayedScenario.BUSY_RING, 200)
                    .playUntil(10);
            try (ConsoleServer console = serve(stopped.scope, 0, "")) {
                browser.open(console.url());
                browser.awaitText("#age", "Stale since");
                assertThat(browser.text("#health")).isEqualTo("Unknown");
                assertThat(browser.find(".grid")
                                .findElement(By.xpath("ancestor::section"))
                                .getCssValue("filter"))
                        .isEqualTo("grayscale(1)");
                browser.screenshot("stale");

                browser.open(console.url() + "?run=import-1");
                browser.awaitText("#health", "Healthy");
                assertThat(browser.text("#age, .banner")).contains("As of", "not the fabric as it is");
            }
        }

        @Test
        void aDeviceNamedScriptStaysTextBehindAToken() {
            String name = "<script>document.title='ran'</script><img/src=x>%&#";
            PlayedScenario fabric = new PlayedScenario(PlayedScenario.BUSY_RING, 300)
                    .renaming("ncf-1", name)
                    .playUntil(10);
            try (ConsoleServer console = serve(fabric.scope, 0, ", token: " + TOKEN)) {
                browser.open(console.url());
                browser.type("[name=token]", TOKEN + " ", Keys.ENTER);
                browser.find(".grid thead a[href*=script]").sendKeys(Keys.ENTER);
                browser.awaitText("h1", name);
                browser.awaitText(card("Fabric links"), name + "|fab-0");

                assertThat(browser.count("body script, body img")).isZero();
                assertThat(browser.errors()).allMatch(error -> error.contains("401"));
            }
        }

        @Test
        void theWholeMatrixOfALargeFabricFitsAndZooms() throws IOException {
            PlayedScenario fabric = new PlayedScenario("""
                    fabric: {preset: ddc-4608, leaves: 64, ports-per-leaf: 1}
                    telemetry: {period: 10s, tier: link-state}
                    faults: [{kind: link-down, part: ncp-63|fab-39, at: 5s}]""", 300).playUntil(20);
            try (ConsoleServer console = serve(fabric.scope, 0, "")) {
                browser.open(console.url() + "?at=" + fabric.at(20));
                Rectangle corner = browser.find("[data-at='15 19'].down").getRect();
                Rectangle card = browser.find(card("Links")).getRect();
                assertThat(corner.getX() + corner.getWidth()).isLessThan(card.getX() + card.getWidth());
                shows("large");

                browser.find(".grid td .down").click();
                browser.find("[aria-label^='ncp-63 and ncf-39'].down").click();
                browser.awaitText("h1", "ncp-63|fab-39");
            }
        }
    }

    @Test
    void theWhatIfPageStandsAloneAndItsAnswerIsStoredByName(@TempDir Path folder) throws Exception {
        String name = "<img src=x>";
        PlayedScenario fabric = new PlayedScenario(PlayedScenario.BUSY_RING, 20)
                .renaming("ncf-1", name)
                .playUntil(20);
        Path page = folder.resolve("answer.html");

        Ran.on(
                        fabric.scope,
                        "what-if",
                        "--drain",
                        name,
                        "--to",
                        fabric.at(20),
                        "--html",
                        page,
                        "--store-as",
                        "tonight",
                        "--json")
                .json();
        browser.errors();
        browser.driver.get(page.toUri().toString());

        assertThat(browser.find("body").getText()).contains("What if: drain " + name, "DEGRADED: ");
        assertThat(browser.driver.findElements(By.tagName("svg"))).hasSize(3);
        assertThat(browser.driver.findElements(By.cssSelector("script, img, link")))
                .isEmpty();
        assertThat(browser.errors()).isEmpty();
        browser.screenshot("what-if-page");
        assertThat(Ran.command(
                                "query",
                                "SELECT verdict, slowdown > 1.1 FROM scenarios WHERE name = 'tonight'",
                                "--data-dir",
                                SharedStore.dataDir())
                        .out()
                        .strip())
                .matches("degraded\t(1|true)");
    }

    /** The page has these charts, no error, and fits a phone. */
    private static void shows(String page, String... charts) throws IOException {
        for (String chart : charts) {
            browser.find("figure[aria-label='" + chart + "'] canvas");
        }
        browser.awaitLoaded();
        assertThat(browser.errors()).as(page).isEmpty();
        assertThat(browser.scrollsSideways()).as(page).isFalse();
        if (Browser.wantsScreenshot(page)) {
            for (String theme : List.of("dark", "light")) {
                browser.driver.executeScript(
                        "localStorage.setItem('fabric-twin.theme', arguments[0]); dispatchEvent(new Event('storage'))",
                        theme);
                browser.screenshot(page + "-" + theme);
            }
        }
        browser.resize(390, 800);
        Waiting.await(page + " to fit a phone", () -> !browser.scrollsSideways());
        browser.screenshot(page + "-phone");
        browser.resize(1280, 900);
    }

    private static String card(String title) {
        return "section[aria-label='" + title + "']";
    }

    private static ConsoleServer serve(Scope watched, int port, String more) {
        return ConsoleServer.start(
                ConsoleSettings.read(YamlFile.parse("c.yaml", "{listen: '127.0.0.1:" + port + "'" + more + "}")),
                new ConsoleApi(
                        SharedStore.store(),
                        watched,
                        List.of(),
                        MeterProvider.noop().get("test")),
                List::of);
    }
}
