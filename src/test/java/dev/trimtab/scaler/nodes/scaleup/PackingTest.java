package dev.trimtab.scaler.nodes.scaleup;

import static dev.trimtab.testing.Builders.capacity;
import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.requests;
import static dev.trimtab.testing.Builders.spread;
import static dev.trimtab.testing.Builders.term;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig.ClusterLimits;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PackingTest {
    private static final String HOST = "kubernetes.io/hostname";

    private final Scene scene = new Scene();

    @Test
    void largePodsArePackedFirst() {
        scene.group("g", 10);
        scene.pending("a-small", 3, requests("cpu: 1"));
        scene.pending("b-large", 3, requests("cpu: 3"));
        assertThat(scene.orders()).containsExactly("g+3");
    }

    @Test
    void podsThatNeedDifferentGroupsAreServedInOneDecision() {
        scene.group("arm", 5, labels("arch: arm"));
        scene.group("gpu", 5, capacity("nvidia.com/gpu: 1"));
        scene.pending("web", 2, requests("cpu: 1"), "spec: {nodeSelector: {arch: arm}}");
        scene.pending("train", 2, requests("nvidia.com/gpu: 1"));
        assertThat(scene.orders()).containsExactly("arm+1", "gpu+2");
    }

    @Test
    void whatAFullGroupCannotTakeGoesToTheNext() {
        scene.group("small", 2);
        scene.group("wide", 5, capacity("memory: 64Gi"));
        scene.pending("web", 3, requests("cpu: 4, memory: 16Gi"));
        assertThat(scene.orders()).containsExactly("small+2", "wide+1");
    }

    @Test
    void anUnservedPodLearnsTheRuleOfEachGroup() {
        scene.group("full", 0, capacity("cpu: 8"));
        scene.group("small", 5);
        scene.group("tiny", 5, capacity("cpu: 1"));
        scene.group("tainted", 5, capacity("cpu: 8"), "spec: {taints: [{key: gpu, effect: NoSchedule}]}");
        scene.pending("web", 1, requests("cpu: 6"));
        Decision decision = scene.about("web-0");
        assertThat(decision.reason().code()).isEqualTo("NotTriggerScaleUp");
        assertThat(decision.notice()).isEqualTo(Decision.Notice.NORMAL);
        assertThat(decision.message())
                .isEqualTo(
                        "pod didn't trigger scale-up: 1 max node group size reached (full), 2 Insufficient cpu (small, tiny), 1 untolerated taint gpu (tainted)");
    }

    @Test
    void antiAffinityBuysANodeForEachPod() {
        scene.group("g", 10);
        scene.pending("web", 3, term("podAntiAffinity", "web", HOST, ""));
        assertThat(scene.orders()).containsExactly("g+3");
    }

    @Test
    void aPodFollowsTheOneThatItNeedsOntoItsNewNode() {
        scene.group("g", 10);
        scene.pending("cache", 1, requests("cpu: 2"), term("podAffinity", "db", HOST, ""));
        scene.pending("db", 1, requests("cpu: 1"));
        assertThat(scene.orders()).containsExactly("g+1");
        assertThat(scene.about("cache-0").reason()).isEqualTo(ScaleUpReason.TRIGGERED_SCALE_UP);
    }

    @Test
    void zoneSpreadGrowsEachZonesGroup() {
        List.of("a", "b", "c").forEach(zone -> scene.group(zone, 10, labels("zone: " + zone)));
        scene.pending("web", 12, requests("cpu: 2"), spread("web", "zone", "minDomains: 3"));
        assertThat(scene.orders()).containsExactly("a+2", "b+2", "c+2");
    }

    @Test
    void aNewDomainLetsSpreadPodsUseAnOldNodeAgain() {
        scene.group("g", 10);
        scene.node("old");
        scene.resident("first", "old", labels("app: web"));
        scene.pending("web", 3, spread("web", HOST, "minDomains: 2"));
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Test
    void upcomingNodesPreventASecondOrderEvenAfterARestart() {
        scene.group("arm", 5, labels("arch: arm"), capacity("memory: 32Gi"));
        scene.group("x86", 5);
        scene.pending("any", 1, requests("cpu: 3, memory: 15Gi"));
        scene.pending("picky", 1, requests("cpu: 2"), "spec: {nodeSelector: {arch: arm}}");
        scene.accept(scene.plan());
        assertThat(scene.group("arm").target() + scene.group("x86").target()).isEqualTo(2);
        assertThat(scene.about("picky-0").reason()).isEqualTo(ScaleUpReason.WAITING_FOR_NODE);
        scene.restart();
        assertThat(scene.orders()).isEmpty();
    }

    @Test
    void aNodeThatHasNotStartedCountsOnceAsItsTemplate() {
        scene.group("g", 5);
        scene.node("young", "spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}");
        scene.members("g", "young");
        scene.group(scene.group("g"), 1);
        scene.notStarted = Set.of("young");
        scene.limits = new ClusterLimits(2, 100, 1000, Map.of());
        scene.pending("web", 3, requests("cpu: 3"));
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Test
    void aPodGetsNoSecondNodeUntilItsOrderHasArrivedInFull() {
        scene.group("g", 5);
        scene.pending("web", 2, requests("cpu: 3"));
        scene.accept(scene.plan());
        scene.node("first");
        scene.resident("intruder", "first", requests("cpu: 3"));
        scene.members("g", "first");
        scene.group(scene.group("g").withTarget(2), 1);
        assertThat(scene.orders()).isEmpty();
        assertThat(scene.orders()).isEmpty();
        scene.node("second");
        scene.members("g", "first", "second");
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Test
    void anOrderThatWasNotCarriedOutIsMadeAgain() {
        scene.group("g", 5);
        scene.group(scene.group("g").withTarget(1), 1);
        scene.pending("web", 2, requests("cpu: 3"));
        assertThat(scene.orders()).containsExactly("g+1");
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Property(tries = 200, seed = "1")
    void ordersStayWithinBoundsUseEveryNodeAndAreNeverRepeated(@ForAll long seed) {
        Random random = new Random(seed);
        Scene drawn = new Scene();
        drawn.balance(random.nextBoolean(), Set.of("zone"), Set.of());
        drawn.limits = new ClusterLimits(random.nextInt(5, 40), 1000, 10_000, Map.of());
        for (int i = random.nextInt(1, 5); i > 0; i--) {
            drawn.group(
                    "g" + i,
                    random.nextInt(12),
                    capacity("cpu: " + (4 << random.nextInt(2))),
                    labels("zone: z" + random.nextInt(3)));
        }
        for (int i = random.nextInt(1, 7); i > 0; i--) {
            String app = "w" + i;
            List<String> rules = List.of(
                    "",
                    "",
                    "spec: {nodeSelector: {zone: z1}}",
                    term("podAntiAffinity", app, HOST, ""),
                    spread(app, "zone", ""),
                    spread(app, HOST, ""));
            drawn.pending(
                    app,
                    random.nextInt(1, 9),
                    requests("cpu: " + random.nextInt(1, 45) + "00m, memory: " + random.nextInt(1, 9) + "Gi"),
                    rules.get(random.nextInt(rules.size())));
        }
        int waiting = drawn.view.unboundPods().size();
        ScaleUpPlan plan = drawn.plan();
        assertThat(plan.orders())
                .allMatch(order -> order.newTarget() <= order.group().max());
        assertThat(plan.snapshot().nodes())
                .hasSizeLessThanOrEqualTo(drawn.limits.nodes())
                .allMatch(node -> !node.pods().isEmpty()
                        && node.requestedCpuMillis()
                                <= node.node().allocatable().cpuMillis());
        assertThat(plan.decisions().size()
                        + plan.orders().stream()
                                .mapToInt(order -> order.decisions().size())
                                .sum())
                .isEqualTo(waiting);
        List<Ref> served = plan.orders().stream()
                .flatMap(order -> order.decisions().stream())
                .map(Decision::subject)
                .toList();
        drawn.accept(plan);
        assertThat(drawn.plan().orders().stream().flatMap(order -> order.decisions().stream()))
                .noneMatch(decision -> served.contains(decision.subject()));
        // Where some pods went without, a fresh packing may seat those and rightly order for others.
        if (served.size() == waiting) {
            drawn.restart();
            assertThat(drawn.orders()).as("after a restart").isEmpty();
        }
    }
}
