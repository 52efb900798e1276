package dev.trimtab.scaler.nodes.provider.clusterapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The provider itself on a real API server, where versions, generations and {@code /scale} are the real ones. */
class ClusterApiIT {
    private static final String MARK = "cluster.x-k8s.io/delete-machine";

    @AutoClose
    static TestCluster cluster;

    @AutoClose
    static CloudProvider provider;

    static ClusterApiCloud cloud;
    static Optional<String> waitedFor;

    @BeforeAll
    static void startBeforeTheCrdsExist() {
        cluster = TestCluster.start(
                new SandboxOptions().withoutCrds().withoutResourceMetrics().withoutHpaController());
        provider = start(Authority.ALWAYS);
        cluster.await(
                "the first discovery",
                () -> assertThat(provider.waitingFor()).get().asString().doesNotContain("under way"));
        waitedFor = provider.waitingFor();
        cloud = ClusterApiCloud.start(cluster.sandbox(), Duration.ZERO);
    }

    @Test
    void crdsThatAppearLaterAreWaitedFor() {
        assertThat(waitedFor).contains("Cluster API's CRDs are not installed (cluster.x-k8s.io)");
        cluster.await("the provider", () -> assertThat(provider.waitingFor()).isEmpty());
    }

    @Test
    void eachKindGrowsAndLosesTheVeryMachineNamed() {
        List<String> kinds = List.of("MachineDeployment", "MachineSet", "MachinePool");
        kinds.forEach(kind -> cloud.addGroup(kind, kind.toLowerCase(Locale.ROOT), 1, 3, 2, "2", "4Gi"));
        for (String kind : kinds) {
            String name = kind.toLowerCase(Locale.ROOT);
            NodeGroup two = settled(provider, name, 2);
            assertThat(two.id()).isEqualTo(kind + "/default/" + name);
            assertThat(provider.grow(two, 2).problem()).contains("within 1 to 3");
            assertThat(provider.grow(two, 1)).isEqualTo(new ChangeResult.Done());
            assertThat(group(provider, name).target()).isEqualTo(3);
            assertThat(provider.grow(two, 1).problem()).contains("3 replicas now");

            NodeGroup three = settled(provider, name, 3);
            List<Instance> all = three.instances();
            // The stand-in picks the oldest: of all by itself, and of two that are marked at one moment.
            Map<Instance, ChangeResult> results = provider.delete(three, List.of(all.get(1), all.get(2), all.get(0)));
            assertThat(results.get(all.get(2))).isEqualTo(new ChangeResult.Done());
            assertThat(results.get(all.get(1))).isEqualTo(new ChangeResult.Done());
            assertThat(results.get(all.get(0)).problem()).contains("within 1 to 3");
            assertThat(group(provider, name).target()).isEqualTo(1);
            assertThat(settled(provider, name, 1).instances()).containsExactly(all.getFirst());
        }
    }

    @Test
    void aMarkLeftByACrashDoesNotCostItsMachineLater() {
        cloud.addGroup("MachineDeployment", "crash", 1, 3, 3, "2", "4Gi");
        NodeGroup group = settled(provider, "crash", 3);
        Instance marked = group.instances().get(1);
        Instance meant = group.instances().get(2);
        Authority untilMarked = () -> isMarked(marked) ? Optional.of("the Lease is lost") : Optional.empty();
        try (CloudProvider crashing = start(untilMarked)) {
            assertThat(crashing.delete(settled(crashing, "crash", 3), List.of(marked)))
                    .containsExactly(entry(marked, new ChangeResult.Withheld("the Lease is lost")));
        }
        assertThat(isMarked(marked)).isTrue();

        assertThat(provider.delete(group, List.of(meant)).get(meant).problem()).contains("would be removed first");
        assertThat(cloud.replicas("MachineDeployment", "crash")).isEqualTo(3);

        // Any write to the group shows that the old leader's conditional write can no longer arrive.
        cluster.annotate("MachineDeployment", "crash", "example.com/touched", "yes");
        cluster.await("the mark to be taken back", () -> {
            group(provider, "crash");
            assertThat(isMarked(marked)).isFalse();
        });
        assertThat(provider.delete(group, List.of(meant))).containsValue(new ChangeResult.Done());
        assertThat(settled(provider, "crash", 2).instances()).contains(marked).doesNotContain(meant);
    }

    @Test
    void aFailedMachineIsReportedAndCanBeDeletedButNotByLoweringTheTarget() {
        cloud.addGroup("MachineSet", "failing", 0, 2, 0, "8", "32Gi");
        cluster.annotate("MachineSet", "failing", "sandbox.trimtab.dev/boot", "fail");
        NodeGroup empty = settled(provider, "failing", 0);
        assertThat(empty.template().allocatable()).hasToString("cpu 8, memory 32Gi, pods 110");
        assertThat(provider.grow(empty, 1)).isEqualTo(new ChangeResult.Done());
        cluster.await(
                "the failure",
                () -> assertThat(group(provider, "failing").instances())
                        .extracting(instance -> instance.error().code())
                        .containsExactly("ProvisioningFailed"));

        NodeGroup failed = group(provider, "failing");
        assertThat(provider.lowerTarget(failed, 1).problem()).contains("1 machines");
        assertThat(provider.delete(failed, failed.instances())).containsValue(new ChangeResult.Done());
        settled(provider, "failing", 0);
    }

    private static boolean isMarked(Instance instance) {
        return Fields.annotations(cluster.get("Machine", instance.id())).containsKey(MARK);
    }

    private static CloudProvider start(Authority authority) {
        return ClusterApiProvider.start(
                ClusterApiConfig.read(List.of("clusterapi:clusterName=sandbox"), Map.of()),
                cluster.api(),
                new Writes(cluster.api(), authority, new RateLimit(100, 100)),
                InstantSource.system(),
                () -> {});
    }

    private static NodeGroup settled(CloudProvider from, String name, int size) {
        AtomicReference<NodeGroup> settled = new AtomicReference<>();
        cluster.await(name + " to have " + size + " nodes", () -> {
            NodeGroup group = group(from, name);
            assertThat(group.target()).isEqualTo(size);
            assertThat(group.instances())
                    .hasSize(size)
                    .allMatch(instance -> instance.state() == Instance.State.RUNNING);
            assertThat(group.members()).hasSize(size);
            assertThat(group.shrinkHold()).isNull();
            settled.set(group);
        });
        return settled.get();
    }

    private static NodeGroup group(CloudProvider from, String name) {
        return from.refresh(cluster.list("Node", "").stream().map(Nodes::read).toList()).stream()
                .filter(group -> group.id().endsWith("/" + name))
                .findFirst()
                .orElseThrow();
    }
}
