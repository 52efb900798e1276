package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.vertical.Findings;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.testing.Builders;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The vertical and predictive scalers together with the node scaler. */
class SizesAndNodesTest {
    private static String drainAfterGrowth(String target) {
        return """
                duration: 1h
                nodeGroups: [{name: pool, cpu: 4, memory: 16Gi, min: 1, size: 2, max: 2}]
                load: [{workload: grown, podCpu: 900m, podMemory: 100Mi}]
                """ + Play.deployment("grown", 1, "1000m") + Play.deployment("steady", 1, "2500m")
                + Play.vpaAt("grown", "Initial", target);
    }

    @Test
    void aNodeIsKeptIfItsPodWouldComeBackTooLarge() {
        Play play = Play.coordinated(drainAfterGrowth("2000m")).until("1h");

        assertThat(play.nodes()).isEqualTo(2);
        assertThat(play.simulation.finish().evictions()).isZero();
        assertThat(play.about(play.pods("grown").getFirst().nodeName(), "")
                        .reason()
                        .code())
                .isEqualTo("NoPlaceToMovePods");
    }

    @Test
    void asAControlItGoesIfThePodStillFitsElsewhere() {
        Play play = Play.coordinated(drainAfterGrowth("1200m")).until("1h");

        assertThat(play.nodes()).isOne();
        assertThat(play.pods("grown")).singleElement().satisfies(pod -> {
            assertThat(pod.requests().cpuMillis()).isEqualTo(1200);
            assertThat(pod.nodeName()).isEqualTo(play.pods("steady").getFirst().nodeName());
        });
    }

    @Test
    void uncoordinatedThePodIsEvictedInVain() {
        Play play = Play.uncoordinated(drainAfterGrowth("2000m")).until("1h");
        assertThat(play.simulation.finish().evictions()).isOne();
        assertThat(play.taken(Scaler.NODES, Action.CHECK).getFirst().message()).contains("is Pending");
    }

    private static String largerThanANode(String moreGroups) {
        return """
                duration: 1h
                nodeGroups: [{name: small, cpu: 4, memory: 8Gi, min: 2, max: 4}%s]
                load: [{workload: db, container: one, podCpu: 100m, podMemory: 5Gi}, {workload: db, container: two, podCpu: 100m, podMemory: 2Gi}]
                """.formatted(moreGroups)
                + Builders.workload(
                        "DaemonSet", "logs", 1, "containers: [{name: main, resources: {requests: {memory: 512Mi}}}]")
                + Builders.workload(
                        "Deployment",
                        "db",
                        2,
                        "containers: [{name: one, resources: {requests: {cpu: 100m, memory: 1Gi}}}, {name: two, resources: {requests: {cpu: 100m, memory: 1Gi}}}]")
                + Play.vpa(
                        "db",
                        "Recreate",
                        "{containerName: one, minAllowed: {memory: 6Gi}, maxAllowed: {memory: 6Gi}}, {containerName: two, minAllowed: {memory: 3Gi}, maxAllowed: {memory: 3Gi}}");
    }

    @Test
    void aPodIsCappedToTheLargestNodeAndRuns() {
        Play play = Play.coordinated(largerThanANode("")).until("1h");

        assertThat(play.ready("db")).isEqualTo(2);
        assertThat(play.pods("db"))
                .allSatisfy(pod -> assertThat(pod.requests().memoryBytes()).isBetween(7670L << 20, 7680L << 20));
        assertThat(play.about("db", Findings.CAP).reason()).isEqualTo(VerticalReason.CAPPED_BY_NODE_SIZE);
        assertThat(play.about("db", Findings.RECOMMENDATION).message()).contains("6Gi", "3Gi");
    }

    @Test
    void asAControlNothingIsCappedWhereALargerGroupCanGrow() {
        Play play = Play.coordinated(largerThanANode(", {name: large, cpu: 4, memory: 16Gi, max: 4}"))
                .until("1h");

        assertThat(play.ready("db")).isEqualTo(2);
        assertThat(play.pods("db")).allSatisfy(pod -> {
            assertThat(pod.requests().memoryBytes()).isEqualTo(9L << 30);
            assertThat(pod.nodeName()).startsWith("large");
        });
        assertThat(play.simulation.finish().pendingPodHours()).isZero();
    }

