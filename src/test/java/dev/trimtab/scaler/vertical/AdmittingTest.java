package dev.trimtab.scaler.vertical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDefaults;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.scaler.vertical.admission.LimitRanges;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.live.RandomPods;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.target.Targets.Resolution;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AdmittingTest {
    private static final String SIX_AND_THREE =
            "{containerName: a, target: {memory: 6Gi}}, {containerName: b, target: {memory: 3Gi}}";

    private final Rehearsal cluster = new Rehearsal();

    @Test
    void thePodsTotalIsCappedByTheLargestNodeLessItsDaemons() {
        cluster.node("node", "4", "8Gi")
                .deployContainers(2, "{name: a}, {name: b}")
                .fixed("Initial", "", SIX_AND_THREE)
                .add("""
                kind: Pod
                metadata: {namespace: kube-system, name: agent, ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]}
                spec: {nodeName: node, containers: [{name: agent, resources: {requests: {memory: 512Mi}}}]}
                """);

        assertThat(admit().containers())
                .extracting(container -> container.requests().toString())
                .containsExactly("memory 5Gi", "memory 2560Mi");
        assertThat(cluster.run(1).vpa().status().condition("RecommendationCapped"))
                .map(Condition::reason)
                .hasValue("CappedByNodeSize");

        Node large =
                new Rehearsal().node("large", "4", "16Gi").view.node("large").orElseThrow();
        cluster.coordination.provideNodeShapes(() -> List.of(new NodeShapes.Shape("large", large, Resources.NONE)));
        assertThat(admit().requests()).hasToString("memory 9Gi");
    }

    @Test
    void aQuotaIsSharedAmongTheReplicas() {
        cluster.deploy(2, "{requests: {memory: 128Mi}, limits: {memory: 1280Mi}}")
                .fixed("Recreate", "{memory: 768Mi}")
                .add(
                        "{kind: ResourceQuota, metadata: {namespace: default, name: q}, spec: {hard: {limits.memory: 4Gi}}}");
        cluster.pods().forEach(pod -> cluster.view.pods().put(pod.key(), null));

        assertThat(admit().containers().getFirst().limits().memoryBytes()).isBetween(2047L << 20, 2048L << 20);
    }

    @Test
    void requestsOnlyKeepsTheLimitAndStaysWithinIt() {
        cluster.deploy(0, "{requests: {cpu: 100m}, limits: {cpu: 300m}}")
                .fixed(
                        "Initial",
                        "resourcePolicy: {containerPolicies: [{containerName: main, controlledValues: RequestsOnly}]}",
                        "{containerName: main, target: {cpu: 1}}");

        assertThat(admit().containers().getFirst())
                .satisfies(main ->
                        assertThat(List.of(main.requests(), main.limits())).hasToString("[cpu 300m, cpu 300m]"));
    }

    @Test
    void boundsKeepTheirValueInEverySpelling() {
        cluster.deploy(0, "{}")
                .fixed(
                        "Initial",
                        "resourcePolicy: {containerPolicies: [{containerName: '*', minAllowed: {cpu: 200m}, maxAllowed: {memory: '129e6'}}]}",
                        "{containerName: main, target: {cpu: '0.1', memory: 10Gi}}");

        assertThat(admit().requests().memoryBytes()).isEqualTo(129_000_000);
        assertThat(admit().requests().cpuMillis()).isEqualTo(200);
    }

    @Test
    void theFirstPodOfARolloutIsSizedBeforeItsReplicaSetIsSeen() {
        cluster.deploy(0, "{}").fixed("Initial", "{cpu: 200m}");
        String pod =
                "{metadata: {namespace: default, labels: {app: app, pod-template-hash: abc}, ownerReferences: [%s]}, spec: {containers: [{name: main}]}}";

        assertThat(cluster.scaler.admit(
                        Pods.read(Json.documents(pod.formatted("{kind: ReplicaSet, name: app-abc, controller: true}"))
                                .getFirst())))
                .isPresent();
        assertThat(cluster.scaler.admit(
                        Pods.read(Json.documents(pod.formatted("")).getFirst())))
                .as("a bare pod")
                .isEmpty();
    }

    @Test
    void aTargetThatIsNotTopmostSelectsNothing() {
        Vpa onReplicaSet = Rehearsal.read(
                "{metadata: {namespace: default, name: app}, spec: {targetRef: {kind: ReplicaSet, name: app-1}}}");
        cluster.deploy(1, "{}").vpas.put(Rehearsal.APP, onReplicaSet);

        assertThat(cluster.scaler.targets().resolve(onReplicaSet)).isInstanceOf(Resolution.Unsupported.class);
        assertThat(cluster.scaler.admit(cluster.newPod())).isEmpty();
    }

    @Test
    void ourOwnPodsHaveNoVpa() {
        cluster.vpas.put(
                Rehearsal.APP,
                Rehearsal.read(
                        "{metadata: {namespace: kube-system, name: app}, spec: {targetRef: {kind: DaemonSet, name: it}}}"));
        String pod =
                "{metadata: {namespace: kube-system, labels: {app.kubernetes.io/name: %s}, ownerReferences: [{kind: DaemonSet, name: it, controller: true}]}}";

        assertThat(cluster.scaler.admit(
                        Pods.read(Json.documents(pod.formatted("other")).getFirst())))
                .isPresent();
        assertThat(cluster.scaler.admit(
                        Pods.read(Json.documents(pod.formatted("trimtab")).getFirst())))
                .isEmpty();
    }

    @Property(seed = "1", tries = 150)
    void afterEveryCapTheTargetLiesWithinItsBoundsAndAnAcceptablePodStaysSo(@ForAll long seed) {
        RandomPods random = new RandomPods(new Random(seed), "default");
        Rehearsal small =
                new Rehearsal().node("node", "2", "3Gi").deploy(0, "{}").add(random.rules());
        small.vpa(
                "app",
                random.policy(),
                Json.documents(random.status()).getFirst().path("status").toString());
        LimitRanges ranges = LimitRanges.in(small.view, "default");
        PodSpec given = Pods.read(random.pod()).spec();
        Pod pod = small.newPod()
                .withSpec(given.withRunning(given.containers().stream()
                        .map(PodDefaults.in(small.view, "default")::applyTo)
                        .toList()));

        Sized sized = small.scaler.admit(pod).orElseThrow().sized();

        sized.recommendation()
                .containers()
                .values()
                .forEach(advice -> advice.target()
                        .names()
                        .forEach(name -> assertThat(advice.target().orZero(name))
                                .isBetween(
                                        advice.lowerBound().orZero(name),
                                        advice.upperBound().orZero(name))));
        assertThat(ranges.refusal(pod.spec()).isPresent()
                        || ranges.refusal(sized.spec()).isEmpty())
                .isTrue();
    }

    private PodSpec admit() {
        return cluster.scaler.admit(cluster.newPod()).orElseThrow().sized().spec();
    }
}
