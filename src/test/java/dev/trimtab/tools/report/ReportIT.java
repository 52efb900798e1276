package dev.trimtab.tools.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Resources;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.history.HistoryServer;
import dev.trimtab.lab.sandbox.history.RemoteWrite;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Shell;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.testing.Browser;
import dev.trimtab.testing.SharedData;
import dev.trimtab.testing.TestCluster;
import dev.trimtab.testing.Tool;
import dev.trimtab.tools.input.CsvOptions;
import dev.trimtab.tools.input.SeriesCsv;
import dev.trimtab.tools.input.UsageCsv;
import dev.trimtab.tools.report.read.HistorySteps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

/** The command itself, on a real control plane with nothing installed and a real Prometheus. No test changes the cluster. */
@Tag("native")
class ReportIT {
    private static final Duration STEP = Duration.ofMinutes(5);
    private static final int STEPS = 7 * 288;
    private static final List<String> TRACES = List.of("nab_elb_requests", "nasa_http", "azure_vm_cpu");
    private static final String SECRET = "hunter2";

    @AutoClose
    static TestCluster cluster;

    static HistoryServer history;
    static Instant start;
    static Path prices;
    static Path scenario;
    static JsonNode report;
    static final StringBuilder USAGE = new StringBuilder("workload," + UsageCsv.HEADER + "\n");

    @BeforeAll
    static void fill() throws IOException {
        Path traces = SharedData.path("traces");
        cluster = TestCluster.start(
                new SandboxOptions().withoutCrds().withoutHpaController().withAuditLog());
        Workspace workspace = cluster.sandbox().workspace();
        history = new HistoryServer(workspace);
        start = HistorySteps.before(Instant.now(), STEP, STEP).end().minus(STEP.multipliedBy(STEPS));
        prices = workspace.write("prices.csv", "type,usd_per_hour\nm6i.xlarge,0.192\n");
        scenario = workspace.directory().resolve("week.yaml");
        IntStream.rangeClosed(1, 6).forEach(number -> {
            cluster.sandbox()
                    .machines()
                    .add(SandboxMachine.named("node-" + number)
                            .withLabels(Map.of(PriceList.INSTANCE_TYPE, "m6i.xlarge")));
            history.write(RemoteWrite.series(
                    start,
                    STEP.multipliedBy(STEPS),
                    STEP,
                    _ -> 1,
                    "__name__",
                    "kube_node_info",
                    "node",
                    "node-" + number));
        });
        cluster.createNamespace("shop");
        cluster.createNamespace("batch");

        // The first one's name begins the others'.
        List<String> names = List.of("web", "web-worker", "web-2");
        for (int each = 0; each < names.size(); each++) {
            cluster.apply(TestCluster.deployment(
                    "shop/" + names.get(each),
                    2,
                    "{requests: {cpu: 2, memory: 4Gi}}, env: [{name: PASSWORD, value: " + SECRET + "}], args: ["
                            + SECRET + "]"));
            replay(
                    names.get(each),
                    SeriesCsv.read(traces.resolve(TRACES.get(each) + ".csv"), CsvOptions.DEFAULT, null));
        }
        cluster.apply(TestCluster.deployment(
                        "shop/api", 2, "{requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 1, memory: 1Gi}}")
                + """
    ---
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {namespace: shop, name: api}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api},
      minReplicas: 1, maxReplicas: 2, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}}
    """);
        for (String pod : List.of("api-7b9d5d4f8c-bbbbb", "api-7b9d5d4f8c-ccccc")) {
            history.add(
                    new HistoryServer.Run(
                            new Key("shop", pod),
                            "main",
                            start,
                            Duration.ofMinutes(1),
                            5 * STEPS,
                            _ -> 0.6,
                            _ -> 200 << 20),
                    "kubelet");
        }
        ofApi("container_cpu_cfs_periods_total", age -> 10.0 * age);
        ofApi("container_cpu_cfs_throttled_periods_total", age -> 3.0 * age);
        ofApi("kube_pod_container_status_last_terminated_reason", _ -> 1, "reason", "OOMKilled");
        cluster.apply(TestCluster.deployment("batch/fresh", 1, "{requests: {cpu: 1}}", "cpu=10m", "memory=20Mi")
                .replace(
                        "metadata: {labels:",
                        "metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'}, labels:"));
        cluster.awaitReadyPods("shop", "app", 8);
        cluster.awaitReadyPods("batch", "app", 1);
        report = Json.parse(report("-o", "json", "--scenario=" + scenario));
    }

