package io.fabrictwin.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.app.cli.Ran;
import io.fabrictwin.app.storage.SharedStore;
import io.fabrictwin.app.storage.StoredScenario;
import io.fabrictwin.schemas.input.YamlFile;
import io.opentelemetry.api.metrics.MeterProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

class ConsolePageTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final String FAULTS =
            StoredScenario.BUSY_RING + "faults: [{kind: reboot, part: ncf-1, at: 40s, for: 600s}]";

    private static Browser browser;

    @BeforeAll
    static void startChromium() throws IOException {
        browser = new Browser();
    }

    @AfterAll
    static void stopChromium() {
        if (browser != null) {
            browser.close();
        }
    }

    /** The scenario is played on into the future, so that its data stays fresh while the test runs. */
    @Test
    void anOperatorSeesAFailureGoesBackInTimeAndAsksWhatIfByKeyboard() throws Exception {
        StoredScenario fabric = new StoredScenario(FAULTS, 60).playUntil(35);
        try (ConsoleServer console = start("")) {
            browser.driver.get(console.url());
            browser.awaitText("#verdict", "Unknown");
            browser.awaitText("#figures", "stale");

            fabric.playUntil(200);
            browser.awaitText("#verdict", "Impaired");
            browser.awaitText("#incidents summary", "Open device_down");
            assertThat(browser.driver.findElements(By.cssSelector("#matrix .down")))
                    .hasSize(8)
                    .allMatch(cell -> cell.getText().equals("×2"));
            browser.driver
                    .findElement(By.xpath("//summary[contains(., 'device_down')]"))
                    .sendKeys(Keys.ENTER);
            browser.awaitText("#incidents details[open]", "Traffic was slowed");
            browser.screenshot("failure");

            browser.find("#time").sendKeys(Keys.HOME, Keys.PAGE_UP);
            browser.awaitText("#verdict", "Healthy");
            assertThat(browser.driver.findElements(By.cssSelector("#matrix .down")))
                    .isEmpty();

            browser.press(Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ENTER);
            browser.awaitText("#what-if", "Degraded: drain ncf-2");
            assertThat(browser.find("#what-if").getText()).containsPattern("Collectives 1× 1\\.1[5-8]×");
            browser.screenshot("what-if");
            assertThat(browser.errors()).isEmpty();
        }
        browser.awaitText("#reason", "Fabric Twin does not answer");
        assertThat(browser.find("#verdict").getText()).contains("Unknown");
    }

    @Test
    void aDeviceNamedScriptStaysTextBehindAToken() throws Exception {
        String name = "<script>document.title='ran'</script><img src=x>";
        new StoredScenario(FAULTS, 50).renaming("ncf-1", name).playUntil(200);
        try (ConsoleServer console = start(", token: " + TOKEN)) {
            browser.driver.get(console.url());
            browser.awaitText("#login", "token");
            browser.find("#token").sendKeys(TOKEN, Keys.ENTER);

            browser.awaitText("#matrix th", name);
            browser.awaitText("#incidents", name);
            assertThat(browser.driver.findElements(By.cssSelector("body script, body img")))
                    .isEmpty();
            browser.driver.get("about:blank");
            assertThat(browser.errors()).allMatch(error -> error.contains("401"));
        }
    }

    @Test
    void theWhatIfPageStandsAloneAndItsAnswerIsStoredByName(@TempDir Path folder) throws Exception {
        String name = "<img src=x>";
        StoredScenario fabric = new StoredScenario(StoredScenario.BUSY_RING, 20)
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

    private static ConsoleServer start(String more) {
        browser.driver.get("about:blank");
        browser.errors();
        return ConsoleServer.start(
                ConsoleSettings.read(YamlFile.parse("c.yaml", "{listen: '127.0.0.1:0'" + more + "}")),
                new ConsoleApi(SharedStore.store(), MeterProvider.noop().get("test")),
                List::of);
    }
}
