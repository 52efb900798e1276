package dev.trimtab.tools.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.lab.sandbox.history.HistoryServer;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.Shell;
import dev.trimtab.testing.TestCluster;
import dev.trimtab.testing.Tool;
import dev.trimtab.tools.report.read.HistorySteps;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A report's advice is carried out: its patches by kubectl, and its nodes by the controller. */
class AdviceIT {
    private static final String KIND = "MachineDeployment";

    @AutoClose
    final TestCluster cluster =
            TestCluster.start(new SandboxOptions().withoutCrds().withoutResourceMetrics());

    @Test
    void theNodesThatRemainAndTheirCostAreWithinOneNodeOfWhatItSaid() {
        ClusterApiCloud cloud = ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1))
                .addGroup(KIND, "large", 0, 6, 5, "8", "64Gi")
                .addGroup(KIND, "small", 0, 10, 0, "4", "16Gi");
        Map<String, Double> prices = Map.of("large", 0.5, "small", 0.19);
        prices.forEach((group, price) -> cluster.annotate(KIND, group, Price.ANNOTATION, price.toString()));
        HistoryServer history = new HistoryServer(cluster.sandbox().workspace());
        Duration step = Duration.ofMinutes(5);
        Instant start = HistorySteps.before(Instant.now(), step, step).end().minus(Duration.ofDays(2));
        for (int number = 1; number <= 5; number++) {
            double cores = 0.25 * number;
            cluster.apply(TestCluster.deployment("app-" + number, 3, "{requests: {cpu: 2, memory: 8Gi}}")
                    + (number > 1 ? "" : """
          affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: app-1}}}]}}
    """));
            history.add(
                    new HistoryServer.Run(
                            new Key("default", "app-" + number + "-5d4f8c7b9d-x7k2p"),
                            "main",
                            start,
                            step,
                            576,
                            _ -> cores,
                            _ -> 1 << 30),
                    "kubelet");
        }
        cluster.awaitReadyPods("default", "app", 15);

        JsonNode report = Json.parse(Tool.trimtab()
                .run(
                        "report",
                        "-o",
                        "json",
                        "--kubeconfig=" + cluster.sandbox().kubeconfig(),
                        "--prometheus-url=" + history.address())
                .success());
        assertThat(report.at("/monthlyCost/now").asDouble()).isEqualTo(5 * 0.5 * 730);
        assertThat(report.at("/monthlyCost/after").asDouble())
                .isLessThan(report.at("/monthlyCost/rightSized").asDouble());
        report.path("workloads")
                .findValuesAsText("patch")
                .forEach(command -> cluster.kubectl(
                        Shell.commands(command).getFirst().stream().skip(1).toArray(String[]::new)));
        cluster.await(
                "the rollouts",
                () -> assertThat(cluster.list("Pod", "default").stream().map(Pods::read))
                        .hasSize(15)
                        .allMatch(pod -> pod.serves() && pod.requests().memoryBytes() < 2L << 30));

        cluster.startController(
                "--scalers=nodes",
                "--cloud-provider=clusterapi",
                "--expander=price",
                "--consolidate",
                "--scan-interval=200ms",
                "--scale-down-unneeded-time=1s",
                "--scale-down-delay-after-add=1s",
                "--scale-down-delay-after-failure=1s",
                "--unremovable-node-recheck-timeout=1s",
                "--node-delete-delay-after-taint=0s");
        Runnable asItSaid = () -> {
            assertThat(cluster.list("Node", "").size())
                    .isCloseTo(report.at("/nodes/after").asInt(), within(1));
            assertThat(prices.entrySet().stream()
                            .mapToDouble(group -> 730 * group.getValue() * cloud.replicas(KIND, group.getKey()))
                            .sum())
                    .isCloseTo(report.at("/monthlyCost/after").asDouble(), within(730 * prices.get("small") + 0.01));
        };
        cluster.await("the advice is carried out", Duration.ofMinutes(3), asItSaid::run);
        cluster.awaitReadyPods("default", "app", 15);
    }
}
