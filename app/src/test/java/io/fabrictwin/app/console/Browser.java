package io.fabrictwin.app.console;

import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.analytics.testing.Waiting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium that can resolve no name, so a page that needs the network fails. Skips where there is none. */
final class Browser implements AutoCloseable {
    final RemoteWebDriver driver;
    private final Path downloads;

    private final ChromeDriverService service;

    Browser() throws IOException {
        assumeTrue(Browser.class.getResource("/console/web/index.html") != null, "the module console is not built");
        downloads = Files.createTempDirectory(
                Files.createDirectories(Path.of("target").toAbsolutePath()), "downloads");
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,900",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        options.setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        service.start();
        driver = new RemoteWebDriver(service.getUrl(), options, false);
    }

    /** Opens a page, with no error left over from the last. */
    void open(String url) {
        driver.get("about:blank");
        errors();
        driver.get(url);
    }

    /** Waits for it. */
    WebElement find(String selector) {
        await(selector, "return document.querySelector(arguments[0]) !== null", selector);
        return driver.findElement(By.cssSelector(selector));
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Of all that match. */
    String text(String selector) {
        return (String) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText).join('\\n')",
                selector);
    }

    void awaitText(String selector, String text) {
        await(
                "'" + text + "' in " + selector,
                "return [...document.querySelectorAll(arguments[0])].some(each => each.innerText.includes(arguments[1]))",
                selector,
                text);
    }

    void awaitGone(String selector) {
        await("no " + selector, "return document.querySelector(arguments[0]) === null", selector);
    }

    void awaitAddress(String part) {
        await(part + " in the address", "return decodeURIComponent(location.href).includes(arguments[0])", part);
    }

    /** Waits until the page has every answer that it asked for. */
    void awaitLoaded() {
        await(
                "the page's answers",
                "return document.querySelector('main') !== null && document.querySelector('[aria-busy=true]') === null");
    }

    /** Follows the first link, or presses the first button, with these words, as a person would with the keyboard. */
    void choose(String words) {
        Waiting.await("'" + words + "' to choose", () -> {
            try {
                List<WebElement> found = driver.findElements(By.xpath(
                        "//*[self::a or self::button][not(@disabled or @aria-disabled='true')][normalize-space() = '"
                                + words + "']"));
                found.stream().limit(1).forEach(control -> control.sendKeys(Keys.ENTER));
                return !found.isEmpty();
            } catch (StaleElementReferenceException redrawn) {
                return false;
            }
        });
    }

    /** Replaces what a field holds. */
    void type(String selector, CharSequence... keys) {
        WebElement field = find(selector);
        Waiting.await(selector + " to be empty", () -> {
            int length = field.getDomProperty("value").length();
            field.sendKeys(Keys.END, Keys.BACK_SPACE.toString().repeat(length));
            return length == 0;
        });
        field.sendKeys(keys);
    }

    String awaitDownload(String name) throws IOException {
        Waiting.await(
                "the download of " + name,
                () -> Files.exists(downloads.resolve(name)) && Files.size(downloads.resolve(name)) > 0);
        return Files.readString(downloads.resolve(name));
    }

    void resize(int width, int height) {
        driver.manage().window().setSize(new Dimension(width, height));
    }

    boolean scrollsSideways() {
        return (Boolean) driver.executeScript(
                "return document.documentElement.scrollWidth > document.documentElement.clientWidth");
    }

    private void await(String what, String script, Object... arguments) {
        try {
            Waiting.await(what, () -> (Boolean) driver.executeScript(script, arguments));
        } catch (AssertionError e) {
            throw new AssertionError(
                    e.getMessage() + " at " + driver.getCurrentUrl() + ", which shows:\n" + text("body") + errors(), e);
        }
    }

    void press(CharSequence... keys) {
        for (CharSequence key : keys) {
            driver.switchTo().activeElement().sendKeys(key);
        }
    }

    /** Script errors, failed requests and whatever the content security policy blocked. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    /** {@code -Dconsole.screenshots=PATTERN} asks for those whose names begin so. */
    static boolean wantsScreenshot(String name) {
        return name.matches("(" + System.getProperty("console.screenshots", "none") + ").*");
    }

    /** Saves the whole page under target/screenshots, where that is asked for. */
    void screenshot(String name) throws IOException {
        if (wantsScreenshot(name)) {
            Dimension size = driver.manage().window().getSize();
            resize(
                    size.getWidth(),
                    ((Number) driver.executeScript("return document.body.scrollHeight + outerHeight - innerHeight"))
                            .intValue());
            Files.write(
                    Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
            driver.manage().window().setSize(size);
        }
    }

    @Override
    public void close() {
        driver.quit();
        service.stop();
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseGet(() -> abort(program + " is not on PATH"));
    }
}
