package dev.trimtab.scaler.vertical.live;

import static dev.trimtab.scaler.vertical.live.Scenario.VPA;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.plane.AuditEntry;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.testing.TestCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Admission, eviction and resizing on the real API server. The scenarios start together, so their waits overlap. */
class UpdaterIT {
    private static final String SMALL = "{requests: {cpu: 100m, memory: 50Mi}, limits: {cpu: 400m, memory: 100Mi}}";
    private static final String BOUNDS =
            "resourcePolicy: {containerPolicies: [{containerName: '*', minAllowed: {cpu: 100m, memory: 50Mi}, maxAllowed: %s}]}";

    @AutoClose
    static TestCluster cluster;

    static ControllerProcess controller;
    static final Map<String, List<String>> FIRST_PODS = new HashMap<>();

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        controller = cluster.launchController(
                Map.of(),
                "--scalers=vertical",
                "--metrics-interval=1s",
                "--recommender-interval=2s",
                "--updater-interval=3s",
                "--feature-gates=InPlace=true,CPUStartupBoost=true");
        cluster.addNodes(4);
        List<Scenario> all = List.of(
                Scenario.in(cluster, "hamster").deploy(2, SMALL, "cpu=500m", "memory=1Mi"),
                Scenario.in(cluster, "capped").deploy(2, SMALL, "cpu=500m", "memory=1Mi"),
                Scenario.in(cluster, "budget")
                        .deploy(2, SMALL)
                        .with(
                                "policy/v1",
                                "PodDisruptionBudget",
                                "{minAvailable: 2, selector: {matchLabels: {app: app}}}"),
                Scenario.in(cluster, "range")
                        .with("v1", "LimitRange", "{limits: [{type: Container, max: {cpu: 800m}}]}")
                        .deploy(2, SMALL),
                Scenario.in(cluster, "quota")
                        .with("v1", "ResourceQuota", "{hard: {limits.memory: 4Gi}}")
                        .deploy(2, "{requests: {memory: 128Mi}, limits: {memory: 1280Mi}}"),
                Scenario.in(cluster, "oom")
                        .deploy(2, "{requests: {memory: 500Mi}, limits: {memory: 500Mi}}", "metrics=false"),
                Scenario.in(cluster, "pressure").deploy(2, SMALL, "metrics=false"),
                Scenario.in(cluster, "resize").deploy(2, "{requests: {memory: 200Mi}}", "resize=Error"),
                Scenario.in(cluster, "fallback").deploy(2, SMALL, "resize=Infeasible"),
                Scenario.in(cluster, "huge").deploy(2, SMALL));
        all.forEach(scenario -> FIRST_PODS.put(scenario.namespace(), scenario.awaitUids(2)));
        controller.awaitReady();
        cluster.await(
                "the webhook answers",
                () -> assertThat(scenario("default")
                                .tryVpa("{targetRef: {kind: Deployment, name: app}}")
                                .body()
                                .at("/spec/updatePolicy/updateMode")
                                .asText())
                        .isEqualTo("Recreate"));

