package dev.trimtab.scaler.nodes.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.scaler.nodes.NodeScaler;
import dev.trimtab.scaler.nodes.World;
import dev.trimtab.scaler.nodes.drain.Drain;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRecord;
import dev.trimtab.scaler.nodes.drain.NodeApi;
import dev.trimtab.scaler.nodes.drain.Removal;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Drains that are interrupted. An annotation holds one at its last step for as long as a test needs. */
class InterruptedDrainIT {
    private static final String KIND = "MachineDeployment";

    @AutoClose
    static TestCluster cluster;

    static Pools pools;
    static String held;
    static String cordoned;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withoutCrds().withoutResourceMetrics());
        pools = new Pools(cluster);
        ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1)).addGroup(KIND, "restart", 1, 2, 2, "4", "16Gi");
        pools.deploy("restart", 1, "2800m");
        cordoned = cluster.awaitReadyPods("default", "app=restart", 1)
                .getFirst()
                .at("/spec/nodeName")
                .asText();
        held = pools.nodes("restart").stream()
                .map(Node::name)
                .filter(name -> !name.equals(cordoned))
                .findFirst()
                .orElseThrow();
        cluster.patch("Node", cordoned, "{spec: {unschedulable: true}}");
        cluster.patch(
                "Node",
                held,
                "{metadata: {annotations: {delay-deletion.cluster-autoscaler.kubernetes.io/backup: running}}}");
    }

    @Test
    void aNewProcessUndoesTheDrainOfOneThatWasKilled() {
        ControllerProcess controller = cluster.startController(NodeScalerIT.FLAGS);
        awaitDraining();
        controller.kill();
        Optional<DrainRecord> left = DrainRecord.of(pools.node(held));
        assertThat(left).isPresent();
        controller = cluster.startController(NodeScalerIT.FLAGS);

        cluster.await(
                "the drain is undone",
                () -> assertThat(cluster.eventReasons("Node", held)).contains("ClusterAutoscalerCleanup"));
        assertThat(DrainRecord.of(pools.node(held))).isNotEqualTo(left);
        assertThat(pools.node(cordoned).cordoned()).isTrue();
        controller.stop();
    }

    @Test
    void drainsAreUndoneWhileClusterAutoscalerIsLiveAndWhenTheProcessStops() {
        ControllerProcess controller = cluster.startController(NodeScalerIT.FLAGS);
        awaitDraining();
        cluster.apply("""
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {namespace: kube-system, name: cluster-autoscaler}
                spec: {holderIdentity: upstream, leaseDurationSeconds: 3600, renewTime: "%s.000000Z"}
                """.formatted(
                Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString().replace("Z", "")));
        cluster.await("the scaler stands down", () -> {
            assertThat(controller.decisions()).extracting(DecisionJson::reason).contains("StandingDown");
            assertInService();
        });
        cluster.stays("the node is left alone", Duration.ofSeconds(4), InterruptedDrainIT::assertInService);

        cluster.createNamespace("autoscaler");
        cluster.apply("{apiVersion: v1, kind: Pod, metadata: {namespace: autoscaler, name: upstream}, spec: {nodeName: "
                + cordoned + ", containers: [{name: main, image: cluster-autoscaler, args: [--leader-elect=false]}]}}");
        cluster.patch("Lease", "kube-system/cluster-autoscaler", "{spec: {holderIdentity: ''}}");
        cluster.await(
                "a pod without a Lease is enough, in any namespace",
                () -> assertThat(controller
                                .get("/api/explain?kind=scaler&name=nodes")
                                .body())
                        .contains("Cluster Autoscaler is still running in Pod autoscaler/upstream"));
        cluster.stays("the node is still left alone", Duration.ofSeconds(4), InterruptedDrainIT::assertInService);

        cluster.delete("Pod", "autoscaler/upstream");
        awaitDraining();
        controller.stop();

        assertInService();
        assertThat(pools.node(cordoned).cordoned()).isTrue();
        assertThat(cluster.get("ConfigMap", Pools.STATUS).isMissingNode()).isTrue();
    }

    @Test
    void aPodThatTheViewDoesNotShowYetSavesItsNode() {
        cluster.sandbox().machines().add(SandboxMachine.named("a"));
        cluster.sandbox().machines().add(SandboxMachine.named("b"));
        cluster.patch(
                "Node", "b", "{spec: {taints: [{key: theirs, effect: NoExecute, timeAdded: '2020-01-01T00:00:00Z'}]}}");
        Node b = pools.node("b");
        ClusterView frozen = new ClusterView();
        List.of(pools.node("a"), b)
                .forEach(node -> frozen.nodes().put(node.ref().key(), node));
        Instance machine = Instance.of("b", Instance.State.RUNNING);
        Instant now = Instant.now();
        ProviderReading fleet = new ProviderReading(
                List.of(NodeGroup.of("pool", 1, 2, 2).withInstances(List.of(machine), Map.of("b", machine))), now);
        NodeScaler scaler = new NodeScaler(
                World.config("--node-delete-delay-after-taint=0s"),
                frozen,
                new Storage(),
                new Coordination(new Disruptions(frozen, 50), Brakes.RELEASED, new Outcomes(_ -> {})),
                new Random(1));
        Drain drain = scaler.drains()
                .start(List.of(new Removal(b, "pool", machine, Removal.Cause.EMPTY, Set.of())))
                .getFirst();
        cluster.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {namespace: default, name: late, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}}
                spec: {nodeName: b, tolerations: [{operator: Exists}], containers: [{name: main, image: app}]}
                """);
        List<Instance> deleted = new ArrayList<>();
        NodeApi api = new NodeWrites(
                cluster.api(), new Writes(cluster.api(), Authority.ALWAYS, new RateLimit(50, 100)), (_, instances) -> {
                    deleted.addAll(instances);
                    return new ChangeResult.Done();
                });

        List<Decision> said = new ArrayList<>(drain.step(api, () -> fleet, now).decisions());
        assertThat(pools.node("b"))
                .matches(node ->
                        node.cordoned() && node.taint(DrainMarks.TO_BE_DELETED).isPresent());
        IntStream.range(0, 6)
                .forEach(_ -> said.addAll(drain.step(api, () -> fleet, now).decisions()));

        assertThat(deleted).isEmpty();
        assertThat(said.getLast().message()).contains("back in service", "default/late");
        assertThat(pools.node("b")).isEqualTo(b);
        assertThat(cluster.get("Node", "b").at("/spec/taints/0/timeAdded").asText())
                .isEqualTo("2020-01-01T00:00:00Z");
        assertThat(Pods.read(cluster.get("Pod", "default/late")).terminating()).isFalse();
    }

    private static void awaitDraining() {
        cluster.await(
                "the empty node is tainted and cordoned",
                () -> assertThat(pools.node(held))
                        .matches(node -> node.cordoned()
                                && node.taint(DrainMarks.TO_BE_DELETED).isPresent()));
    }

    private static void assertInService() {
        assertThat(pools.node(held)).matches(node -> !node.cordoned() && !DrainMarks.ofDrain(node));
    }
}
