package dev.trimtab.scaler.nodes.provider.clusterapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Taint;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.TestFleet;
import dev.trimtab.testing.MockApiServer;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterApiProviderTest {
    private static final String MARK =
            "machines/m2 {metadata:{resourceVersion:7,annotations:{cluster.x-k8s.io/delete-machine:trimtab/1/7}}}";
    private static final String UNMARK = MARK.replace("trimtab/1/7", "null");
    private static final String LOWER = "machinesets/set/scale {spec:{replicas:1},metadata:{resourceVersion:7}}";
    private static final List<Node> NODES = List.of(
            TestFleet.node("m1", "cloud://zone/m1"),
            TestFleet.node("m2", "cloud://zone/m2"),
            TestFleet.node("m3", "cloud://zone/m3"));
    private static final String TWO = group("MachineSet", "set", 2, "") + machine("m1", "") + machine("m2", "");

    @AutoClose
    Management management;

    @Test
    void theMachineIsMarkedBeforeReplicasAreLoweredAndBothShowAtOnce() {
        management = new Management(TWO);
        assertThat(delete("m2")).isEqualTo(new ChangeResult.Done());
        assertThat(management.writes()).containsExactly(MARK, LOWER);
        assertThat(only().target()).isEqualTo(1);
        assertThat(only().members().get("m2").state()).isEqualTo(Instance.State.DELETING);
        assertThat(only().shrinkHold()).isNull();
    }

    @Test
    void aDeletionInProgressDoesNotHoldTheGroupForOtherDrains() {
        OwnWrites own = new OwnWrites(InstantSource.system());
        ClusterApiConfig config = ClusterApiConfig.read(List.of(), Map.of());
        List<JsonNode> objects = Json.documents(group("MachineSet", "set", 1, "") + machine("m1", "trimtab/0/7"));
        Machine marked = Machine.read(objects.getLast(), config);
        GroupMachines census = new GroupMachines(
                Scalable.read(new Kind("v1", "MachineSet", "machinesets"), objects.getFirst(), config),
                List.of(),
                List.of(marked));
        ClusterApiGroupReader reader = new ClusterApiGroupReader(
                config,
                new NodeMatcher(NODES, List.of(marked), config),
                new Infrastructure(null, InstantSource.system()),
                own);
        assertThat(own.whileMarking(marked, () -> reader.read(census)).shrinkHold())
                .isNull();
        assertThat(reader.read(census).shrinkHold()).contains("m1");
    }

    @Test
    void aRefusedLoweringTakesTheMarkBack() {
        management = new Management(TWO);
        management.scale = () -> MockApiServer.status(403, "denied");
        assertThat(delete("m2").problem()).isEqualTo("denied");
        assertThat(management.writes()).containsExactly(MARK, LOWER, UNMARK);
        assertThat(only().target()).isEqualTo(2);
    }

    @Test
    void aLoweringThatMayStillArriveKeepsItsMark() {
        management = new Management(TWO);
        management.scale = () -> MockApiServer.status(504, "timed out");
        assertThat(delete("m2")).isEqualTo(new ChangeResult.Unknown("timed out"));
        assertThat(only().target()).isEqualTo(1);
        assertThat(management.writes()).containsExactly(MARK, LOWER);
        management.now = management.now.plusSeconds(76);
        assertThat(only().target()).isEqualTo(2);
    }

    @Test
    void aPredecessorsMarkStaysWhileItsWriteCouldStillArrive() {
        management =
                new Management(group("MachineSet", "set", 2, "") + machine("m1", "") + machine("m2", "trimtab/1/7"));
        assertThat(only().shrinkHold()).contains("ns/m2", "would be removed first");
        assertThat(delete("m1")).isInstanceOf(ChangeResult.Refused.class);
        assertThat(management.writes()).isEmpty();
        management.now = management.now.plusSeconds(76);
        only();
        assertThat(management.writes()).containsExactly(UNMARK);
    }

    @Test
    void aPredecessorsFinishedDeletionIsNotPaidForTwice() {
        management = new Management(group("MachineSet", "set", 2, "")
                + machine("m1", "")
                + machine("m2", "")
                + machine("m3", "trimtab/2/5"));
        assertThat(only().members().get("m3").state()).isEqualTo(Instance.State.DELETING);
        assertThat(delete("m3")).isEqualTo(new ChangeResult.Done());
        assertThat(management.writes()).isEmpty();
        assertThat(delete("m2")).isEqualTo(new ChangeResult.Done());
    }

    @Test
    void someoneElsesMarkHoldsTheGroupAndIsNeverRemoved() {
        management = new Management(group("MachineSet", "set", 2, "") + machine("m1", "yes") + machine("m2", ""));
        assertThat(delete("m2").problem()).contains("ns/m1");
        management.now = management.now.plusSeconds(3600);
        assertThat(only().shrinkHold()).contains("ns/m1");
        assertThat(management.writes()).isEmpty();
    }

    @Test
    void replicasThatWereLoweredWithoutAMarkHoldTheGroup() {
        management = new Management(TWO + machine("m3", ""));
        assertThat(only().shrinkHold()).contains("3 Machines for 2 replicas");
        assertThat(delete("m2")).isInstanceOf(ChangeResult.Refused.class);
        assertThat(management.writes()).isEmpty();
    }

    @Test
    void onlyReplicasWithoutAMachineCanBeGivenUp() {
        management = new Management(group("MachineSet", "set", 3, "") + machine("m1", "") + machine("m2", ""));
        assertThat(delete("m2").problem()).contains("short of Machines");
        assertThat(management.provider().lowerTarget(only(), 2).problem()).contains("2 machines");
        assertThat(management.writes()).isEmpty();
        assertThat(management.provider().lowerTarget(only(), 1)).isEqualTo(new ChangeResult.Done());
    }

    @Test
    void aConflictIsTriedAgainOnAFreshRead() {
        management = new Management(TWO);
        AtomicInteger tries = new AtomicInteger();
        management.scale =
                () -> tries.incrementAndGet() == 1 ? MockApiServer.status(409, "modified") : MockApiServer.json("{}");
        assertThat(management.provider().grow(only(), 1)).isEqualTo(new ChangeResult.Done());
        assertThat(only().target()).isEqualTo(3);
    }

    @Test
    void aDeploymentOwnsItsSetsAndDoesNotShrinkInARollout() {
        String owned = "ownerReferences: [{kind: MachineDeployment, name: md}]";
        management = new Management(group("MachineDeployment", "md", 2, "")
                + group("MachineSet", "set", 1, owned)
                + group("MachineSet", "new", 1, owned)
                + machine("m1", "")
                + machine("m2", ""));
        assertThat(only().id()).isEqualTo("MachineDeployment/ns/md");
        assertThat(delete("m2").problem()).contains("rolling out");
        assertThat(management.writes()).isEmpty();
    }

    @Test
    void aPoolWithoutMachinesHasMembersButCannotShrink() {
        management = new Management(group("MachinePool", "pool", 2, "")
                .replace("spec: {", "spec: {providerIDList: ['cloud:///m1', 'cloud:///m2'], "));
        assertThat(only().members()).containsOnlyKeys("m1", "m2");
        assertThat(only().shrinkHold()).contains("has no Machine");
        assertThat(delete("m2")).isInstanceOf(ChangeResult.Refused.class);
        assertThat(management.writes()).isEmpty();
    }

    @Test
    void anotherClustersMachinesAreNeverTakenForUnregistered() {
        management = new Management(TWO);
        NodeGroup group = management
                .provider()
                .refresh(List.of(TestFleet.node("other", "cloud://zone/m1")))
                .getFirst();
        assertThat(group.problem()).contains("none is a Node of this one");
        assertThat(group.instances()).allMatch(instance -> instance.state() == Instance.State.UNKNOWN);
        management.provider().delete(group, group.instances());
        assertThat(management.writes()).isEmpty();
    }

    @Test
    void discoverySelectsGroupsAndABadAnnotationStopsOnlyItsOwn() {
        management = new Management(
                TWO
                        + group("MachineSet", "bad", 0, "labels: {team: x}").replace("'3'", "many")
                        + group("MachineSet", "good", 0, "labels: {team: x}")
                        + group("MachineSet", "off", 0, "labels: {team: x}").replace("'3'", "'0'"),
                "clusterapi:namespace=ns,team=x",
                "clusterapi:namespace=ns,clusterName=elsewhere");
        assertThat(management.provider().refresh(NODES))
                .extracting(group -> group.id() + " " + group.problem())
                .containsExactly(
                        "MachineSet/ns/bad annotation cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: 'many' is not a whole number of 0 or more",
                        "MachineSet/ns/good null");
    }

    private NodeGroup only() {
        List<NodeGroup> groups = management.provider().refresh(NODES);
        assertThat(groups).hasSize(1);
        return groups.getFirst();
    }

    private ChangeResult delete(String node) {
        NodeGroup group = only();
        Instance instance = group.members().get(node);
        return management.provider().delete(group, List.of(instance)).get(instance);
    }

    private static String group(String kind, String name, int replicas, String metadata) {
        return """
                ---
                kind: %s
                metadata:
                  name: '%s'
                  annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '3'}
                  %s
                spec: {replicas: %s}
                """.formatted(kind, name, metadata, replicas);
    }

    private static String machine(String name, String mark) {
        return """
                ---
                kind: Machine
                metadata: {name: %1$s, ownerReferences: [{kind: MachineSet, name: set}], annotations: {%2$s}}
                spec: {providerID: 'cloud:///%1$s'}
                status: {nodeRef: {name: %1$s}}
                """.formatted(name, mark.isEmpty() ? "" : "cluster.x-k8s.io/delete-machine: '" + mark + "'");
    }

    @Test
    void aPoolShrinksOnlyIfItsProviderIsKnownToRemoveTheMarkedMachine() {
        String pool = group("MachinePool", "set", 2, "")
                + (machine("m1", "") + machine("m2", "")).replace("MachineSet", "MachinePool");
        management = new Management(pool);
        assertThat(only().shrinkHold()).contains("not known to pick the one that is marked");
        assertThat(delete("m2")).isInstanceOf(ChangeResult.Refused.class);
        assertThat(management.writes()).isEmpty();
        management.close();

        management = new Management(
                pool.replace("max-size: '3'", "max-size: '3', trimtab.dev/honors-delete-machine: 'true'"));
        assertThat(delete("m2")).isInstanceOf(ChangeResult.Done.class);
    }

    @Test
    void aMachineThatWasTakenInPlaceOfAnEarlierOneStillLowersTheCount() {
        management = new Management(group("MachineSet", "set", 2, "")
                + machine("m1", "trimtab/2/7")
                + machine("m3", "")
                + machine("m2", "").replace("metadata: {", "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z', "));

        assertThat(delete("m2")).isInstanceOf(ChangeResult.Done.class);
        assertThat(management.writes()).containsExactly(LOWER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"spec: {paused: true, ", "status: {conditions: [{type: Paused, status: 'True'}]}\nspec: {"})
    void aPausedGroupDoesNotGrow(String paused) {
        management = new Management(group("MachineSet", "set", 0, "").replace("spec: {", paused));

        assertThat(only().problem()).isEqualTo("it is paused");
        assertThat(management.provider().grow(only(), 1)).isInstanceOf(ChangeResult.Refused.class);
        assertThat(management.writes()).isEmpty();
    }

    @Test
    void aGroupAtZeroHasTheTaintsOfItsMachineTemplate() {
        String capacity = "capacity.cluster-autoscaler.kubernetes.io/";
        management = new Management(
                group("MachineSet", "set", 0, "")
                        .replace(
                                "max-size: '3'", "max-size: '3', " + capacity + "cpu: '4', " + capacity + "memory: 8Gi")
                        .replace(
                                "spec: {",
                                "spec: {template: {spec: {taints: [{key: gpu, value: 'yes', effect: NoSchedule, propagation: Always}]}}, "));

        assertThat(only().template().taints()).containsExactly(new Taint("gpu", "yes", Taint.NO_SCHEDULE));
    }
}
