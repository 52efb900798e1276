package dev.trimtab.core.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Pod;
import dev.trimtab.testing.MiniCluster;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisruptionGateTest {
    private static final Instant NOW = Instant.parse("2026-01-01T01:00:00Z");

    private final MiniCluster cluster = new MiniCluster();

    @ParameterizedTest
    @CsvSource({"1,1,true", "2,2,true", "2,1,false", "4,3,true", "4,2,false", "10,2,false"})
    void aWorkloadKeepsItsShareOfReadyPods(int replicas, int ready, boolean allowed) {
        workload("ReplicaSet", replicas, "");
        IntStream.range(0, ready).forEach(i -> pod("ready-" + i, "ReplicaSet", true, ""));
        Pod unready = pod("unready", "ReplicaSet", false, "");

        for (Disruption.Kind kind : Disruption.Kind.values()) {
            assertThat(reason(pod("ready-0", "ReplicaSet", true, ""), kind)).isEqualTo(allowed ? "" : "TooFewReady");
            assertThat(reason(unready, kind)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "true,  IfHealthyBudget, 1, 3, 2, 1, true",
        "true,  IfHealthyBudget, 0, 2, 2, 1, false",
        "true,  IfHealthyBudget, 1, 3, 2, 0, false",
        "true,  AlwaysAllow,     0, 2, 2, 1, false",
        "false, AlwaysAllow,     0, 0, 2, 1, true",
        "false, IfHealthyBudget, 0, 2, 2, 1, true",
        "false, IfHealthyBudget, 0, 1, 2, 1, false",
        "false, IfHealthyBudget, 0, 0, 0, 1, false"
    })
    void aBudgetIsReadAsTheEvictionApiReadsIt(
            boolean ready, String policy, int disruptions, int healthy, int desired, int observed, boolean allowed) {
        budget(
                "one",
                "unhealthyPodEvictionPolicy: " + policy,
                "observedGeneration: %d, disruptionsAllowed: %d, currentHealthy: %d, desiredHealthy: %d"
                        .formatted(observed, disruptions, healthy, desired));
        assertThat(reason(pod("a", "ReplicaSet", ready, ""), Disruption.Kind.DRAIN))
                .isEqualTo(allowed ? "" : "PodDisruptionBudget");
    }

    @Test
    void aRestartCountsReadyPodsItselfSinceTheBudgetsStatusLags() {
        workload("ReplicaSet", 4, "");
        budget("one", "", "observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 4, desiredHealthy: 3");
        List<Pod> pods = Stream.of("a", "b", "c", "d")
                .map(name -> pod(name, "ReplicaSet", true, ""))
                .toList();
        assertThat(reason(pods.getFirst(), Disruption.Kind.RESTART)).isEmpty();

        pod("d", "ReplicaSet", false, "");
        assertThat(reason(pods.getFirst(), Disruption.Kind.RESTART)).isEqualTo("PodDisruptionBudget");
    }

    @ParameterizedTest
    @CsvSource({
        "cluster-autoscaler.kubernetes.io/safe-to-evict, false, OptedOut",
        "cluster-autoscaler.kubernetes.io/safe-to-evict, on-completion, OptedOut",
        "cluster-autoscaler.kubernetes.io/safe-to-evict, true, ''",
        "karpenter.sh/do-not-disrupt, true, OptedOut",
        "karpenter.sh/do-not-disrupt, 2h, OptedOut",
        "karpenter.sh/do-not-disrupt, 30m, ''",
        "karpenter.sh/do-not-disrupt, false, ''"
    })
    void anOptOutHoldsAgainstEveryKindOfDisruption(String name, String value, String reason) {
        Pod pod = pod("a", "ReplicaSet", true, name + ": '" + value + "'");
        assertThat(Disruption.Kind.values())
                .allSatisfy(kind -> assertThat(reason(pod, kind)).isEqualTo(reason));
    }

    @Test
    void aJobsPodIsNeverDisruptedForItsSize() {
        Pod pod = pod("a", "Job", true, "");
        assertThat(Stream.of(Disruption.Kind.values()).map(kind -> reason(pod, kind)))
                .containsExactly("", "JobRunning", "JobRunning");
    }

    @ParameterizedTest
    @CsvSource({
        "paused,true,Paused",
        "paused,false,''",
        "paused,2026-01-01T02:00:00Z,Paused",
        "paused,2026-01-01T00:30:00Z,''",
        "paused,tomorrow,Paused",
        "paused-replicas,3,Paused"
    })
    void aPausedWorkloadLosesNoPod(String name, String value, String reason) {
        workload("StatefulSet", 1, "annotations: {trimtab.dev/" + name + ": '" + value + "'}");
        assertThat(reason(pod("a", "StatefulSet", true, ""), Disruption.Kind.DRAIN))
                .isEqualTo(reason);
    }

    @Test
    void theCopyOfAPauseThatAReplicaSetKeepsCountsForNothing() {
        workload(
                "ReplicaSet",
                1,
                "annotations: {trimtab.dev/paused: 'true'}, ownerReferences: [{kind: Deployment, name: web, controller: true}]");
        assertThat(reason(pod("a", "ReplicaSet", true, ""), Disruption.Kind.DRAIN))
                .isEmpty();
    }

    @Test
    void aPodWhoseRestartIsDeferredCountsAsGoneForOthersAndStillServesItself() {
        workload("ReplicaSet", 2, "");
        Pod deferred = cluster.resident(
                "deferred",
                "node",
                "metadata: {ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}",
                "spec: {containers: [{name: main, resources: {requests: {cpu: 2}}, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}",
                "status: {phase: Running, conditions: [{type: Ready, status: 'True'}], containerStatuses: [{name: main, resources: {requests: {cpu: 1}}}]}");
        assertThat(reason(pod("other", "ReplicaSet", true, ""), Disruption.Kind.DRAIN))
                .isEqualTo("TooFewReady");
        assertThat(reason(deferred, Disruption.Kind.RECREATE)).isEmpty();

        pod("other", "ReplicaSet", false, "");
        assertThat(reason(deferred, Disruption.Kind.RECREATE)).isEqualTo("TooFewReady");
    }

    private String reason(Pod pod, Disruption.Kind kind) {
        return new DisruptionGate(cluster.view, NOW)
                .objection(new Disruption(pod, kind, 0.5))
                .map(objection -> objection.reason().code())
                .orElse("");
    }

    private void workload(String kind, int replicas, String metadata) {
        cluster.objects("kind: " + kind + ", metadata: {namespace: default, name: web, " + metadata
                + "}, spec: {replicas: " + replicas + "}");
    }

    private void budget(String name, String spec, String status) {
        cluster.objects("kind: PodDisruptionBudget, metadata: {namespace: default, name: " + name
                + ", generation: 1}, spec: {selector: {}, " + spec + "}, status: {" + status + "}");
    }

    private Pod pod(String name, String owner, boolean ready, String annotations) {
        return cluster.resident(
                name,
                "node",
                "metadata: {annotations: {" + annotations + "}, ownerReferences: [{kind: " + owner
                        + ", name: web, controller: true}]}",
                "status: {phase: Running, startTime: '2026-01-01T00:00:00Z', conditions: [{type: Ready, status: '"
                        + (ready ? "True" : "False") + "'}]}");
    }
}
