package dev.trimtab.scaler.vertical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.updater.Command;
import dev.trimtab.scaler.vertical.updater.UpdaterConfig;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class EvictingTest {
    private static final String SMALL = "{requests: {cpu: 100m, memory: 200Mi}}";

    private final Rehearsal cluster = new Rehearsal();

    @Test
    void toleranceIsSpentOnceAnInterval() {
        cluster.deploy(6, SMALL).fixed("Recreate", "{cpu: 500m}");

        assertThat(cluster.run(1).evictions()).isEqualTo(3);
        assertThat(cluster.run(1).evictions()).isEqualTo(6);
        assertThat(cluster.run(5).evictions()).isEqualTo(6);
    }

    @Test
    void aLoneReplicaStaysUnlessMinReplicasAllows() {
        cluster.deploy(1, SMALL).fixed("Recreate", "{cpu: 500m}").run(2);
        assertThat(cluster.decisions)
                .extracting(Decision::message)
                .anyMatch(text -> text.contains("Found 1 live pods, needs 2 (global 2)"));

        assertThat(cluster.fixed("Recreate, minReplicas: 1", "{cpu: 500m}")
                        .run(1)
                        .requests("cpu"))
                .containsExactly("500m");
    }

    @Test
    void nothingIsEvictedWhileTheWebhookIsNotRegistered() {
        cluster.webhookProblem = Optional.of("the webhook is not registered");
        cluster.deploy(3, SMALL).fixed("Recreate", "{cpu: 500m}").run(10);

        assertThat(cluster.commands).isEmpty();
        assertThat(blockedBy()).isEqualTo("WebhookNotRegistered");
    }

    @Test
    void evictionsStopOnceAReplacementComesBackUnchanged() {
        cluster.webhookWorks = false;
        cluster.deploy(10, SMALL).fixed("Recreate", "{cpu: 500m}");

        assertThat(cluster.run(10).evictions()).isOne();
        assertThat(blockedBy()).isEqualTo("ReplacementUnchanged");

        cluster.webhookWorks = true;
        assertThat(cluster.run(6).requests("cpu")).containsOnly("500m");
        assertThat(blockedBy()).isEmpty();
    }

    @Test
    void aPodThatWouldComeBackIdenticalStays() {
        String size = "resources: {requests: {memory: 200Mi}, limits: {memory: 200Mi}}";
        cluster.add(
                        "{kind: LimitRange, metadata: {namespace: default, name: floor}, spec: {limits: [{type: Pod, min: {memory: 400Mi}}]}}")
                .deployContainers(2, "{name: a, %1$s}, {name: b, %1$s}".formatted(size))
                .fixed("Recreate", "", """
                        {containerName: a, lowerBound: {memory: 100Mi}, target: {memory: 100Mi}, upperBound: {memory: 100Mi}},
                        {containerName: b, lowerBound: {memory: 50Mi}, target: {memory: 100Mi}, upperBound: {memory: 300Mi}}""");

        assertThat(cluster.run(10).commands).isEmpty();
        assertThat(cluster.reasons()).contains("WithinBounds");
    }

    @Test
    void equalValuesInOtherSpellingsChangeNothing() {
        VpaStatus before = cluster.deploy(2, "{requests: {cpu: '0.1', memory: 1024Mi}}")
                .fixed("Recreate", "{cpu: 100m, memory: 1Gi}")
                .vpa()
                .status();

        assertThat(cluster.run(3).commands).isEmpty();
        assertThat(cluster.vpa().status()).isEqualTo(before);
    }

    @Test
    void withinBoundsOnlyALongLivedPodFarFromItsTargetGoes() {
        cluster.deploy(2, SMALL)
                .fixed(
                        "Recreate",
                        "",
                        "{containerName: main, lowerBound: {cpu: 50m}, target: {cpu: 120m}, upperBound: {cpu: 1}}");
        assertThat(cluster.run(3).commands).isEmpty();

        cluster.now = cluster.now.plus(Duration.ofHours(12));
        assertThat(cluster.run(2).requests("cpu")).containsOnly("120m");
    }

    @Test
    void aQuickOomKillMakesAPodDueWithinItsBounds() {
        cluster.deploy(2, SMALL).fixed("Recreate", "", "{containerName: main, target: {memory: 210Mi}}");
        cluster.oomKill(cluster.pods().getLast());

        assertThat(cluster.run(3).requests("memory")).containsExactly("200Mi", "210Mi");
    }

    @Test
    void anOomKillIsNoReasonForAChangeThatGivesNoMoreMemory() {
        cluster.deploy(2, SMALL).fixed("Recreate", "", "{containerName: main, target: {cpu: 101m, memory: 200Mi}}");
        cluster.oomKill(cluster.pods().getLast());

        assertThat(cluster.run(3).commands).isEmpty();
    }

    @Test
    void evictionRequirementsFilterByDirection() {
        String onlyUp =
                "Recreate, evictionRequirements: [{resources: [cpu], changeRequirement: TargetHigherThanRequests}]";

        assertThat(cluster.deploy(2, SMALL).fixed(onlyUp, "{cpu: 50m}").run(2).commands)
                .isEmpty();
        assertThat(cluster.fixed(onlyUp, "{cpu: 150m}").run(2).evictions()).isEqualTo(2);
    }

    @Test
    void theRateLimitSpacesEvictions() {
        UpdaterConfig slow = new UpdaterConfig(
                Duration.ofMinutes(1),
                2,
                0.5,
                1 / 180.0,
                1,
                0.1,
                Duration.ofHours(12),
                Duration.ofMinutes(10),
                false,
                true);
        Rehearsal limited = new Rehearsal(Rehearsal.AT_ONCE.with(slow), false, 50);

        assertThat(limited.deploy(10, SMALL)
                        .fixed("Recreate", "{cpu: 500m}")
                        .run(6)
                        .evictions())
                .isEqualTo(2);
    }

    @Test
    void brakesAndTheSharedBudgetHoldEvictions() {
        Rehearsal tight =
                new Rehearsal(Rehearsal.AT_ONCE, false, 1).deploy(2, SMALL).fixed("Recreate", "{cpu: 500m}");
        tight.brake = Optional.of(new Brakes.Brake(CommonReason.PAUSED, "paused"));
        assertThat(tight.run(2).reasons()).contains("Paused");

        tight.brake = Optional.empty();
        Pod other = tight.view
                .workload(Rehearsal.REPLICA_SET.id())
                .orElseThrow()
                .newPod("other", tight.now)
                .withStatus(tight.pods().getFirst().status());
        tight.view.pods().put(other.key(), other);
        tight.coordination.disruptions().tryCharge(new Disruption(other, Disruption.Kind.DRAIN, 1), tight.now);
        assertThat(tight.run(2).reasons()).contains("DisruptionBudgetSpent");
        assertThat(tight.commands).isEmpty();
    }

    @Test
    void anObserverShowsItsWholePlanInTheConditionalAndChargesNothing() {
        Rehearsal observer = new Rehearsal(Rehearsal.AT_ONCE, true, 50);
        observer.api = _ -> new Command.Result.Withheld();
        observer.deploy(6, SMALL).fixed("Recreate", "{cpu: 500m}");

        for (int minute = 0; minute < 3; minute++) {
            assertThat(observer.run(1).decisions)
                    .filteredOn(decision -> decision.action() == Action.EVICT
                            && decision.subject().kind().equals("Pod"))
                    .hasSize(6)
                    .allSatisfy(decision -> assertThat(decision.unperformed().message())
                            .startsWith("Would evict")
                            .doesNotContain("was evicted"));
        }
        assertThat(observer.coordination.disruptions().available(observer.now)).isEqualTo(50);
    }

    @Test
    void aRefusedEvictionIsNotRepeatedWithinTheInterval() {
        AtomicInteger calls = new AtomicInteger();
        cluster.api =
                _ -> new Command.Result.Failed("call " + calls.incrementAndGet(), CommonReason.POD_DISRUPTION_BUDGET);

        cluster.deploy(2, SMALL).fixed("Recreate", "{cpu: 500m}").run(3);

        assertThat(calls).hasValue(6);
    }

    @Test
    void aReplacementThatNeedsANewNodeAsksForOneAndWaits() {
        Node template =
                new Rehearsal().node("large", "8", "32Gi").view.node("large").orElseThrow();
        cluster.coordination.provideNodeShapes(() -> List.of(new NodeShapes.Shape("large", template, Resources.NONE)));
        cluster.node("node", "2", "8Gi")
                .deploy(2, SMALL)
                .fixed("Recreate", "{cpu: 3}")
                .run(3);

        assertThat(cluster.commands).isEmpty();
        assertThat(blockedBy()).isEqualTo("NoRoom");
        assertThat(cluster.coordination.expectations().current(cluster.now))
                .singleElement()
                .satisfies(expected -> {
                    assertThat(expected.cause()).isEqualTo(ExpectedPods.Cause.RESIZE);
                    assertThat(expected.shape().requests().cpuMillis()).isEqualTo(3000);
                });

        assertThat(cluster.node("large", "8", "32Gi").run(2).evictions()).isEqualTo(2);
        assertThat(cluster.coordination.expectations().current(cluster.now)).isEmpty();
    }

    @Test
    void ofTwoVpasForOneTargetOnlyTheFirstActs() {
        cluster.deploy(2, SMALL)
                .fixed("Initial", "{cpu: 200m}")
                .vpa(
                        "later",
                        "recommenders: [{name: test}]",
                        "{recommendation: {containerRecommendations: [{containerName: main, target: {cpu: 1}, lowerBound: {cpu: 1}}]}}");

        assertThat(cluster.run(2).commands).isEmpty();
        assertThat(cluster.reasons()).contains("Superseded");
        assertThat(cluster.coordination
                        .replacementSizes()
                        .of(cluster.pods().getFirst())
                        .requests()
                        .cpuMillis())
                .isEqualTo(200);
    }

    private String blockedBy() {
        return cluster.vpa()
                .status()
                .condition("UpdateBlocked")
                .map(Condition::reason)
                .orElse("");
    }
}
