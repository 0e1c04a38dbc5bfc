package io.fabrictwin.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.app.storage.SharedStore;
import io.fabrictwin.app.storage.StoredScenario;
import io.fabrictwin.schemas.input.YamlFile;
import io.opentelemetry.api.metrics.MeterProvider;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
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

    private static ConsoleServer start(String more) {
        browser.driver.get("about:blank");
        browser.errors();
        return ConsoleServer.start(
                ConsoleSettings.read(YamlFile.parse("c.yaml", "{listen: '127.0.0.1:0'" + more + "}")),
                new ConsoleApi(SharedStore.store(), MeterProvider.noop().get("test")),
                List::of);
    }
}