        scenario("hamster").vpa("Auto", BOUNDS.formatted("{cpu: 1, memory: 500Mi}"));
        scenario("capped").vpa("Auto", BOUNDS.formatted("{cpu: 400m, memory: 100Mi}"));
        scenario("budget").fixedVpa("Recreate").recommend("{cpu: 200m}");
        scenario("range").fixedVpa("Recreate").recommend("{cpu: 500m}");
        scenario("quota").fixedVpa("Recreate").recommend("{memory: 768Mi}");
        scenario("oom").vpa("Recreate", "");
        scenario("pressure").vpa("Off", "");
        scenario("resize").fixedVpa("InPlace").recommend("{memory: 300Mi}");
        scenario("fallback").fixedVpa("InPlaceOrRecreate").recommend("{cpu: 150m}");
        scenario("huge").fixedVpa("Initial").recommend("{memory: 40Gi}");
    }

    @Test
    void theHamstersAreEvictedOneAtATimeAndComeBackWithProportionalLimits() {
        Scenario hamster = scenario("hamster");
        hamster.awaitSizes("requests/cpu", "587m", "587m");

        assertThat(hamster.sizes("requests/memory")).containsOnly("262144k");
        assertThat(hamster.sizes("limits/cpu")).containsOnly("2348m");
        assertThat(hamster.sizes("limits/memory")).containsOnly("500Mi");
        assertThat(Fields.annotations(hamster.pods().getFirst()))
                .containsEntry("vpaObservedContainers", "main")
                .containsEntry(
                        "vpaUpdates",
                        "Pod resources updated by app: container 0: cpu request, memory request, cpu limit, memory limit");
        List<AuditEntry> evictions = hamster.evictions();
        assertThat(evictions).hasSize(2);
        cluster.await("Events", () -> {
            assertThat(cluster.eventReasons(VPA, hamster.name())).contains("EvictedPod");
            assertThat(cluster.eventReasons("Pod", evictions.getFirst().key().toString()))
                    .contains("EvictedByVPA");
        });
        assertThat(cluster.kubectl("get", "vpa", "-n", "hamster", "-o", "wide"))
                .containsPattern(
                        "NAME +MODE +CPU +MEM +PROVIDED +AGE +MINREPLICAS +OOMSECONDS\\s+app +Auto +587m +262144k +True");
        cluster.await(
                "metrics",
                () -> assertThat(controller.metrics())
                        .contains(
                                "vpa_updater_evicted_pods_total{",
                                "vpa_updater_controlled_pods_total{",
                                "vpa_recommender_vpa_objects_count{",
                                "vpa_admission_controller_admission_pods_total{"));
    }

    @Test
    void maxAllowedCapsTheTargetAndLeavesTheUncappedOne() {
        Scenario capped = scenario("capped");
        capped.awaitSizes("requests/cpu", "400m", "400m");

        assertThat(capped.sizes("requests/memory")).containsOnly("100Mi");
        assertThat(Fields.map(capped.advice().path("target"))).isEqualTo(Map.of("cpu", "400m", "memory", "100Mi"));
        assertThat(Fields.map(capped.advice().path("uncappedTarget")))
                .isEqualTo(Map.of("cpu", "587m", "memory", "262144k"));
    }

    @Test
    void aPodDisruptionBudgetHoldsEvictionsUntilItIsRelaxed() {
        Scenario budget = scenario("budget");
        cluster.await(
                "the hold",
                () -> assertThat(controller.get("/api/decisions").body())
                        .contains("has no disruption left in PodDisruptionBudget budget/app"));
        assertThat(budget.evictions()).isEmpty();

        cluster.patch("PodDisruptionBudget", budget.name(), "{spec: {minAvailable: 1}}");
        budget.awaitSizes("requests/cpu", "200m", "200m");
    }

    @Test
    void aLimitRangeCapsTheRequestSoThatTheLimitFits() {
        scenario("range").awaitSizes("limits/cpu", "800m", "800m");
        assertThat(scenario("range").sizes("requests/cpu")).containsOnly("200m");
    }

    @Test
    void aQuotaStopsEvictionsAndStillAdmitsAPodDeletedByHand() {
        Scenario quota = scenario("quota");
        assertThat(quota.awaitCondition("UpdateBlocked", "QuotaExceeded")
                        .path("message")
                        .asText())
                .contains("quota/app", "limits.memory");

        cluster.delete("Pod", Fields.key(quota.pods().getFirst()).toString());
        cluster.await(
                "a replacement",
                () -> assertThat(quota.pods().stream().map(Fields::uid))
                        .hasSize(2)
                        .isNotEqualTo(FIRST_PODS.get("quota")));

        assertThat(quota.sizes("limits/memory"))
                .allMatch(limit -> Quantity.parse(limit).compareTo(Quantity.parse("2816Mi")) <= 0);
        assertThat(quota.evictions()).isEmpty();
    }

    @Test
    void anOomKillWithoutMetricsRaisesTheTargetAndReplacesThePod() {
        Scenario oom = scenario("oom");
        cluster.sandbox().kubelets().oomKill(Fields.key(oom.pods().getFirst()), "main");

        cluster.await(
                "a larger pod",
                () -> assertThat(oom.sizes("requests/memory"))
                        .anyMatch(request -> Quantity.parse(request).compareTo(Quantity.parse("600Mi")) >= 0));
    }

    @Test
    void aKubeletsEvictionForMemoryCountsAsAnOomKill() {
        Scenario pressure = scenario("pressure");
        cluster.apply("""
                apiVersion: v1
                kind: Event
                metadata:
                  namespace: pressure
                  name: evicted
                  annotations: {offending_containers: main, offending_containers_usage: 1Gi, starved_resource: memory}
                reason: Evicted
                involvedObject: {kind: Pod, namespace: pressure, name: %s}
                """.formatted(Fields.key(pressure.pods().getFirst()).name()));

        cluster.await(
                "the bump",
                () -> assertThat(Fields.resources(pressure.advice().path("target"))
                                .memoryBytes())
                        .isGreaterThan((long) (1.2 * (1 << 30))));
    }

    @Test
    void aPassingResizeErrorIsNotRememberedAsInfeasible() {
        Scenario resize = scenario("resize");
        resize.awaitSizes("requests/memory", "300Mi", "300Mi");
        resize.awaitCondition("UpdateBlocked", "InPlaceResizeSkipped");

        cluster.simulate("Deployment", resize.name(), "resize");
        resize.recommend("{memory: 400Mi}");

        cluster.await(
                "both run with 400Mi",
                () -> assertThat(resize.pods())
                        .extracting(pod -> pod.at("/status/containerStatuses/0/resources/requests/memory")
                                .asText())
                        .containsExactly("400Mi", "400Mi"));
        assertThat(resize.awaitUids(2)).isEqualTo(FIRST_PODS.get("resize"));
        assertThat(Fields.annotations(resize.pods().getFirst())).containsEntry("vpaInPlaceUpdated", "true");
    }

    @Test
    void anInfeasibleResizeFallsBackToEviction() {
        cluster.await(
                "both are replaced",
                () -> assertThat(scenario("fallback").evictions()).hasSize(2));
        scenario("fallback").awaitSizes("requests/cpu", "150m", "150m");
    }

    @Test
    void aTargetBeyondEveryNodeIsCappedAndReported() {
        Scenario huge = scenario("huge");
        huge.awaitCondition("RecommendationCapped", "CappedByNodeSize");

        JsonNode admitted = cluster.send(
                "POST",
                Kind.POD.path("huge") + "?dryRun=All",
                ApiServer.JSON,
                Scenario.twinOf(huge.pods().getFirst()));
        assertThat(admitted.at("/spec/containers/0/resources/requests/memory").asText())
                .isEqualTo("16Gi");
    }

    @Test
    void aStartupBoostIsGivenAtAdmissionAndTakenBackInPlace() {
        Scenario boost = Scenario.in(cluster, "boost").vpa("Off", "startupBoost: {cpu: {type: Factor, factor: 3}}");
        boost.awaitCondition("NoPodsMatched", "NoPodsMatched");
        boost.deploy(1, SMALL, "ready=false");
        cluster.await(
                "the boost",
                () -> assertThat(cluster.list("Pod", "boost"))
                        .extracting(pod -> pod.at("/spec/containers/0/resources/limits/cpu")
                                .asText())
                        .containsExactly("1200m"));

        cluster.simulate("Deployment", boost.name(), "ready");
        boost.awaitSizes("limits/cpu", "400m");
        cluster.await(
                "the annotation goes",
                () -> assertThat(Fields.annotations(boost.pods().getFirst()))
                        .doesNotContainKey("vpaCpuStartupBoost/main"));
    }

    @Test
    void anInvalidVpaIsRefusedWithTheFieldNamed() {
        Reply reply = scenario("default")
                .tryVpa("{targetRef: {kind: Deployment, name: app}, " + BOUNDS.formatted("{cpu: 50m}") + "}");

        assertThat(reply.ok()).isFalse();
        assertThat(reply.problem()).contains("spec.resourcePolicy.containerPolicies[0].maxAllowed.cpu");
    }

    @Test
    void aCustomKindIsFoundThroughItsScale() {
        Scenario custom = Scenario.in(cluster, "custom").deploy(1, SMALL, "cpu=500m");
        custom.defineHerds();
        cluster.await(
                "the kind is served", () -> custom.with("example.com/v1", "Herd", "{replicas: 1, selector: app=app}"));
        custom.with("autoscaling.k8s.io/v1", VPA, "{targetRef: {apiVersion: example.com/v1, kind: Herd, name: app}}");

        cluster.await(
                "a recommendation",
                () -> assertThat(custom.advice().at("/target/cpu").asText()).isEqualTo("587m"));
    }

    private static Scenario scenario(String namespace) {
        return new Scenario(cluster, namespace);
    }
}
