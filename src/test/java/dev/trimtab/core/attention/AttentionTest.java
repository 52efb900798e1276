package dev.trimtab.core.attention;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.health.Health;
import dev.trimtab.scaler.nodes.health.HealthReason;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpReason;
import dev.trimtab.testing.Builders;
import dev.trimtab.testing.MiniCluster;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttentionTest {
    private static final Instant START = Instant.parse("2026-01-01T09:00:00Z");
    private static final String OF_WEB = "metadata: {creationTimestamp: '" + START
            + "', ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true}]}";
    private static final String UNSCHEDULABLE =
            "status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: no room}]}";
    private static final Ref SCALER = Kind.HORIZONTAL_SCALER.ref(new Key("default", "web"), "");

    private final MiniCluster cluster = new MiniCluster();
    private final Attention attention = new Attention(cluster.view);

    private void web(int ready, int wanted) {
        cluster.objects("kind: Deployment, metadata: {namespace: default, name: web}, spec: {replicas: " + wanted
                + "}, status: {readyReplicas: " + ready + "}");
    }

    private List<Problem> after(int seconds, Decision... answers) {
        return attention.assess(List.of(answers), List.of(), Optional.empty(), START.plusSeconds(seconds));
    }

    @Test
    void aProblemWaitsForItsGraceKeepsItsStartAndEndsWithItsCause() {
        Decision failing = Decision.hold(
                        START, Scaler.HORIZONTAL, SCALER, HorizontalReason.FAILED_GET_EXTERNAL_METRIC, "no series")
                .asWarning();
        Decision summary = Decision.hold(
                        START, Scaler.HORIZONTAL, SCALER, HorizontalReason.FAILED_COMPUTE_METRICS_REPLICAS, "invalid")
                .asWarning();
        assertThat(after(0, failing, summary)).isEmpty();
        assertThat(after(90, failing, summary))
                .containsExactly(new Problem(ProblemKind.METRIC_FAILING, SCALER.id(), null, START, "no series"));
        assertThat(after(100)).isEmpty();
        assertThat(after(110, failing)).isEmpty();
    }

    @Test
    void aWorkloadsPendingPodsAreOneProblemUnlessTheirNodeIsOnItsWay() {
        web(0, 2);
        Pod first = cluster.put(Builders.newPod("a", OF_WEB, UNSCHEDULABLE));
        assertThat(after(
                        600,
                        Decision.hold(START, Scaler.NODES, first.ref(), ScaleUpReason.WAITING_FOR_NODE, "It waits")))
                .isEmpty();
        cluster.put(Builders.newPod("b", OF_WEB, UNSCHEDULABLE));
        assertThat(after(1_000)).singleElement().satisfies(problem -> {
            assertThat(problem.subject()).hasToString("Deployment default/web");
            assertThat(problem.message()).isEqualTo("Pod a and 1 more have no node (no room)");
            assertThat(problem.since()).isEqualTo(START);
        });
    }

    @Test
    void aShortfallNamesTheQuotaThatCausesIt() {
        web(2, 6);
        after(0);
        assertThat(after(300)).extracting(Problem::kind).containsExactly(ProblemKind.SHORT_OF_REPLICAS);
        cluster.objects(
                "kind: ResourceQuota, metadata: {namespace: default, name: team}, spec: {hard: {pods: 2}}, status: {hard: {pods: 2}, used: {pods: 2}}");
        after(301);
        assertThat(after(320))
                .extracting(Problem::message)
                .containsExactly(
                        "2 of 6 replicas are Ready, since ResourceQuota default/team limits pods to 2, of which 2 is used");
    }

    @ParameterizedTest
    @CsvSource({"1, 60, false", "2, 60, true", "2, 700, false"})
    void onlyRepeatedAndRecentKillsAreALoop(int restarts, int secondsLater, boolean loop) {
        cluster.resident(
                "a",
                "n",
                OF_WEB,
                "status: {containerStatuses: [{name: main, restartCount: " + restarts
                        + ", lastState: {terminated: {reason: OOMKilled, startedAt: '" + START.minusSeconds(30)
                        + "', finishedAt: '" + START + "'}}}]}");
        assertThat(after(secondsLater))
                .extracting(Problem::kind)
                .isEqualTo(loop ? List.of(ProblemKind.OUT_OF_MEMORY_LOOP) : List.of());
    }

    @Test
    void aResizeAndADrainAreTimedByTheirObjectsSoANewLeaderKnowsAtOnce() {
        cluster.resident(
                "a",
                "n",
                OF_WEB,
                "status: {conditions: [{type: PodResizePending, status: 'True', reason: Deferred, lastTransitionTime: '"
                        + START + "'}]}");
        cluster.node(
                "n",
                "spec: {taints: [{key: " + DrainMarks.TO_BE_DELETED + ", value: '" + START.getEpochSecond()
                        + "', effect: NoSchedule}]}");
        assertThat(after(900))
                .extracting(Problem::kind)
                .containsExactly(ProblemKind.RESIZE_STUCK, ProblemKind.DRAIN_STUCK);
    }

    @Test
    void aWarningOfSomethingThatHasHappenedIsNoPresentProblem() {
        Decision past = Decision.hold(START, Scaler.NODES, SCALER, HealthReason.SCALE_UP_FAILED, "sold out")
                .onTopic(Health.FAILURE_TOPIC)
                .asWarning();
        after(0, past);
        assertThat(after(120, past)).isEmpty();
    }

    @Test
    void everyReasonThatItGoesByExists() {
        assertThat(new ClassFileImporter()
                        .importPackages("dev.trimtab.scaler", "dev.trimtab.core.decision").stream()
                                .filter(type -> type.isEnum() && type.isAssignableTo(Reason.class))
                                .flatMap(type -> Arrays.stream(type.reflect().getEnumConstants()))
                                .map(reason -> ((Reason) reason).code()))
                .containsAll(DecidedProblems.BY_REASON.keySet());
    }
}
