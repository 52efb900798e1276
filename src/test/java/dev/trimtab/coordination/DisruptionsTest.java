package dev.trimtab.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.cluster.decode.Json;
import dev.trimtab.cluster.decode.Views;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class DisruptionsTest {
    private static final Instant NOW = Instant.EPOCH;

    private final ClusterView view = new ClusterView();
    private final Disruptions budget = new Disruptions(view, 2);

    @Test
    void anEvictedPodCountsUntilOneNewPodIsReadyInItsPlace() {
        Pod a = pod("a", true);
        Pod b = pod("b", true);
        Pod c = pod("c", true);
        assertThat(budget.tryCharge(a, NOW)).isTrue();
        assertThat(budget.tryCharge(b, NOW)).isTrue();
        assertThat(budget.tryCharge(c, NOW)).isFalse();

        pod("d", false);
        assertThat(budget.available(NOW)).isZero();
        pod("d", true);
        assertThat(budget.available(NOW)).isOne();
        pod("e", true);
        assertThat(budget.available(NOW)).isEqualTo(2);
    }

    @Test
    void aPodThatIsNeverReplacedCountsForTenMinutes() {
        budget.tryCharge(pod("a", true), NOW);
        assertThat(budget.available(NOW.plusSeconds(599))).isOne();
        assertThat(budget.available(NOW.plusSeconds(600))).isEqualTo(2);
    }

    @Test
    void retryingOnePodCostsOnceAndARefusalNothing() {
        Pod a = pod("a", true);
        budget.tryCharge(a, NOW);
        budget.tryCharge(a, NOW);
        assertThat(budget.available(NOW)).isOne();
        budget.refund(a);
        assertThat(budget.available(NOW)).isEqualTo(2);
    }

    private Pod pod(String name, boolean ready) {
        Views.put(
                view,
                Json.documents("""
                kind: Pod
                metadata: {name: %s, uid: %s, namespace: n, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}
                status: {conditions: [{type: Ready, status: "%s"}]}
                """.formatted(name, name, ready ? "True" : "False"))
                        .getFirst());
        return view.pods().get(new Key("n", name)).orElseThrow();
    }
}
