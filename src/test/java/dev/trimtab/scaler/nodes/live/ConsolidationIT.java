package dev.trimtab.scaler.nodes.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Pod;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.lab.sandbox.kubelet.Behaviour;
import dev.trimtab.lab.sandbox.plane.AuditEntry;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.crds.Shipped;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Consolidation and surge with Kubernetes' own controllers, scheduler and Eviction API. */
class ConsolidationIT {
    private static final String NAMESPACE = "consolidation";
    private static final String[] FLAGS = {
        "--scalers=nodes",
        "--cloud-provider=clusterapi",
        "--consolidate",
        "--leader-elect=false",
        "--scan-interval=500ms",
        "--scale-down-unneeded-time=2s",
        "--scale-down-delay-after-add=1s",
        "--scale-down-delay-after-failure=1s",
        "--unremovable-node-recheck-timeout=1s",
        "--node-delete-delay-after-taint=0s"
    };

    @AutoClose
    final TestCluster cluster = TestCluster.start(
            new SandboxOptions().withoutCrds().withoutResourceMetrics().withAuditLog());

    final Pools pools = new Pools(cluster);

    @Test
    void aDearNodeGivesWayToTwoCheapOnesWhileASingleReplicaStaysReadyAndThenNothingMoreHappens() {
        AtomicBoolean gap = installExample();
        ControllerProcess controller = cluster.startController(FLAGS);

        cluster.await(
                "the move",
                () -> assertThat(controller.decisions())
                        .anyMatch(
                                decision -> decision.message().startsWith("The cluster now costs 0.16 an hour less")));
        awaitTwoCheapNodesAndThreePods();
        assertThat(gap).isFalse();

        List<AuditEntry> before = changes();
        cluster.stays(
                "the cluster rests",
                Duration.ofSeconds(12),
                () -> assertThat(changes()).isEqualTo(before));
        assertThat(before)
                .filteredOn(write -> write.resource().startsWith("deployments"))
                .isEmpty();
    }

    @Test
    void aCrashInTheMiddleOfASurgeLeavesNoExtraPod() {
        AtomicBoolean gap = installExample();
        cluster.annotate("Deployment", NAMESPACE + "/shop", Behaviour.PREFIX + "start-delay", "6s");
        ControllerProcess first = cluster.startController(FLAGS);
        cluster.await(
                "the replacement",
                () -> assertThat(cluster.list("Pod", NAMESPACE, "app=shop")).hasSize(2));
        first.kill();

        cluster.startController(FLAGS);
        awaitTwoCheapNodesAndThreePods();
        assertThat(gap).isFalse();
        assertThat(changes())
                .filteredOn(write -> write.key().name().equals("small"))
                .hasSize(1);
    }

    /** Returns whether the shop has been without a Ready pod since. */
    private AtomicBoolean installExample() {
        ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1));
        cluster.apply(Shipped.file("examples/consolidation.yaml"));
        cluster.awaitReadyPods(NAMESPACE, "app", 3);
        Informer<Pod> pods =
                cluster.sandbox().cluster().watch(Query.all(Kind.POD).in(NAMESPACE), Pods::read);
        cluster.await("the watch", () -> assertThat(pods.synced()).isTrue());
        AtomicBoolean gap = new AtomicBoolean();
        pods.listen(_ -> gap.compareAndSet(
                false,
                pods.all().stream()
                        .noneMatch(pod ->
                                pod.serves() && "shop".equals(pod.labels().get("app")))));
        return gap;
    }

    private void awaitTwoCheapNodesAndThreePods() {
        cluster.await("two cheap nodes", () -> {
            assertThat(pools.nodes("large")).isEmpty();
            assertThat(pools.nodes("small")).hasSize(2);
            assertThat(cluster.list("Pod", NAMESPACE).stream().map(Pods::read))
                    .hasSize(3)
                    .allMatch(pod -> pod.serves() && pod.owner() != null);
        });
    }

    private List<AuditEntry> changes() {
        return cluster.controllerWrites().stream()
                .filter(write -> !write.resource().matches("events|configmaps|leases|.*reviews"))
                .toList();
    }
}
