package dev.trimtab.platform.reporting.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Usage;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.reporting.DecisionRoutes;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.explain.ExplainRoute;
import dev.trimtab.testing.Browser;
import dev.trimtab.testing.MockApiServer;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;

/** The real page and routes in a real browser, over a journal and view of 1,000 nodes and 1,000 workloads. */
class DashboardIT {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>";
    private static final Instant NOW = Instant.parse("2026-01-01T09:00:00Z");
    private static final Journal JOURNAL = new Journal(Set.of());

    private static Vertx vertx;
    private static int port;
    private static ChromeDriver browser;

    private enum Why implements Reason {
        NOT_UNDERUTILIZED,
        BLOCKED_BY_POD,
        STEADY,
        ABOVE_TARGET
    }

    @BeforeAll
    static void start() {
        browser = Browser.start();
        ClusterView view = largeCluster();
        Dashboard dashboard = new Dashboard(
                JOURNAL,
                view,
                () -> Optional.of(new Brakes.Brake(CommonReason.PAUSED, "Paused: " + MARKUP)),
                () -> "leader",
                InstantSource.system());
        dashboard.drawForecastsFrom(workload -> workload.key().name().equals("app-7")
                ? List.of(new ForecastCurves.Curve(
                        MARKUP,
                        List.of(
                                new ForecastCurves.Point(1000, 3.0, null, null, null),
                                new ForecastCurves.Point(1300, null, 5.0, 4.0, 7.0))))
                : List.of());
        dashboard.sample();
        vertx = Vertx.vertx();
        Router router = Router.router(vertx);
        new DecisionRoutes(JOURNAL).addTo(router);
        try (MockApiServer api = new MockApiServer()) {
            new ExplainRoute(JOURNAL, view, api.api(), () -> true).addTo(router);
        }
        dashboard.addTo(router);
        port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .map(HttpServer::actualPort)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.quit();
        }
        if (vertx != null) {
            var _ = vertx.close();
        }
    }

    @BeforeEach
    void open() {
        browser.get("http://127.0.0.1:" + port + "/");
        eventually("#detail-title", "Deployment");
    }

    @AfterEach
    void theConsoleHasNoErrors() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }

    @Test
    void aThousandNodesAreSummedUpByGateAndCanBeSearched() {
        eventually("#groups", "1000 nodes, target 1000", "Underused: 999", "PodsFitElsewhere: 1", "30 of 1000 nodes");
        assertThat(browser.findElements(By.cssSelector("*"))).hasSizeLessThan(5_000);
        find("#node-filter").sendKeys("node-874");
        eventually("#groups tbody", "node-874", "Underused");
        assertThat(browser.findElements(By.cssSelector("#groups tbody tr"))).hasSize(1);
    }

    @Test
    void theFeedIsLiveAndCanBeFiltered() {
        find("#feed-holds").click();
        JOURNAL.record(
                Decision.of(NOW, Scaler.HORIZONTAL, deployment(7), Action.SCALE_UP, Why.ABOVE_TARGET, "New size: 9"));
        eventually("#feed", "scale-up", "New size: 9");
        assertThat(browser.findElements(By.cssSelector("#feed li"))).hasSize(1);
        find("#feed-filter").sendKeys("nothing like it");
        eventually("#feed-note", "No decision matches");
    }

    @Test
    void aWorkloadShowsUsageAgainstRequestReplicasAndItsForecast() {
        eventually("#cluster", "allocatable", "4K", "used", "100", "requested", "250");
        find("#workload-filter").sendKeys("app-7");
        eventually("#workloads tr", "shop/app-7", "100m / 250m");
        find("#workloads tr").click();
        eventually("#detail", "Deployment shop/app-7", "Replicas", "Forecast of " + MARKUP, "upper");
        assertThat(browser.findElements(By.cssSelector("#detail canvas"))).hasSize(4);
    }

    @Test
    void namesAndMessagesStayText() {
        find("#node-filter").sendKeys("PodsFitElsewhere");
        find("#feed-filter").sendKeys("BlockedByPod");
        eventually("#groups tbody", MARKUP);
        eventually("#feed", MARKUP);
        eventually("#banners", MARKUP);
        assertThat(browser.findElements(By.cssSelector("img, b"))).isEmpty();
        assertThat(browser.getTitle()).isEqualTo("Trimtab");
    }

    @Test
    void aPageOfAnotherSiteIsRefused() throws IOException {
        for (String path : List.of("/", "/api/overview", "/api/decisions", "/api/explain")) {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.getOutputStream()
                        .write(("GET " + path + " HTTP/1.1\r\nHost: rebound.example\r\nConnection: close\r\n\r\n")
                                .getBytes(UTF_8));
                assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                        .startsWith("HTTP/1.1 403");
            }
        }
    }

    private static ClusterView largeCluster() {
        ClusterView view = new ClusterView();
        Map<Key, PodUsage> usage = new HashMap<>();
        for (int i = 0; i < 1000; i++) {
            String objects = """
                    [{"kind": "Node", "metadata": {"name": "node-%1$s"}, "status": {"capacity": {"cpu": "4", "memory": "16Gi"}}},
                     {"kind": "Pod", "metadata": {"name": "pod-%1$s", "namespace": "shop", "ownerReferences": [{"kind": "Deployment", "name": "app-%1$s", "controller": true}]},
                      "spec": {"nodeName": "node-%1$s", "containers": [{"name": "c", "resources": {"requests": {"cpu": "250m", "memory": "1Gi"}}}]}}]""".formatted(i);
            Json.documents(objects).forEach(object -> Views.put(view, object));
            Key pod = new Key("shop", "pod-" + i);
            usage.put(
                    pod,
                    new PodUsage(pod, NOW, Duration.ZERO, List.of(new PodUsage.ContainerUsage("c", 100, 1 << 29))));
            Ref node = Kind.NODE.ref(Key.clusterWide("node-" + i), "");
            JOURNAL.record(Decision.hold(
                            NOW,
                            Scaler.NODES,
                            node,
                            i == 5 ? Why.BLOCKED_BY_POD : Why.NOT_UNDERUTILIZED,
                            i == 5 ? MARKUP : "It is busy")
                    .with("group", "pool")
                    .with("gate", i == 5 ? "PodsFitElsewhere" : "Underused"));
            JOURNAL.record(Decision.hold(NOW, Scaler.HORIZONTAL, deployment(i), Why.STEADY, "On target"));
        }
        view.usage(new Usage(NOW, usage, null));
        JOURNAL.record(Decision.hold(
                        NOW, Scaler.NODES, new Ref("", "NodeGroup", Key.clusterWide("pool"), ""), Why.STEADY, "Steady")
                .with("current", 1000)
                .with("target", 1000)
                .with("min", 1)
                .with("max", 2000));
        return view;
    }

    private static Ref deployment(int index) {
        return Kind.of(WorkloadKind.DEPLOYMENT).ref(new Key("shop", "app-" + index), "");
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