    /** Two pods at a time, replaced by a rollout every second day, and scraped by two jobs each minute. */
    private static void replay(String name, Series trace) {
        double most =
                Arrays.stream(trace.values()).filter(Double::isFinite).max().orElseThrow();
        for (int first = 0; first < STEPS; first += 576) {
            int from = first;
            int steps = Math.min(576, STEPS - from);
            for (int replica = 1; replica <= 2; replica++) {
                double share = 0.5 * replica / most;
                IntToDoubleFunction cores = step -> Math.rint(1000
                                * share
                                * (Double.isFinite(trace.value(from + step)) ? trace.value(from + step) : 0))
                        / 1000;
                IntToDoubleFunction bytes = step -> Math.rint(3e8 + 1e9 * cores.applyAsDouble(step));
                String pod = name + "-5d4f8c7b" + from / 576 + "-x7k2" + replica;
                history.add(
                        new HistoryServer.Run(
                                new Key("shop", pod),
                                "main",
                                start.plus(STEP.multipliedBy(from)),
                                Duration.ofMinutes(1),
                                5 * steps,
                                scrape -> cores.applyAsDouble((scrape - 1) / 5),
                                scrape -> bytes.applyAsDouble((scrape - 1) / 5)),
                        "kubelet",
                        "cadvisor");
                IntStream.range(0, steps)
                        .forEach(step -> USAGE.append("%s,%s,%s,main,%s,%d%n"
                                .formatted(
                                        name,
                                        start.plus(STEP.multipliedBy(from + step + 1L)),
                                        pod,
                                        cores.applyAsDouble(step),
                                        (long) bytes.applyAsDouble(step))));
            }
        }
    }

    private static void ofApi(String metric, LongToDoubleFunction values, String... more) {
        history.write(RemoteWrite.series(
                start,
                STEP.multipliedBy(STEPS),
                STEP,
                values,
                ObjectArrays.concat(
                        new String[] {
                            "__name__", metric, "container", "main", "namespace", "shop", "pod", "api-7b9d5d4f8c-bbbbb"
                        },
                        more,
                        String.class)));
    }

    /** Without its progress. */
    private static String report(String... flags) {
        return run(ObjectArrays.concat(
                new String[] {
                    "report",
                    "--kubeconfig=" + cluster.sandbox().plane().kubeconfig(Account.TRIMTAB),
                    "--prometheus-url=" + history.address(),
                    "--node-prices=" + prices
                },
                flags,
                String.class));
    }

    private static String run(String... arguments) {
        return Tool.trimtab().run(arguments).success();
    }

