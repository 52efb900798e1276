package dev.trimtab.core.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Pod;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Drains, orders and resizes at their default safety, against the real scheduler, budgets and Eviction API. Each case
 * has a pool or a workload of its own, and all are under way from the start.
 */
class NoHarmIT {
    private static final String KIND = "MachineDeployment";
    private static final String POOL = "node.cluster.x-k8s.io/pool";
    private static final String[] FLAGS = {
        "--scalers=nodes,vertical",
        "--cloud-provider=clusterapi",
        "--leader-elect=false",
        "--scan-interval=1s",
        "--scale-down-unneeded-time=1s",
        "--scale-down-delay-after-add=0s",
        "--scale-down-delay-after-failure=2s",
        "--unremovable-node-recheck-timeout=1s",
        "--node-delete-delay-after-taint=1s",
        "--max-drain-parallelism=9",
        "--metrics-interval=1s",
        "--recommender-interval=1s",
        "--updater-interval=1s"
    };

    @AutoClose
    static TestCluster cluster;

    static ClusterApiCloud cloud;
    static ControllerProcess controller;
    static final Map<String, Integer> FEWEST_READY = new ConcurrentHashMap<>();

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        cloud = ClusterApiCloud.start(cluster.sandbox(), Duration.ofMillis(200))
                .addGroup(KIND, "fixed", 1, 1, 1, "32", "64Gi")
                .addGroup(KIND, "spread", 2, 5, 3, "4", "16Gi")
                .addGroup(KIND, "full", 1, 2, 1, "4", "16Gi")
                .addGroup(KIND, "small", 0, 5, 0, "4", "16Gi")
                .addGroup(KIND, "large", 0, 5, 0, "8", "16Gi")
                .addGroup(KIND, "liar", 0, 5, 0, "2", "16Gi");
        List.of("roamer", "unready", "unreadable", "finishing", "guarded").forEach(NoHarmIT::idleNodeBesideABusyOne);
        nodeCases();
        sizeCases();
        cluster.awaitReadyPods(
                "default",
                "app in (spread,roamer,finishing,guarded,neighbour,filler,slow,restarts,database,batch)",
                22);
        cluster.await(
                "the unready pod runs",
                () -> assertThat(cluster.list("Pod", "default", "app=unready")
                                .getFirst()
                                .at("/status/phase")
                                .asText())
                        .isEqualTo("Running"));
        List.of("roamer", "unready", "unreadable", "finishing", "guarded")
                .forEach(pool -> cluster.patch("Node", node(pool, 1), "{spec: {unschedulable: false}}"));
        cluster.apply(deployment("never", 1, "2", "full", "preemptionPolicy: Never, priorityClassName: polite")
                + deployment("tight", 1, "3500m", "", inPools("small, large"))
                + deployment("fooled", 1, "3", "liar", ""));
        followReadiness();

