package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterViewTest {
    private final ClusterView view = Views.of("""
            kind: Deployment
            metadata: {name: web, namespace: shop}
            ---
            kind: ReplicaSet
            metadata: {name: web-1, namespace: shop, ownerReferences: [{kind: Deployment, name: web, controller: true}]}
            ---
            kind: Pod
            metadata: {name: a, namespace: shop, labels: {app: web}, ownerReferences: [{kind: ReplicaSet, name: web-1, controller: true}]}
            spec:
              overhead: {cpu: 10m}
              initContainers:
              - {name: proxy, restartPolicy: Always, resources: {requests: {cpu: 100m, memory: 10Mi}}}
              - {name: migrate, resources: {requests: {cpu: 1}}}
              containers: [{name: app, resources: {requests: {cpu: 200m, memory: 100Mi}}}]
            """);
    private final Pod pod = view.pods().all().getFirst();

    @Test
    void aDeploymentsPodsAreFoundThroughItsReplicaSets() {
        assertThat(view.podsOf(new Ref.Id("Deployment", new Key("shop", "web"))))
                .containsExactly(pod);
        assertThat(view.ownersOf(pod)).extracting(Ref::kind).containsExactly("ReplicaSet", "Deployment");
    }

    @Test
    void indexesFollowAPodThatIsBoundAndThenDeleted() {
        assertThat(view.unboundPods()).containsExactly(pod);
        view.pods().put(pod.key(), pod.onNode("n1"));
        assertThat(view.unboundPods()).isEmpty();
        assertThat(view.podsOn("n1")).hasSize(1);
        assertThat(view.podsMatching("shop", Selector.parse("app=web"))).hasSize(1);
        assertThat(view.podsMatching("other", Selector.parse("app=web"))).isEmpty();
        view.pods().put(pod.key(), null);
        assertThat(view.podsOn("n1")).isEmpty();
    }

    @Test
    void aPodIsChargedItsPeakOverStartUpAndSteadyState() {
        assertThat(pod.requests()).hasToString("cpu 1110m, memory 110Mi");
    }

    @Test
    void aPodIsTroubledForAsLongAsItsResizeIsPending() {
        Condition deferred = new Condition("True", "Deferred", "", Instant.EPOCH);
        Pod resizing =
                pod.withStatus(new PodStatus(PodStatus.Phase.RUNNING, null, null, null, deferred, null, "", List.of()));
        view.pods().put(pod.key(), resizing);
        assertThat(view.troubledPods()).containsExactly(resizing);

        view.pods().put(pod.key(), pod);
        assertThat(view.troubledPods()).isEmpty();
    }

    @Test
    void ownersThatOwnEachOtherDoNotLoop() {
        Views.put(
                view,
                Json.documents(
                                "{kind: Deployment, metadata: {name: web, namespace: shop, ownerReferences: [{kind: ReplicaSet, name: web-1, controller: true}]}}")
                        .getFirst());
        assertThat(view.ownersOf(pod)).hasSizeLessThan(10);
        assertThat(view.podsOf(new Ref.Id("Deployment", new Key("shop", "web"))))
                .containsExactly(pod);
    }

    @Test
    void aNodesPodsAreTheSameListUntilOneOfThemChanges() {
        Key other = new Key("shop", "b");
        view.pods().put(pod.key(), pod.onNode("n1"));
        List<Pod> before = view.podsOn("n1");
        view.pods().put(other, pod.onNode("n2"));
        assertThat(view.podsOn("n1")).isSameAs(before);
        view.pods().put(other, pod.onNode("n1"));
        assertThat(view.podsOn("n1")).hasSize(2);
        view.pods().put(other, null);
        assertThat(view.podsOn("n1")).hasSize(1);
    }
}
