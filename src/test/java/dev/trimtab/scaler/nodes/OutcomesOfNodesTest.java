package dev.trimtab.scaler.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Selector;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the node scaler makes of orders and drains that do not work out. */
class OutcomesOfNodesTest {
    private final World world = new World(World.IMPATIENT, "--scale-down-delay-after-add=0s");
    private final FakeCluster cluster = world.cluster;

    @Test
    void aGroupWhoseNodeRefusesAPodIsRuledOutForItAndAnotherIsTried() {
        FakeGroup first = world.group("a", 0, 10, 0);
        FakeGroup second = world.group("b", 0, 10, 0);
        second.reading = group -> group.withTemplate(FakeCluster.sized("8"));
        cluster.refuses = (_, node) -> node.name().startsWith("a");
        cluster.deploy("web", 1, "3");

        world.run("10m");

        assertThat(first.orders).containsExactly(1);
        assertThat(first.target).isZero();
        assertThat(second.orders).containsExactly(1);
        assertThat(cluster.truth.unboundPods()).isEmpty();
        assertThat(world.saying("ExpectationFailed")).singleElement().satisfies(decision -> {
            assertThat(decision.message())
                    .contains("Expected a new node of group a to take pod default/web-1, but node a-1 refused it");
            assertThat(decision.notice()).isEqualTo(Decision.Notice.WARNING);
        });
    }

    @Test
    void aNodeThatIsSmallerThanItsTemplateIsBoughtOnceAndTheRuleIsNamed() {
        FakeGroup group = world.group("a", 0, 10, 0);
        group.reading = read -> read.withTemplate(FakeCluster.sized("8"));
        cluster.deploy("web", 1, "6");

        world.run("5m");
        world.restart();
        world.run("5m");

        assertThat(group.orders).containsExactly(1);
        assertThat(world.about("web-1").message()).contains("bought in vain", "Insufficient cpu");
    }

    @Test
    void thePauseGrowsAndAChangeOfThePodEndsIt() {
        FakeGroup group = world.group("a", 0, 10, 0);
        cluster.refuses = (pod, _) -> pod.requests().cpuMillis() == 3000;
        cluster.deploy("web", 1, "3");
        world.run("3h");
        assertThat(group.orders).hasSize(3);

        cluster.deploy("web", 2, "2");
        world.run("2m");
        assertThat(cluster.truth.unboundPods()).hasSize(1);
    }

    @Test
    void aNodeThatOtherPodsHaveFilledTeachesNothing() {
        FakeGroup group = world.group("a", 0, 10, 0);
        cluster.deploy("web", 1, "3");
        world.run("30s");
        cluster.deploy("api", 1, "3");
        world.run("3m");

        assertThat(group.target).isEqualTo(2);
        assertThat(world.saying("ExpectationFailed")).isEmpty();
    }

    @Test
    void aDrainWhosePodGoesPendingGivesTheNodeBackAndIsNotRepeated() {
        FakeGroup group = world.group("a", 1, 2, 2);
        cluster.run("web", "100m", "a-1");
        cluster.run("db", "3", "a-2");
        cluster.refuses = (_, node) -> node.name().equals("a-2");

        world.run("5m");
        world.restart();
        world.run("9m");

        assertThat(cluster.evictions).hasSize(1);
        assertThat(group.deleted).isEmpty();
        assertThat(cluster.truth.unboundPods()).isEmpty();
        world.assertInService("a-1");
        assertThat(world.about("a-1").reason()).isEqualTo(CommonReason.FAILED_BEFORE);
    }

    @Test
    void aPodThatComesBackIsEvictedOnceAndHoldsUpNoOtherNode() {
        FakeGroup group = world.group("a", 1, 3, 3);
        cluster.deploy("roamer", 1, "100m", "tolerations: [{operator: Exists}]");
        cluster.bind("roamer", "a-1");
        cluster.run("web", "100m", "a-2");
        cluster.run("db", "3", "a-3");
        cluster.refuses = (pod, node) ->
                pod.key().name().startsWith("roamer") != node.name().equals("a-1");

        world.run("2m");
        assertThat(group.deleted).containsExactly("a-2");
        world.run("12m");
        assertThat(cluster.evictions)
                .filteredOn(eviction -> eviction.pod().key().name().startsWith("roamer"))
                .hasSize(1);
    }