    private static JsonNode workload(JsonNode in, String name) {
        return in.path("workloads")
                .valueStream()
                .filter(each -> each.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theSizesAreThoseOfRecommendOnTheSameData() {
        JsonNode recommended = Json.parse(run(
                "recommend",
                "-o",
                "json",
                cluster.sandbox()
                        .workspace()
                        .write("usage.csv", USAGE.toString())
                        .toString()));

        assertThat(recommended).hasSize(TRACES.size());
        recommended.forEachEntry((name, advice) -> {
            Resources target = Fields.resources(advice.path("target"));
            assertThat(Fields.resources(
                            workload(report, name.replace("/main", "")).at("/containers/0/recommended")))
                    .as(name)
                    .isEqualTo(target.with(
                            Resources.MEMORY, target.orZero(Resources.MEMORY).roundedUpToMebibytes()));
        });
    }

    @Test
    void underAnHpaCpuFollowsTotalDemandAndAContainerThatWasKilledKeepsItsMemory() {
        JsonNode api = workload(report, "api");

        // 1.2 cores at 50% of two pods need 1200m each, and get a quarter more.
        assertThat(Fields.map(api.at("/containers/0/recommended")))
                .containsOnly(entry("cpu", "1500m"), entry("memory", "1Gi"));
        assertThat(api.path("monthlySaving").asDouble()).isNegative();
        assertThat(report.path("risks")
                        .valueStream()
                        .map(risk -> risk.path("name").asText() + " "
                                + risk.path("risk").asText()))
                .containsExactly("api OUT_OF_MEMORY", "api THROTTLED", "fresh NO_REQUEST", "api AT_MAXIMUM");
    }

    @Test
    void aSampleIsMarkedAsTooShortAndShrinksNothing() {
        JsonNode fresh = workload(report, "fresh");

        assertThat(fresh.path("history").asText()).isEqualTo("sampling");
        assertThat(fresh.at("/containers/0/tooShortToShrink").asBoolean()).isTrue();
        assertThat(Fields.map(fresh.at("/containers/0/recommended")))
                .containsOnly(entry("cpu", "1"), entry("memory", "250Mi"));
    }

    @Test
    void theTotalsComeFromTheNodesThatRemainAndNothingIsWritten() {
        assertThat(report.at("/monthlyCost/now").asDouble()).isEqualTo(840.96);
        // The pods all but fill two nodes, so where the scheduler put them decides whether the third can be emptied.
        assertThat(tuple(
                        report.at("/nodes/after").asInt(),
                        report.at("/monthlyCost/after").asDouble()))
                .isIn(tuple(2, 280.32), tuple(3, 420.48));
        assertThat(report.path("remainingNodes"))
                .hasSize(report.at("/nodes/after").asInt());
        assertThat(report.path("remainingNodes").findValuesAsText("keptBy"))
                .anyMatch(why -> why.contains("safe-to-evict"))
                .anyMatch(why -> why.contains("Insufficient cpu"));
        assertThat(cluster.controllerWrites()).isEmpty();
    }

    @Test
    void everyPatchIsOneThatTheApiServerTakes() {
        assertThat(report.path("workloads").findValuesAsText("patch"))
                .hasSize(5)
                .allSatisfy(command -> assertThat(cluster.kubectl(Stream.concat(
                                        Shell.commands(command).getFirst().stream()
                                                .skip(1),
                                        Stream.of("--dry-run=server"))
                                .toArray(String[]::new)))
                        .endsWith("patched\n"));
    }

    @Test
    void theTableLeadsWithTheTotalAndFitsATerminal() {
        String table = report();

        assertThat(table)
                .startsWith("This cluster costs 840.96 a month, and could cost "
                        + report.at("/monthlyCost/after").asText())
                .containsSubsequence("Risks", "WORKLOAD", "What keeps each remaining node");
        assertThat(table.lines()).allMatch(line -> line.length() <= 80);
    }

    @Test
    void aNamespaceAndASelectorNarrowTheWorkloads() {
        assertThat(report("-o", "csv", "-n", "shop", "-l", "app in (api, fresh)")
                        .lines()
                        .skip(1))
                .singleElement()
                .asString()
                .startsWith("shop,Deployment,api,main,2,1,0.6,1.5,1073741824,209715200,1073741824,")
                .endsWith("OUT_OF_MEMORY THROTTLED AT_MAXIMUM");
    }

    @Test
    void withRightsInOneNamespaceAndNoPrometheusItReportsTheRestAndSaysWhatIsMissing() {
        cluster.apply("""
    {apiVersion: v1, kind: ServiceAccount, metadata: {namespace: shop, name: reader}}
    ---
    {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {namespace: shop, name: reader}, rules: [{apiGroups: ['', apps], resources: [pods, deployments, replicasets], verbs: [list]}]}
    ---
    {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: shop, name: reader},
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}, subjects: [{kind: ServiceAccount, namespace: shop, name: reader}]}
    """);
        JsonNode partial = Json.parse(run(
                "report",
                "-o",
                "json",
                "-n",
                "shop",
                "--kubeconfig=" + cluster.sandbox().kubeconfigOf("shop", "reader"),
                "--prometheus-url=" + history.address() + "/absent"));

        assertThat(partial.path("workloads"))
                .hasSize(4)
                .allMatch(each -> each.path("monthlySaving").asDouble() == 0
                        && each.path("monthlyCost").asDouble() > 0);
        assertThat(partial.path("pricesEstimated").asBoolean()).isTrue();
        assertThat(partial.has("nodes")).isFalse();
        assertThat(partial.path("missing").toString()).contains("nodes", "Prometheus answered HTTP 404", "metrics API");
    }

    @Test
    void theScenarioHoldsNoSecretAndReplaysTheWeekBesideTheRecordedNodes() throws IOException {
        assertThat(Files.readString(scenario)).doesNotContain(SECRET, "PASSWORD");
        JsonNode replay =
                Json.parse(run("simulate", "-o", "json", scenario.toString(), "--", "--scale-down-enabled=false"));

        double recorded = replay.at("/recorded/nodeHours").asDouble();
        List<Double> hours = replay.path("variants")
                .valueStream()
                .map(variant -> variant.path("nodeHours").asDouble())
                .toList();
        assertThat(recorded).isCloseTo(6 * 7 * 24, withinPercentage(1));
        assertThat(hours.getLast()).as("without scale-down, as it was recorded").isEqualTo(recorded);
        assertThat(hours.get(2))
                .as("right-sized")
                .isCloseTo(2 * 7 * 24, withinPercentage(2))
                .isLessThan(hours.getFirst());
    }

    @Test
    void thePageSortsAndOpensAWorkloadInABrowser() {
        Path page = cluster.sandbox().workspace().write("report.html", report("-o", "html"));
        ChromeDriver browser = Browser.start();
        try {
            browser.get(page.toUri().toString());
            browser.findElement(By.xpath("//th/button[.='Workload']")).click();
            List<WebElement> names = browser.findElements(By.className("open"));
            assertThat(names)
                    .extracting(WebElement::getText)
                    .containsExactly("batch/fresh", "shop/api", "shop/web", "shop/web-2", "shop/web-worker");

            names.get(1).click();
            assertThat(browser.findElements(By.tagName("svg")))
                    .filteredOn(WebElement::isDisplayed)
                    .hasSize(2);
            assertThat(browser.findElements(By.tagName("pre")))
                    .filteredOn(WebElement::isDisplayed)
                    .extracting(WebElement::getText)
                    .containsExactly(workload(report, "api").path("patch").asText());
        } finally {
            browser.quit();
        }
    }
}
