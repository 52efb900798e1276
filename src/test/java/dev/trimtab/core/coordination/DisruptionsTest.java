package dev.trimtab.core.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DisruptionsTest {
    private static final Instant NOW = Instant.EPOCH;

    private final ClusterView view = new ClusterView();
    private final Disruptions budget = new Disruptions(view, 4);

    @Test
    void anEvictedPodCountsUntilOneNewPodIsReadyInItsPlace() {
        Pod a = pod("a", true);
        Pod b = pod("b", true);
        Pod c = pod("c", true);
        assertThat(charge(a)).isEmpty();
        assertThat(charge(b)).isEmpty();
        assertThat(charge(c)).contains(CommonReason.DISRUPTION_BUDGET_SPENT);

        pod("d", false);
        assertThat(budget.available(NOW)).isEqualTo(2);
        pod("d", true);
        assertThat(budget.available(NOW)).isEqualTo(3);
        pod("e", true);
        assertThat(budget.available(NOW)).isEqualTo(4);
    }

    @Test
    void aPodThatIsNeverReplacedCountsForTenMinutes() {
        charge(pod("a", true));
        assertThat(budget.available(NOW.plusSeconds(599))).isEqualTo(3);
        assertThat(budget.available(NOW.plusSeconds(600))).isEqualTo(4);
    }

    @Test
    void retryingOnePodCostsOnceAndARefusalNothing() {
        Pod a = pod("a", true);
        charge(a);
        charge(a);
        assertThat(budget.available(NOW)).isEqualTo(3);
        budget.refund(a);
        assertThat(budget.available(NOW)).isEqualTo(4);
    }

    @Test
    void aPodThatDoesNotServeCostsNothing() {
        assertThat(charge(pod("a", false))).isEmpty();
        assertThat(budget.available(NOW)).isEqualTo(4);
    }

    @Test
    void podsThatAreChargedCountAsGoneBeforeTheViewShowsIt() {
        List<Pod> pods = Stream.of("a", "b", "c").map(name -> pod(name, true)).toList();
        assertThat(pods.stream()
                        .map(pod -> budget.tryCharge(new Disruption(pod, Disruption.Kind.DRAIN, 0.5), NOW)
                                .isEmpty()))
                .containsExactly(true, false, false);
    }

    @BeforeEach
    void aWorkloadThatIsShortOfPods() {
        List.of("n", "other", "third")
                .forEach(namespace -> Views.put(
                        view,
                        Json.documents("{kind: ReplicaSet, metadata: {namespace: " + namespace
                                        + ", name: web}, spec: {replicas: 3}}")
                                .getFirst()));
    }

    @Test
    void aNamespaceWhosePodsNeverReturnLeavesAShareToTheOthers() {
        List<Pod> pods =
                Stream.of("a", "b", "c", "d").map(name -> pod(name, true)).toList();
        assertThat(pods.stream().map(pod -> charge(pod).isEmpty())).containsExactly(true, true, false, false);
        assertThat(budget.spent("n", NOW).orElseThrow().toString()).contains("share of --max-disruptions");

        assertThat(charge(pod("other", "e", true))).isEmpty();
        assertThat(charge(pod("third", "f", true))).isEmpty();
        assertThat(budget.available(NOW)).isZero();
    }

    @Test
    void aChargeEndsWithItsWorkload() {
        Pod evicted = pod("a", true);
        charge(evicted);
        view.pods().put(evicted.key(), null);
        assertThat(budget.available(NOW)).isEqualTo(3);

        view.workloads(WorkloadKind.REPLICA_SET).put(new Key("n", "web"), null);

        assertThat(budget.available(NOW)).isEqualTo(4);
    }

    @Test
    void aNewLeaderKeepsAChargeThoughOlderSiblingsAreReady() {
        Pod evicted = pod("a", true);
        pod("b", true);
        charge(evicted);
        view.pods().put(evicted.key(), null);
        Disruptions next = new Disruptions(view, 4);

        next.restore(budget.save());

        assertThat(next.available(NOW.plusSeconds(599))).isEqualTo(3);
        assertThat(next.available(NOW.plusSeconds(600))).isEqualTo(4);
    }

    private Optional<CommonReason> charge(Pod pod) {
        return budget.tryCharge(new Disruption(pod, Disruption.Kind.DRAIN, 1), NOW)
                .map(Disruption.Objection::reason);
    }

    private Pod pod(String name, boolean ready) {
        return pod("n", name, ready);
    }

    private Pod pod(String namespace, String name, boolean ready) {
        Views.put(
                view,
                Json.documents("""
                kind: Pod
                metadata: {name: %s, uid: %s, namespace: %s, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}
                status: {conditions: [{type: Ready, status: "%s"}]}
                """.formatted(name, name, namespace, ready ? "True" : "False"))
                        .getFirst());
        return view.pods().get(new Key(namespace, name)).orElseThrow();
    }
}
