package dev.trimtab.platform.reporting.dashboard;

import static dev.trimtab.platform.reporting.dashboard.DashboardScene.MARKUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.decision.Action;
import dev.trimtab.testing.Browser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The real page in a real browser. */
class DashboardIT {
    private static final List<String> VIEWS = List.of(
            "view=now",
            "view=workloads",
            "view=nodes",
            "view=history",
            workload("app-7"),
            workload("pending"),
            "view=object&kind=Node&name=node-1");

    @AutoClose
    private static DashboardScene scene;

    @AutoClose("quit")
    private static ChromeDriver browser;

    @BeforeAll
    static void start() {
        browser = Browser.start();
        scene = new DashboardScene();
    }

    @AfterEach
    void theConsoleHasNoErrors() {
        browser.get("about:blank");
        assertThat(console()).isEmpty();
    }

    @Test
    void presentProblemsComeFirstAndPastWarningsAreMarkedAsOver() {
        open("");
        eventually(
                "section",
                "What is wrong now",
                "Pods have no node",
                "No group has 64 cores",
                "A metric cannot be read",
                "ResourceQuota shop/team");
        eventually("main", "7,300 a month, estimated", "of 4K on the nodes");
        open("view=history&q=missing");
        eventually(".decisions .chip + .chip", "over");
        open("view=history&q=series");
        eventually(".decisions .chip + .chip", "lasts");
    }

    @Test
    void aQuotaShowsAsReadyAgainstWanted() {
        open("view=workloads&q=held");
        eventually("tbody tr", "2 of 6", "A quota is in the way");
        find("tbody a").click();
        eventually("section", "2 of 6", "ResourceQuota shop/team limits pods to 2");
    }

    @Test
    void aDeferredResizeShowsWhatThePodReallyHasAndWhyItWaits() {
        open(workload("growing"));
        eventually(
                "[data-key=Pods] tbody",
                "50m, 1Gi",
                "waits to be resized to cpu 250m",
                "Deferred: no room on the node");
    }

    @Test
    void theReasonForAWorkloadsReplicasComesBeforeItsPodsAndCharts() {
        open(workload("pending"));
        eventually("section .decisions li", "Replicas stay at 6");
        assertThat(find("section").findElements(By.cssSelector(".decisions li")))
                .hasSize(2);
    }

    @Test
    void requestsUseAndRecommendationShareOneChartAndTheForecastLiesOverThePast() {
        open(workload("app-7"));
        eventually("[data-key='c memory']", "requested", "1Gi", "used", "512Mi", "recommended", "250Mi");
        eventually("[data-key^=Forecast]", "Live error 10%", "now");
        assertThat(find("[data-key^=Forecast] .u-series:nth-child(3) .u-value").getText())
                .isEqualTo("20");
        assertThat(find("main").getText()).doesNotContain("262144k");
    }

    @Test
    void everyWorkloadAndNodeIsFoundWithItsKind() {
        open("view=workloads&q=twin");
        eventually("tbody", "shop/twin Deployment", "shop/twin StatefulSet", "0 of 0");
        open("view=workloads&q=plain");
        eventually("tbody", "HPA");
        open("view=nodes&q=loner");
        eventually("section", "In no group", "loner");
        open("view=nodes");
        eventually("section", "not underutilized: 999", "blocked by pod: 1", "30 of 1000 nodes");
        assertThat(find("main").getText()).doesNotContain("PodsFitElsewhere");
    }