        controller = cluster.startController(FLAGS);
        cluster.await(
                "the webhook is registered", () -> assertThat(controller.log()).contains("WebhookRegistered"));
        vpa("Deployment", "database", "Recreate", "");
        vpa("CronJob", "cron", "'Off'", "");
        Map.of("slow", "Deployment", "restarts", "Deployment", "batch", "Job").forEach((name, kind) -> {
            vpa(
                    kind,
                    name,
                    name.equals("restarts") ? "InPlaceOrRecreate" : "Recreate, minReplicas: 1",
                    "recommenders: [{name: test}]");
            cluster.patchStatus(
                    "vpa",
                    name,
                    "{status: {recommendation: {containerRecommendations: [{containerName: main, target: {cpu: 200m}, lowerBound: {cpu: 200m}, upperBound: {cpu: 200m}}]}}}");
        });
    }

    @ParameterizedTest
    @CsvSource({"slow,2", "restarts,3"})
    void aWorkloadKeepsItsReadyPodsWhileAllAreResized(String app, int fewest) {
        cluster.await(
                app + " is resized",
                () -> assertThat(cluster.readyPods("default", "app=" + app))
                        .hasSize(4)
                        .allMatch(pod -> pod.at("/status/containerStatuses/0/resources/requests/cpu")
                                .asText()
                                .equals("200m")));
        assertThat(FEWEST_READY.get(app)).isEqualTo(fewest);
    }

    @Test
    void aNewVpaLowersNothing() {
        awaitExplanation("vpa", "database", "Shrinking can begin at");
        assertThat(cluster.get("vpa", "database")
                        .at("/status/recommendation/containerRecommendations/0/target/memory")
                        .asText())
                .isEqualTo("262144k");
        cluster.patch("Deployment", "database", "{spec: {replicas: 3}}");
        assertThat(cluster.awaitReadyPods("default", "app=database", 3))
                .allMatch(pod -> pod.at("/spec/containers/0/resources/limits/memory")
                        .asText()
                        .equals("2Gi"));
        assertThat(evictions("database")).isZero();
    }

    @Test
    void aRunningJobIsLeftToFinish() {
        awaitExplanation("vpa", "batch", "JobRunning");
        assertThat(evictions("batch")).isZero();
    }

    @Test
    void aCronJobWithoutLabelsLearnsFromItsOwnPodsAlone() {
        cluster.await(
                "a target",
                () -> assertThat(cluster.get("vpa", "cron")
                                .at("/status/recommendation/containerRecommendations/0/target/cpu")
                                .asText())
                        .isEqualTo("25m"));
    }

    @Test
    void spreadPodsCauseNeitherADrainNorAnOrder() {
        awaitExplanation("node", node("spread", 0), "topology spread");
        assertThat(evictions("spread")).isZero();
        assertThat(cloud.replicas(KIND, "spread")).isEqualTo(3);
    }

    @Test
    void unreadyPodsUnderAnAlwaysAllowBudgetLetTheirNodeGo() {
        cluster.await(
                "one node", () -> assertThat(cloud.replicas(KIND, "unready")).isOne());
    }

    @ParameterizedTest
    @CsvSource({"unreadable,cannot be read", "finishing,on-completion", "guarded,would not evict"})
    void aNodeThatMustStayIsNeverTouchedAndSaysWhy(String pool, String why) {
        awaitExplanation("node", node(pool, 0), why);
        assertThat(evictions(pool) + evictions("neighbour")).isZero();
        assertThat(cluster.controllerWrites())
                .noneMatch(write -> write.key().name().equals(node(pool, 0))
                        && write.body().toString().contains(DrainMarks.TO_BE_DELETED));
    }

    @Test
    void aPodThatNeverPreemptsGetsANodeBesideExpendablePods() {
        cluster.awaitReadyPods("default", "app=never", 1);
    }

    @Test
    void aDaemonSetWithOnlyALimitIsCountedOnANodeThatDoesNotExistYet() {
        cluster.awaitReadyPods("default", "app=tight", 1);
        assertThat(cluster.controllerWrites())
                .noneMatch(write -> write.key().name().equals("small"));
    }

    @Test
    void whatFailedIsSaidOnceAndIsNotRepeatedByTheNextLeader() {
        cluster.await("both Warnings", () -> {
            assertThat(cluster.eventReasons("Node", node("roamer", 0))).contains("ExpectationFailed");
            assertThat(cluster.eventReasons("Deployment", "fooled")).contains("ExpectationFailed");
            assertThat(cloud.replicas(KIND, "liar")).isZero();
        });
        assertThat(controller.metric("trimtab_decisions_total", "reason=\"ExpectationFailed\""))
                .isGreaterThanOrEqualTo(2);
        cluster.await(
                "they are stored as failures, and no longer as open",
                () -> assertThat(Json.MAPPER
                                .readTree(cluster.get("ConfigMap", "kube-system/trimtab-outcomes")
                                        .at("/data/outcomes")
                                        .asText())
                                .path("failed")
                                .toString())
                        .contains("refused it: Insufficient cpu", node("roamer", 0) + " to be emptied"));
        controller.kill();
        controller = cluster.startController(FLAGS);

        awaitExplanation("node", node("roamer", 0), "FailedBefore");
        awaitExplanation(
                "pod",
                Fields.key(cluster.list("Pod", "default", "app=fooled").getFirst())
                        .name(),
                "bought in vain");
        assertThat(evictions("roamer")).isOne();
        assertThat(cluster.controllerWrites())
                .filteredOn(write -> write.key().name().equals("liar")
                        && write.code() == 200
                        && write.body().at("/spec/replicas").asInt() > 0)
                .hasSize(1);
    }

    /** The second node is too full to go, and is cordoned until the case's pod has landed on the first. */
    private static void idleNodeBesideABusyOne(String pool) {
        cloud.addGroup(KIND, pool, 1, 2, 2, "4", "16Gi");
        cluster.patch("Node", node(pool, 1), "{spec: {unschedulable: true}}");
        cluster.apply(deployment("ballast-" + pool, 1, "3", "", "nodeName: " + node(pool, 1)));
    }

    private static void nodeCases() {
        cluster.patch(KIND, "liar", "{metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/cpu: '4'}}}");
        cluster.apply("""
            {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: polite}, value: 1, preemptionPolicy: Never}
            ---
            {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: expendable}, value: -100}
            ---
            {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}},
              spec: {%s, containers: [{name: main, image: app, resources: {limits: {cpu: 1}}}]}}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: unreadable}, spec: {nodeName: %s, containers: [{name: main, image: app, resources: {requests: {memory: 1Mi}, limits: {memory: '1e102'}}}]}}
            ---
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: guard}, spec: {validations: [{expression: "!request.name.startsWith('guarded')"}],
              matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods/eviction]}]}}}
            ---
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: guard}, spec: {policyName: guard, validationActions: [Deny]}}
            """.formatted(inPools("small, large"), node("unreadable", 0))
                + deployment(
                        "spread",
                        3,
                        "100m",
                        "spread",
                        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: spread}}}]")
                + deployment("roamer", 1, "100m", "roamer", "tolerations: [{operator: Exists}]")
                + deployment("unready", 1, "100m", "unready", "", "ready=false")
                + budget("unready", "minAvailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow")
                + deployment("finishing", 1, "100m", "finishing", "")
                        .replace(
                                "metadata: {labels:",
                                "metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: on-completion}, labels:")
                + deployment("guarded", 1, "100m", "guarded", "")
                + deployment("neighbour", 1, "100m", "guarded", "")
                + deployment("filler", 4, "1", "full", "priorityClassName: expendable"));
    }

    private static void sizeCases() {
        String pod = "{nodeSelector: {" + POOL
                + ": fixed}, restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}]}";
        cluster.apply(deployment("slow", 4, "100m", "fixed", "", "start-delay=4s")
                + deployment("restarts", 4, "100m", "fixed", "", "start-delay=3s")
                        .replace(
                                "image: app",
                                "image: app, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]")
                + budget("restarts", "maxUnavailable: 1")
                + deployment(
                        "database",
                        2,
                        "100m, memory: 2Gi}, limits: {memory: 2Gi",
                        "fixed",
                        "",
                        "age=25h",
                        "cpu=1m",
                        "memory=1Mi")
                + """
            ---
            {apiVersion: batch/v1, kind: Job, metadata: {name: batch}, spec: {backoffLimit: 0, template: {metadata: {labels: {app: batch}}, spec: %1$s}}}
            ---
            {apiVersion: batch/v1, kind: CronJob, metadata: {name: cron}, spec: {schedule: '0 0 1 1 *', suspend: true, jobTemplate: {spec: {template: {metadata: {annotations: {sandbox.trimtab.dev/cpu: 10m}}, spec: %1$s}}}}}
            """.formatted(pod));
        cluster.simulate("Deployment", "slow", "cpu=2");
        cluster.kubectl("create", "job", "cron-1", "--from=cronjob/cron");
    }

    private static void followReadiness() {
        Informer<Pod> pods = cluster.sandbox().cluster().watch(Query.all(Kind.POD), Pods::read);
        cluster.await("the pods are listed", () -> assertThat(pods.synced()).isTrue());
        pods.listen(_ -> List.of("slow", "restarts")
                .forEach(app -> FEWEST_READY.merge(
                        app,
                        (int) pods.all().stream()
                                .filter(pod -> app.equals(pod.labels().get("app")) && pod.ready() && pod.live())
                                .count(),
                        Math::min)));
    }

    private static String deployment(
            String name, int replicas, String cpu, String pool, String spec, String... behaviour) {
        Stream<String> lines = Stream.concat(
                Stream.of(pool).filter(it -> !it.isEmpty()).map(it -> "nodeSelector: {" + POOL + ": " + it + "}"),
                Stream.of(spec)
                        .filter(it -> !it.isEmpty())
                        .flatMap(it -> Json.documents("{" + it + "}").getFirst().propertyStream())
                        .map(field -> field.getKey() + ": " + field.getValue()));
        return TestCluster.deployment(name, replicas, "{requests: {cpu: " + cpu + "}}", behaviour)
                + lines.map(line -> "      " + line + "\n").collect(Collectors.joining());
    }

    private static String inPools(String pools) {
        return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: "
                + POOL + ", operator: In, values: [" + pools + "]}]}]}}}";
    }

    private static String budget(String app, String spec) {
        return "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " + app
                + "}, spec: {selector: {matchLabels: {app: " + app + "}}, " + spec + "}}\n";
    }

    private static void vpa(String kind, String name, String mode, String more) {
        cluster.apply(
                "{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: %s}, spec: {targetRef: {kind: %s, name: %1$s}, updatePolicy: {updateMode: %3$s}, %4$s}}"
                        .formatted(name, kind, mode, more));
    }

    private static String node(String pool, int index) {
        return cloud.machines(pool).stream()
                .map(machine -> Fields.key(machine).name())
                .sorted()
                .toList()
                .get(index);
    }

    private static long evictions(String app) {
        return cluster.controllerWrites().stream()
                .filter(write -> write.resource().endsWith("eviction")
                        && !write.dryRun()
                        && write.key().name().startsWith(app + "-"))
                .count();
    }

    private static void awaitExplanation(String kind, String name, String words) {
        cluster.await(
                name + " says " + words,
                () -> assertThat(controller
                                .get("/api/explain?namespace=default&kind=" + kind + "&name=" + name)
                                .body())
                        .contains(words));
    }
}
