package dev.trimtab.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** A headless Chromium that reaches loopback alone. Without one a test is skipped, or with {@code CI=true} fails. */
public final class Browser {
    private Browser() {}

    public static ChromeDriver start() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium", "chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1400,1000",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver", "chromium-driver"))
                        .build(),
                options);
    }

    /** The violations of axe-core's rules on the open page, each with its elements. */
    public static String violations(ChromeDriver browser) throws IOException {
        browser.executeScript(Resources.toString(Resources.getResource("axe.min.js"), UTF_8));
        return String.valueOf(
                browser.executeAsyncScript(
                        "axe.run({preload: false}).then(found => arguments[0](found.violations.map(rule => rule.id + ': ' + rule.nodes.slice(0, 3).map(node => node.html + node.failureSummary)).join('\\n')))"));
    }

    /** A program that tests do not install themselves. */
    public static File onPath(String program, String debianPackage) {
        Optional<File> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
        String missing = program + " is not on PATH; Debian has it in " + debianPackage;
        if ("true".equals(System.getenv("CI"))) {
            assertThat(found).as(missing).isPresent();
        } else if (found.isEmpty()) {
            System.err.println("Skipping a test: " + missing);
            Assumptions.abort(missing);
        }
        return found.orElseThrow();
    }
}