    @Test
    void theAddressHoldsTheWholeView() {
        open("view=workloads");
        eventually("main", "100 of 5006 workloads");
        assertThat(browser.findElements(By.cssSelector("*"))).hasSizeLessThan(2_000);
        find("[name=q]").sendKeys("app-4321");
        browser.navigate().refresh();
        eventually("tbody tr", "app-4321");
        find("tbody a").click();
        eventually("[data-key=Pods]", "pod-4321");
        browser.navigate().back();
        eventually("tbody tr", "shop/app-4321");
        assertThat(find("[name=q]").getDomProperty("value")).isEqualTo("app-4321");
        open("view=object&kind=Pod&namespace=shop&name=pending-3");
        eventually("section", "Pod shop/pending-3", "No group has 64 cores");
        open("view=object&kind=Node&name=node-9");
        eventually("section", "Node node-9", "It is busy");
        open(workload("nobody"));
        eventually("section", "Deployment shop/nobody was not found");
    }

    @Test
    void focusSelectionAndScrollSurviveARedraw() {
        open("view=history");
        eventually(".decisions", "the target was missing");
        browser.executeScript("""
                document.body.style.minHeight = '3000px';
                window.link = document.querySelector('.decisions a');
                link.focus();
                getSelection().selectAllChildren(link);
                scrollTo(0, 400);""");
        scene.journal.record(
                scene.decide("app-9", Action.SCALE_UP, DashboardScene.Why.SUCCESSFUL_RESCALE, "New size: 9"));
        eventually(".decisions", "New size: 9");
        assertThat(
                        browser.executeScript(
                                "return document.activeElement === link && String(getSelection()) === link.textContent && scrollY >= 400"))
                .isEqualTo(true);
    }

    @Test
    void anOutageIsNoticedKeepsTheLastDataAndEndsByItself() {
        open("view=history");
        eventually(".decisions", "the target was missing");
        scene.frozen = true;
        eventually("#banners", "Trimtab does not answer");
        scene.frozen = false;
        scene.stopListening();
        find("[name=q]").sendKeys("missing");
        eventually("#banners", "Failed to fetch");
        assertThat(browser.findElements(By.cssSelector(".decisions li"))).hasSize(1);
        scene.listen(scene.port);
        scene.journal.record(
                scene.decide("app-8", Action.SCALE_UP, DashboardScene.Why.SUCCESSFUL_RESCALE, "No longer missing"));
        eventually(".decisions", "No longer missing");
        assertThat(find("#banners").getText()).doesNotContain("does not answer");
        // The browser itself reports each connection that fails.
        assertThat(console()).allMatch(entry -> entry.getMessage().contains("Failed to load resource: net::"));
    }

    @ParameterizedTest
    @CsvSource({"light, 1400", "dark, 360"})
    void everyViewFitsKeepsTextAsTextAndBreaksNoRuleOfAccessibility(String scheme, int width) throws IOException {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        try {
            for (String view : VIEWS) {
                open(view);
                eventually("#banners", MARKUP);
                assertThat(browser.executeScript(
                                "return document.documentElement.scrollWidth <= document.documentElement.clientWidth"))
                        .as(view)
                        .isEqualTo(true);
                assertThat(browser.findElements(By.cssSelector("img, b"))).isEmpty();
                assertThat(Browser.violations(browser)).as(view).isEmpty();
            }
        } finally {
            browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    @Test
    void aPageOfAnotherSiteIsRefused() throws IOException {
        for (String path : List.of("/", "/api/overview", "/api/decisions", "/api/history")) {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), scene.port)) {
                socket.getOutputStream()
                        .write(("GET " + path + " HTTP/1.1\r\nHost: rebound.example\r\nConnection: close\r\n\r\n")
                                .getBytes(UTF_8));
                assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                        .startsWith("HTTP/1.1 403");
            }
        }
    }

    private static String workload(String name) {
        return "view=object&kind=Deployment&namespace=shop&name=" + name;
    }

    private static void open(String view) {
        browser.get("about:blank");
        browser.get("http://127.0.0.1:" + scene.port + "/#" + view);
    }

    private static List<LogEntry> console() {
        return browser.manage().logs().get(LogType.BROWSER).getAll();
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static void eventually(String selector, String... texts) {
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(find(selector).getText()).contains(texts));
    }
}