    @Test
    void uncoordinatedTheReplacementNeverRuns() {
        assertThat(Play.uncoordinated(largerThanANode("")).until("1h").pods("db"))
                .anyMatch(Pod::unschedulable);
    }

    private static Play rush(boolean provisionAhead) {
        return Play.coordinated("""
                duration: 2h
                flags: [--provision-ahead=%s]
                nodeGroups: [{name: pool, cpu: 4, memory: 16Gi, min: 1, max: 10, bootTime: 6m}]
                load: [{workload: shop, startup: 1m, cpu: {base: 1, noise: 0.02, rushes: [{at: 1h, for: 1h, every: 1d, add: 5}]}}]
                """.formatted(provisionAhead)
                + Play.deployment("shop", 2, "1")
                + Play.object(
                        "{kind: IntelligentHorizontalPodAutoscaler, metadata: {name: shop}, spec: {metricProvider: {name: embedded}, template: {spec: %s}}}",
                        Play.replicaRule("shop", 20, 70)));
    }

    @Test
    void withProvisionAheadNodesAreOrderedBeforeTheRushAndNoPodWaits() {
        Play play = rush(true);
        play.until("2h", () -> assertThat(play.pods("shop")).allMatch(Pod::bound));

        assertThat(play.taken(Scaler.NODES, Action.SCALE_UP).getFirst().time())
                .isBetween(play.at("40m"), play.at("50m"));
        assertThat(play.simulation.finish().underProvisionedHours()).isZero();
    }

    @Test
    void aForecastBuysNoNodeForPodsThatItsQuotaWouldRefuse() {
        Play play = rush(true);
        Views.put(
                play.simulation.world().view(),
                Json.documents(
                                "{kind: ResourceQuota, metadata: {namespace: default, name: small}, spec: {hard: {requests.cpu: 3}}, status: {used: {requests.cpu: 2}}}")
                        .getFirst());

        assertThat(play.until("50m").taken(Scaler.NODES, Action.SCALE_UP)).isEmpty();
        assertThat(play.about("shop", "limit").message()).contains("ResourceQuota default/small");
    }

    @Test
    void withoutItTheForecastsPodsWaitForNodes() {
        SimulationResult outcome = rush(false).simulation.finish();

        assertThat(outcome.pendingPodHours()).isPositive();
        assertThat(outcome.underProvisionedHours()).isPositive();
    }

    private static final String RESIZES_AND_DRAINS =
            """
            duration: 3h
            flags: [--max-disruptions=4, --scale-down-unneeded-time=0s]
            nodeGroups:
              - {name: fixed, cpu: 16, memory: 64Gi, min: 1, max: 1, labels: {pool: fixed}, taints: [{key: own, effect: NoSchedule}]}
              - {name: spare, cpu: 4, memory: 16Gi, min: 1, size: 4, max: 4}
            load: [{workload: resized, startup: 3m, podCpu: 100m}, {workload: drained, startup: 3m}]
            """ + Play.deployment("drained", 8, "200m") + Play.vpaAt("resized", "Recreate", "500m")
                    + Builders.workload(
                            "Deployment",
                            "resized",
                            8,
                            "nodeSelector: {pool: fixed}, tolerations: [{operator: Exists}], containers: [{name: main, resources: {requests: {cpu: 100m}}}]");

    @Test
    void resizesAndDrainsShareTheirNamespacesHalfOfTheDisruptionBudget() {
        Play play = Play.coordinated(RESIZES_AND_DRAINS);

        assertThat(mostDown(play)).isEqualTo(2);
        assertThat(play.pods("resized")).allMatch(pod -> pod.requests().cpuMillis() == 500);
        assertThat(play.nodes()).isEqualTo(2);
        assertThat(mostDown(Play.uncoordinated(RESIZES_AND_DRAINS))).isGreaterThan(4);
    }

    private static long mostDown(Play play) {
        List<Long> down = new ArrayList<>();
        play.until("3h", () -> down.add(16 - play.ready("resized") - play.ready("drained")));
        return Collections.max(down);
    }
}
