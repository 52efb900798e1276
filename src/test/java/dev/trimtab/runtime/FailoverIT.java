package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Node;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.XelonFault;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Two clusters with two replicas each. The leaders of one are killed and cut off. Meanwhile the leader of the other
 * waits out a frozen watch and rotates its CA. Since the waits overlap, every Lease keeps its default timing.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailoverIT {
    private static final Duration RENEW_DEADLINE = Duration.ofSeconds(10);
    private static final String CHECKPOINT = "VerticalPodAutoscalerCheckpoint";
    private static final Predicate<ApiProxy.Call> POD_LISTING =
            call -> call.path().equals("/api/v1/pods");
    private static final Predicate<ApiProxy.Call> SAVING =
            call -> call.write() && call.path().contains("checkpoints");

    @AutoClose
    static Site failing;

    static ControllerProcess first;
    static ControllerProcess second;

    @AutoClose
    static Site steady;

    static ControllerProcess leader;
    static ControllerProcess standby;
    static AdmissionTraffic traffic;
    static String occupied;
    static CompletableFuture<Void> staleInTime;

    @BeforeAll
    static void start() {
        steady = new Site(
                new SandboxOptions(),
                "--scalers=nodes,vertical",
                "--ca-lifetime=20s",
                "--metrics-interval=2s",
                "--recommender-interval=10s");
        CompletableFuture<Void> started = CompletableFuture.runAsync(
                FailoverIT::startSteady, Thread.ofPlatform().daemon()::start);
        startFailing();
        started.join();
    }

    @Test
    @Order(1)
    void aLeaderKilledInMidDrainAndMidOrderLosesNothingAndNothingIsOrderedTwice() {
        failing.cluster.awaitReadyPods("default", "app=drain", 3);
        // Nothing but the leader's own record shows this order: no answer, no reading and no Node.
        failing.bootSlowly();
        failing.cloud.freezeReads("order");
        failing.cloud.inject("POST", new XelonFault.ActsAndHangs());
        failing.deploy("order", 2, "3");
        failing.cluster.await(
                "the order is sent",
                () -> assertThat(failing.cloud.requests("POST")).isNotEmpty());
        assertThat(failing.nodes("drain")).filteredOn(DrainMarks::ofDrain).hasSize(1);

        first.kill();
        failing.cluster.simulate("Deployment", "drain", "start-delay");
        Instant killed = failing.cluster.sandbox().plane().writes().stream()
                .filter(write ->
                        write.user().equals("admin") && write.key().name().equals("drain"))
                .toList()
                .getLast()
                .time();

        failing.cluster.await(
                "the drain is finished",
                () -> assertThat(failing.nodes("drain"))
                        .singleElement()
                        .matches(node -> !node.cordoned() && !DrainMarks.ofDrain(node)));
        failing.cluster.awaitReadyPods("default", "app=drain", 4);
        assertThat(failing.cloud.requests("DELETE")).hasSize(1);
        assertThat(failing.cloud.requests("POST")).hasSize(1);

        failing.cloud.recover();
        failing.finishBooting();
        failing.cluster.awaitReadyPods("default", "app=order", 2);
        assertThat(failing.cloud.requests("POST")).hasSize(1);
        // How soon the first write follows depends on the machine's load, so only the Lease is timed.
        assertThat(Fields.time(failing.lease().at("/spec/acquireTime")))
                .as("the takeover")
                .isBetween(killed, killed.plusSeconds(20));
    }

    @Test
    @Order(2)
    void aLeaderThatCannotRenewStartsNoWriteAfterTheDeadlineAndExits() {
        failing.awaitLeader(second);
        ControllerProcess third = failing.launch().awaitReady();
        List<ApiProxy.Call> writes = new CopyOnWriteArrayList<>();
        failing.proxy.onAnswer((call, _) -> {
            if (call.write()) {
                writes.add(call);
            }
        });
        failing.cluster.await("a renewal", () -> assertThat(writes).anyMatch(ApiProxy.Call::lease));
        failing.proxy.refuse(500, call -> call.write() && call.lease());
        failing.cluster.await(
                "a refused renewal",
                () -> assertThat(failing.proxy.injected(500)).isPositive());
        Instant deadline = writes.stream()
                .filter(ApiProxy.Call::lease)
                .toList()
                .getLast()
                .time()
                .plus(RENEW_DEADLINE);

        Uninterruptibles.sleepUninterruptibly(Duration.between(Instant.now(), deadline));
        failing.deploy("order", 3, "3");
        assertThat(second.process().awaitExit(Duration.ofSeconds(60))).isEqualTo(1);
        assertThat(second.log()).contains("lost Lease");
        // On its way out, a leader would at least delete its status ConfigMap.
        assertThat(writes).noneMatch(write -> write.time().isAfter(deadline));

        failing.proxy.heal();
        ControllerProcess restarted = failing.launchBehindProxy();
        failing.awaitLeader(third);
        failing.cluster.awaitReadyPods("default", "app=order", 3);
        third.stop();
        failing.awaitLeader(restarted);
        assertThat(failing.cloud.requests("POST"))
                .as("one order for each of the two pods")
                .hasSize(2);
        restarted.kill();
    }

    @Test
    @Order(3)
    void noPodGoesUnsizedWhileTheAuthorityRotates() {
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

    @Test
    @Order(4)
    void aFrozenPodWatchCostsNoOccupiedNodeAndIsReported() {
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

    @Test
    @Order(5)
    void sigtermUndoesTheDrainWritesCheckpointsAndReleasesTheLease() {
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

    /** The first evicted pod's replacement does not start, so the budget holds the drain half way. */
    private static void startFailing() {
        failing =
                new Site(new SandboxOptions().withAuditLog().withoutCrds().withoutResourceMetrics(), "--scalers=nodes");
        failing.addPool("drain", 2);
        failing.addPool("order", 1);
        failing.deploy("drain", 4, "400m");
        failing.deploy("order", 1, "3");
        failing.cluster.apply("""
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {namespace: default, name: drain}
                spec: {maxUnavailable: 1, selector: {matchLabels: {app: drain}}}
                """);
        failing.cluster.awaitReadyPods("default", "app=drain", 4);
        failing.cluster.simulate("Deployment", "drain", "start-delay=1h");
        first = failing.launch();
        failing.awaitLeader(first.awaitReady());
        second = failing.launchBehindProxy().awaitReady();
    }

    /** Checkpoints are refused until the last test, which can then tell who wrote one. */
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