    @Test
    void aPodThatToleratesTheTaintIsNotSentToAMachineThatIsBeingDeleted() {
        FakeGroup group = world.group("a", 1, 3, 3);
        group.mood = FakeGroup.Mood.ANSWERS_LATE;
        cluster.deploy("roamer", 1, "100m", "tolerations: [{operator: Exists}]");
        cluster.bind("roamer", "a-2");
        cluster.run("db", "3", "a-3");
        cluster.refuses =
                (_, node) -> !node.name().equals(cluster.truth.node("a-1").isPresent() ? "a-1" : "a-3");

        for (int tick = 0; tick < 60; tick++) {
            world.tick();
            assertThat(cluster.truth.podsOn("a-1")).isEmpty();
        }
        assertThat(group.deleted).containsExactly("a-1", "a-2");
    }

    @Test
    void noPodIsEvictedIfADryRunIsRefusedForAnyOfThem() {
        world.group("a", 1, 2, 2);
        cluster.run("web", "100m", "a-1");
        cluster.run("zoo", "100m", "a-1");
        cluster.run("db", "3", "a-2");
        cluster.guarded = pod -> pod.key().name().startsWith("zoo");
        world.hook = call -> assertThat(cluster.node("a-1").cordoned()).isFalse();

        world.run("10m");

        assertThat(cluster.evictions).isEmpty();
        assertThat(world.saying("ExpectationFailed"))
                .hasSize(2)
                .allMatch(decision -> decision.message().contains("admission webhook"));
    }

    @Test
    void aDrainLeavesHalfOfAWorkloadThatHasNoBudget() {
        FakeGroup group = world.group("a", 1, 2, 2);
        cluster.run("web", "100m", "a-1", "a-1", "a-1", "a-1");
        cluster.run("db", "3", "a-2");
        world.hook = _ -> assertThat(cluster.truth.podsMatching("default", Selector.parse("app=web")))
                .filteredOn(pod -> pod.ready() && pod.live())
                .hasSizeGreaterThanOrEqualTo(2);

        world.run("2m");

        assertThat(group.deleted).containsExactly("a-1");
    }

    @Test
    void aGroupOfAllOrNothingLosesItsNodesInOneCallOnceAllCanGo() {
        world.group("fixed", 1, 1, 1);
        FakeGroup slice = world.group("slice", 0, 3, 3);
        slice.reading = group -> group.withOptions(new GroupOptions(null, null, null, null, null, null, null, true));
        cluster.run("train", "3", "slice-1");
        cluster.run("web", "100m", "slice-2");
        world.run("2m");
        assertThat(slice.deleted).isEmpty();
        assertThat(world.about("slice-3").reason().code()).isEqualTo("AtomicScaleDownFailed");

        List<Integer> goneAfterEachCall = new ArrayList<>();
        world.hook = call -> {
            if (call.equals("after delete")) {
                goneAfterEachCall.add(slice.deleted.size());
            }
        };
        cluster.deploy("train", 0, "3");
        world.run("2m");
        assertThat(goneAfterEachCall).containsExactly(3);
    }

    @Test
    void ifOneNodeOfSuchAGroupCannotGoAllAreGivenBack() {
        world.group("fixed", 1, 1, 1);
        FakeGroup slice = world.group("slice", 0, 2, 2);
        slice.reading = group -> group.withOptions(new GroupOptions(null, null, null, null, null, null, null, true));
        cluster.run("web", "100m", "slice-2");
        cluster.refuses = (_, node) -> node.name().equals("fixed-1");

        world.run("3m");

        assertThat(cluster.evictions).hasSize(1);
        assertThat(slice.deleted).isEmpty();
        world.assertInService("slice-1");
        world.assertInService("slice-2");
    }

    @Test
    void nodesThatRegisterAndNeverStartAreOrderedLessAndLessOften() {
        world.group("fixed", 3, 3, 3);
        FakeGroup group = world.group("a", 0, 10, 0);
        cluster.deploy("web", 4, "3");
        cluster.refuses = (_, node) -> node.name().startsWith("a");
        for (int tick = 0; tick < 4 * 720; tick++) {
            world.tick();
            cluster.truth.nodes().all().stream()
                    .filter(node -> node.name().startsWith("a") && node.has("Ready"))
                    .forEach(node -> {
                        cluster.setReady(node.name(), false);
                        cluster.change(
                                node.name(),
                                "{spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}}");
                    });
        }
        assertThat(group.orders).hasSize(3);
        assertThat(world.saying("ExpectationFailed").getFirst().message()).contains("has not become ready");
    }

    @Test
    void afterAPauseOneNodeIsTriedAndTheRestFollowIfItWorks() {
        FakeGroup group = world.group("a", 0, 10, 0);
        cluster.refuses = (_, _) -> true;
        cluster.deploy("web", 6, "3");
        world.run("30m");
        assertThat(group.orders).containsExactly(6, 1);

        cluster.refuses = (_, _) -> false;
        world.run("1h");
        assertThat(group.orders).containsExactly(6, 1, 1, 5);
        assertThat(cluster.truth.unboundPods()).isEmpty();
    }
}
