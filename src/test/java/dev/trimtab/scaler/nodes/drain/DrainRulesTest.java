package dev.trimtab.scaler.nodes.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.nodes.FakeCluster;
import dev.trimtab.scaler.nodes.World;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DrainRulesTest {
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
    private static final String SAFE = annotated("safe-to-evict: 'true'");
    private static final String UNSAFE = annotated("safe-to-evict: 'false'");
    private static final String REPLICATED = ownedBy("apps/v1", "ReplicaSet", "web");
    private static final String DISK =
            "volumes: [{name: cache, emptyDir: {}}, {name: logs, hostPath: {path: /var/log}}]";
    private static final String SYSTEM = "namespace: kube-system, " + REPLICATED;
    private static final String OLD = "creationTimestamp: '2026-01-01T10:59:00Z', ";

    private final ClusterView view = Views.of("""
            {kind: ReplicaSet, metadata: {namespace: default, name: web}, spec: {replicas: 2}}
            ---
            {kind: ReplicaSet, metadata: {namespace: kube-system, name: web}, spec: {replicas: 2}}
            ---
            {kind: DaemonSet, metadata: {namespace: default, name: agent}}
            ---
            {kind: PodDisruptionBudget, metadata: {namespace: default, name: spent}, spec: {selector: {matchLabels: {app: db}}}}
            ---
            {kind: PodDisruptionBudget, metadata: {namespace: kube-system, name: dns}, spec: {selector: {matchLabels: {app: dns}}},
             status: {disruptionsAllowed: 1}}
            """);

    @Test
    void aReplicatedPodMoves() {
        assertThat(fate(REPLICATED, "")).isEqualTo("moving");
    }

    @Test
    void mirrorAndLongTerminatingPodsAreIgnored() {
        assertThat(fate("annotations: {kubernetes.io/config.mirror: x}", DISK)).isEqualTo("ignored");
        assertThat(fate("deletionTimestamp: '2026-01-01T11:58:59Z'", "")).isEqualTo("ignored");
        assertThat(fate("deletionTimestamp: '2026-01-01T11:59:01Z'", "")).isEqualTo("NotReplicated");
    }

    @Test
    void aTerminatingPodIsOnlyWaitedForWhateverItsBudget() {
        assertThat(fate("deletionTimestamp: '2026-01-01T12:00:10Z', labels: {app: db}, " + REPLICATED, ""))
                .isEqualTo("leaving");
    }

    @Test
    void aPodWhoseControllerIsGoneBlocksEvenIfSafeToEvict() {
        Map.of(
                        "ReplicaSet",
                        "apps/v1",
                        "StatefulSet",
                        "apps/v1",
                        "DaemonSet",
                        "apps/v1",
                        "Job",
                        "batch/v1",
                        "ReplicationController",
                        "v1")
                .forEach((kind, version) -> assertThat(fate(SAFE + ownedBy(version, kind, "gone"), ""))
                        .isEqualTo("ControllerNotFound"));
        assertThat(fate(ownedBy("apps/v1", "ReplicaSet", "gone"), "", "--skip-nodes-with-custom-controller-pods=false"))
                .isEqualTo("moving");
    }

    @Test
    void aReplicaSetBelowTheMinimumCountBlocks() {
        assertThat(fate(REPLICATED, "", "--min-replica-count=3")).isEqualTo("MinReplicasReached");
        assertThat(fate(REPLICATED, "", "--min-replica-count=2")).isEqualTo("moving");
    }

    @Test
    void daemonSetPodsNeedNoPlace() {
        assertThat(fate(UNSAFE + ownedBy("apps/v1", "DaemonSet", "agent"), DISK))
                .isEqualTo("daemon");
        assertThat(fate(annotated("daemonset-pod: 'true'"), "")).isEqualTo("daemon");
    }

    @Test
    void safeToEvictOverridesEveryRuleButABudget() {
        assertThat(fate(SAFE, DISK)).isEqualTo("moving");
        assertThat(fate(SAFE + "labels: {app: db}", DISK)).isEqualTo("NotEnoughPdb");
    }

    @Test
    void aPodWithNoControllerOrACustomOneBlocks() {
        String custom = ownedBy("example.com/v1", "StatefulSet", "web");
        assertThat(fate("", "")).isEqualTo("NotReplicated");
        assertThat(fate(custom, "")).isEqualTo("NotReplicated");
        assertThat(fate(custom, "", "--skip-nodes-with-custom-controller-pods=false"))
                .isEqualTo("moving");
        assertThat(fate("", "", "--skip-nodes-with-custom-controller-pods=false"))
                .isEqualTo("NotReplicated");
    }

    @Test
    void aSystemPodBlocksForAnHourUnlessItHasABudget() {
        assertThat(fate(SYSTEM, "")).isEqualTo("UnmovableKubeSystemPod");
        assertThat(fate("labels: {app: dns}, " + SYSTEM, "")).isEqualTo("moving");
        assertThat(fate(SYSTEM, "", "--skip-nodes-with-system-pods=false")).isEqualTo("moving");
        assertThat(fate(OLD + SYSTEM, "")).isEqualTo("moving");
        assertThat(fate(OLD + SYSTEM, DISK)).isEqualTo("LocalStorageRequested");
    }

    @Test
    void notSafeToEvictBlocksEvenAnOldSystemPod() {
        assertThat(fate(UNSAFE + REPLICATED, "")).isEqualTo("NotSafeToEvictAnnotation");
        assertThat(fate(UNSAFE + OLD + SYSTEM, "")).isEqualTo("NotSafeToEvictAnnotation");
    }

    @Test
    void localStorageBlocksUnlessEveryVolumeIsNamedAsSafe() {
        assertThat(fate(REPLICATED, DISK)).isEqualTo("LocalStorageRequested");
        assertThat(fate(annotated("safe-to-evict-local-volumes: cache") + REPLICATED, DISK))
                .isEqualTo("LocalStorageRequested");
        assertThat(fate(annotated("safe-to-evict-local-volumes: 'cache,logs'") + REPLICATED, DISK))
                .isEqualTo("moving");
        assertThat(fate(REPLICATED, "volumes: [{name: shm, emptyDir: {medium: Memory}}]"))
                .isEqualTo("moving");
        assertThat(fate(REPLICATED, DISK, "--skip-nodes-with-local-storage=false"))
                .isEqualTo("moving");
    }

    @Test
    void aBudgetWithNoDisruptionLeftBlocks() {
        assertThat(fate("labels: {app: db}, " + REPLICATED, "")).isEqualTo("NotEnoughPdb");
    }

    @Test
    void anExpendablePodBlocksOnlyByAnOptOut() {
        assertThat(fate("", "priority: -11")).isEqualTo("expendable");
        assertThat(fate(UNSAFE, "priority: -11")).isEqualTo("NotSafeToEvictAnnotation");
        assertThat(fate("", "priority: -10")).isEqualTo("NotReplicated");
    }

    @Test
    void theLeadersOwnPodBlocksWhateverItSays() {
        assertThat(fate("name: leader, " + SAFE + REPLICATED, "priority: -11")).isEqualTo("RunsTheLeader");
    }

    /** A later key of the metadata replaces an earlier one. */
    private String fate(String metadata, String spec, String... flags) {
        Pod pod = Pods.read(
                Json.documents("{metadata: {namespace: default, name: p, creationTimestamp: '2026-01-01T11:01:00Z', "
                                + metadata + "}, spec: {" + spec + "}, status: {phase: Running}}")
                        .getFirst());
        PodsToDrain podsToDrain = new DrainRules(view, World.config(flags).drainRules(), _ -> false)
                .sort(List.of(pod), new DisruptionGate(view, NOW), NOW);
        Blocker blocker = podsToDrain.blocker();
        if (blocker != null) {
            return blocker.rule().code();
        }
        return Map.of(
                        "moving",
                        podsToDrain.moving(),
                        "leaving",
                        podsToDrain.leaving(),
                        "daemon",
                        podsToDrain.daemons(),
                        "expendable",
                        podsToDrain.expendable())
                .entrySet()
                .stream()
                .filter(fate -> !fate.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("ignored");
    }

    private static String annotated(String annotation) {
        return "annotations: {" + FakeCluster.CA + annotation + "}, ";
    }

    private static String ownedBy(String apiVersion, String kind, String name) {
        return "ownerReferences: [{apiVersion: " + apiVersion + ", kind: " + kind + ", name: " + name
                + ", controller: true}]";
    }
}
