package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Node;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One leader with a standby. Its long waits overlap, so that every timing can stay at its default. */
class FrozenWatchIT {
    private static final String CHECKPOINT = "VerticalPodAutoscalerCheckpoint";
    private static final Predicate<ApiProxy.Call> POD_LISTING =
            call -> call.path().equals("/api/v1/pods");
    private static final Predicate<ApiProxy.Call> SAVING =
            call -> call.write() && call.path().contains("checkpoints");

    @AutoClose
    static Site steady;

    static ControllerProcess leader;
    static ControllerProcess standby;
    static AdmissionTraffic traffic;
    static String occupied;
    static CompletableFuture<Void> staleInTime;

    @Test
    void aLeaderRidesOutAFrozenWatchWhileItsAuthorityRotatesAndThenStopsCleanly() {
        steady = new Site(
                new SandboxOptions(),
                "--scalers=nodes,vertical",
                "--ca-lifetime=20s",
                "--metrics-interval=2s",
                "--recommender-interval=10s");
        startSteady();
        noPodGoesUnsizedWhileTheAuthorityRotates();
        aFrozenPodWatchCostsNoOccupiedNodeAndIsReported();
        sigtermUndoesTheDrainWritesCheckpointsAndReleasesTheLease();
    }

    private static void noPodGoesUnsizedWhileTheAuthorityRotates() {
        steady.cluster.await(
                "both replicas have changed their CA twice",
                () -> assertThat(traffic.failed()
                                || traffic.signers.values().stream()
                                                .filter(signers -> signers.size() >= 3)
                                                .count()
                                        == 2)
                        .isTrue());
        traffic.stop();
        assertThat(traffic.requests).hasSizeGreaterThan(20).containsOnly(AdmissionTraffic.RECOMMENDED);
    }

    private static void aFrozenPodWatchCostsNoOccupiedNodeAndIsReported() {
        staleInTime.join();
        assertThat(steady.cluster.eventReasons("Node", occupied))
                .as("the node looked empty")
                .contains("ScaleDownFailed");
        assertThat(steady.cloud.requests("POST")).isEmpty();

        // The watch that is resumed gets 410, and the first list after that gets 500.
        AtomicBoolean listed = new AtomicBoolean();
        steady.proxy.refuse(500, SAVING.or(POD_LISTING.and(call -> !call.watch() && !listed.getAndSet(true))));
        steady.cluster.await("a list of pods has failed", () -> {
            steady.proxy.expire(POD_LISTING);
            assertThat(listed).isTrue();
        });
        steady.proxy.stall(_ -> false);

        steady.cluster.awaitReadyPods("default", "app=frozen", 2);
        assertThat(leader.metric("trimtab_view_stale")).isZero();
        assertThat(steady.cloud.requests("POST")).hasSize(1);
        assertThat(steady.cloud.requests("DELETE")).isEmpty();
        steady.cluster.awaitReadyPods("default", "app=occupant", 1);
    }

    private static void sigtermUndoesTheDrainWritesCheckpointsAndReleasesTheLease() {
        // With no successor, what is found afterwards is the leader's work alone.
        standby.kill();
        steady.cluster.annotate("Node", occupied, "delay-deletion.cluster-autoscaler.kubernetes.io/backup", "running");
        steady.cluster.delete("Pod", "occupant");
        steady.cluster.await(
                "the node is being drained", () -> assertThat(occupiedNode()).matches(DrainMarks::ofDrain));
        assertThat(steady.cluster.list(CHECKPOINT, "default")).isEmpty();

        steady.proxy.heal();
        leader.stop();

        assertThat(occupiedNode()).matches(node -> !node.cordoned() && !DrainMarks.ofDrain(node));
        assertThat(steady.cluster
                        .get(CHECKPOINT, "sized-main")
                        .at("/status/totalSamplesCount")
                        .asInt())
                .isGreaterThan(1);
        assertThat(steady.lease().at("/spec/holderIdentity").asText("")).isEmpty();
        assertThat(steady.cloud.requests("DELETE")).isEmpty();
    }

    /** Checkpoints are refused until the last step, which can then tell who wrote one. */
    private static void startSteady() {
        TestCluster cluster = steady.cluster;
        cluster.addNodes(1);
        steady.addPool("frozen", 2);
        steady.deploy("frozen", 1, "3");
        cluster.apply(TestCluster.deployment(AdmissionTraffic.APP, 1, "{requests: {cpu: 10m}}", "cpu=100m") + """
                      nodeSelector: {kubernetes.io/hostname: node-1}
                ---
                apiVersion: autoscaling.k8s.io/v1
                kind: VerticalPodAutoscaler
                metadata: {namespace: default, name: sized}
                spec:
                  targetRef: {apiVersion: apps/v1, kind: Deployment, name: sized}
                  updatePolicy: {updateMode: Initial}
                  resourcePolicy: {containerPolicies: [{containerName: main, minAllowed: {cpu: 300m}, maxAllowed: {cpu: 300m}}]}
                """);
        String busy = cluster.awaitReadyPods("default", "app=frozen", 1)
                .getFirst()
                .at("/spec/nodeName")
                .asText();
        occupied = steady.nodes("frozen").stream()
                .map(Node::name)
                .filter(name -> !name.equals(busy))
                .findFirst()
                .orElseThrow();
        cluster.annotate("Node", occupied, DrainMarks.SCALE_DOWN_DISABLED, "true");
        steady.proxy.refuse(503, SAVING);
        leader = steady.launchBehindProxy();
        steady.awaitLeader(leader.awaitReady());
        freezeThePodWatch();
        standby = steady.launch().awaitReady();
        traffic = new AdmissionTraffic(cluster, List.of(leader, standby));
    }

    /** Unseen by the leader, one pod takes the empty node, which is due for removal, and another finds no room. */
    private static void freezeThePodWatch() {
        steady.cluster.await(
                "the node scaler runs",
                () -> assertThat(leader.decisions())
                        .anyMatch(decision -> decision.message().contains(occupied)));
        steady.proxy.stall(POD_LISTING);
        staleInTime = CompletableFuture.runAsync(
                () -> Await.until("the view to be reported stale", Duration.ofSeconds(120), () -> {
                    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
                    return leader.metric("trimtab_view_stale") == 1;
                }),
                Thread.ofPlatform().daemon()::start);
        steady.cluster.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {namespace: default, name: occupant, labels: {app: occupant}}
                spec: {nodeName: %s, containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}
                """.formatted(occupied));
        steady.cluster.awaitReadyPods("default", "app=occupant", 1);
        steady.deploy("frozen", 2, "3");
        steady.cluster.annotate("Node", occupied, DrainMarks.SCALE_DOWN_DISABLED, null);
    }

    private static Node occupiedNode() {
        return Nodes.read(steady.cluster.get("Node", occupied));
    }
}
