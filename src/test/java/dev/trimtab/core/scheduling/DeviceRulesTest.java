package dev.trimtab.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Csi;
import dev.trimtab.testing.Builders;
import dev.trimtab.testing.MiniCluster;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceRulesTest {
    private static final String OWN = "spec: {resourceClaims: [{name: gpu, resourceClaimTemplateName: t}]}";
    private static final String SHARED = "spec: {resourceClaims: [{name: gpu, resourceClaimName: c}]}";
    private static final String ONE = "requests: [{name: r, exactly: {deviceClassName: gpu}}]";

    private final MiniCluster cluster = new MiniCluster();

    DeviceRulesTest() {
        cluster.objects("kind: DeviceClass, metadata: {name: gpu}");
        for (String node : List.of("a", "b")) {
            cluster.node(node);
            slice(
                    node,
                    1,
                    "{name: g0, attributes: {model: {string: A100}, firmware: {version: 1.10.0-rc.2}}, capacity: {memory: {value: 40Gi}}}");
        }
        claims(ONE);
    }

    private void slice(String node, int slices, String devices) {
        cluster.objects(
                "kind: ResourceSlice, metadata: {name: %1$s}, spec: {driver: d, nodeName: %1$s, pool: {name: %1$s, generation: 1, resourceSliceCount: %2$d}, devices: [%3$s]}"
                        .formatted(node, slices, devices));
    }

    private void claims(String devices) {
        cluster.objects(
                "kind: ResourceClaimTemplate, metadata: {namespace: default, name: t}, spec: {spec: {devices: {"
                        + devices + "}}}",
                "kind: ResourceClaim, metadata: {namespace: default, name: c}, spec: {devices: {" + devices + "}}");
    }

    private static List<String> fitting(Snapshot snapshot, Pod pod) {
        return snapshot.nodes().stream()
                .filter(node -> snapshot.fit(pod).on(node) == null)
                .map(NodeInfo::name)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            device.attributes['d'].model.lowerAscii().startsWith('a1')                  ; ""
            device.capacity['d'].memory.compareTo(quantity('40960Mi')) == 0             ; ""
            device.capacity['d'].memory == quantity('40960Mi')                          ; ""
            device.attributes['d'].firmware.isGreaterThan(semver('1.10.0-rc.1'))        ; ""
            device.attributes['d'].firmware.isGreaterThan(semver('1.10.0'))             ; too few free devices
            cel.bind(a, device.attributes['other'], has(a.model))                       ; too few free devices
            device.attributes['d'].missing == 1                                         ; a selector fails
            device.capacity['d'].memory.isLessThan(quantity('lots'))                    ; a selector fails
            url('x').getHost() == ''                                                    ; a selector fails
            device.driver                                                               ; neither true nor false
            """)
    void selectorsAreCelAndOneThatFailsSaysSo(String expression, String refusal) {
        claims("requests: [{name: r, exactly: {deviceClassName: gpu, selectors: [{cel: {expression: \"" + expression
                + "\"}}]}}]");
        assertThat(cluster.refusal("a", OWN)).contains(refusal).matches(text -> text.isEmpty() == refusal.isEmpty());
    }

    @Test
    void eachPodTakesItsOwnDeviceUntilThatIsUndone() {
        Snapshot snapshot = cluster.snapshot();
        snapshot.fork();
        snapshot.place(Builders.newPod("one", OWN), snapshot.node("a").orElseThrow());
        assertThat(fitting(snapshot, Builders.newPod("two", OWN))).containsExactly("b");
        snapshot.revert();
        assertThat(fitting(snapshot, Builders.newPod("two", OWN))).containsExactly("a", "b");
    }

    @Test
    void podsThatShareAClaimFollowTheFirstToItsNode() {
        Snapshot snapshot = cluster.snapshot();
        snapshot.place(Builders.newPod("one", SHARED), snapshot.node("a").orElseThrow());
        assertThat(fitting(snapshot, Builders.newPod("two", SHARED))).containsExactly("a");
        assertThat(fitting(snapshot, Builders.newPod("three", OWN))).containsExactly("b");
    }

    @Test
    void aRunningPodsDeviceGoesFreeWithItAndKeepsItsNodeMeanwhile() {
        Pod running = cluster.resident(
                "one",
                "a",
                OWN,
                "metadata: {ownerReferences: [{apiVersion: x/v1, kind: Set, name: s, controller: true}]}");
        cluster.objects(
                "kind: ResourceClaim, metadata: {namespace: default, name: one-gpu, annotations: {resource.kubernetes.io/pod-claim-name: gpu}, ownerReferences: [{kind: Pod, name: one, uid: one, controller: true}]}, status: {allocation: {devices: {results: [{driver: d, pool: a, device: g0}]}}}");
        Snapshot snapshot = cluster.snapshot();
        assertThat(fitting(snapshot, Builders.newPod("two", OWN))).containsExactly("b");
        snapshot.remove(running, snapshot.node("a").orElseThrow());
        assertThat(fitting(snapshot, Builders.newPod("two", OWN))).containsExactly("a", "b");
    }

    @Test
    void newNodesDoNotShareTheirTemplatesDevices() {
        Snapshot snapshot = cluster.snapshot();
        for (String name : List.of("x", "y")) {
            snapshot.addNode(Builders.newNode(name), List.of(), Csi.NodeLimits.NONE, Device.gpus("d", 1));
        }
        snapshot.place(Builders.newPod("one", OWN), snapshot.node("x").orElseThrow());
        assertThat(fitting(snapshot, Builders.newPod("two", OWN))).containsExactly("a", "b", "y");
    }

    @Test
    void aPoolCountsOnlyWhenItIsPublishedWhole() {
        slice("a", 2, "{name: g0}");
        assertThat(cluster.fitting(OWN)).containsExactly("b");
    }

    @Test
    void whatIsNotModelledIsRefusedByName() {
        slice("a", 1, "{name: g0, consumesCounters: [{counterSet: s}]}");
        assertThat(cluster.refusal("a", OWN)).contains("partitionable device");
        claims(ONE + ", constraints: [{distinctAttribute: d/model}]");
        assertThat(cluster.refusal("b", OWN)).contains("constraint other than matchAttribute");
        claims("requests: [{name: r, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 1Gi}}}}]");
        assertThat(cluster.refusal("b", OWN)).contains("consumable capacity");
    }

    @Test
    void aHopelessSearchEnds() {
        slice("a", 1, IntStream.range(0, 31).mapToObj(n -> "{name: g" + n + "}").collect(Collectors.joining(", ")));
        claims(
                "requests: [{name: r, exactly: {deviceClassName: gpu, count: 16}}, {name: s, exactly: {deviceClassName: gpu, count: 16}}]");
        assertThat(cluster.refusal("a", OWN)).contains("more than 10000 combinations");
    }
}
