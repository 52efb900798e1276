package dev.trimtab.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.cluster.decode.Json;
import dev.trimtab.cluster.decode.Views;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
        assertThat(charge(a)).isEmpty();
        assertThat(charge(b)).isEmpty();
        assertThat(charge(c)).contains(CommonReason.DISRUPTION_BUDGET_SPENT);

        pod("d", false);
        assertThat(budget.available(NOW)).isZero();
        pod("d", true);
        assertThat(budget.available(NOW)).isOne();
        pod("e", true);
        assertThat(budget.available(NOW)).isEqualTo(2);
    }

    @Test
    void aPodThatIsNeverReplacedCountsForTenMinutes() {
        charge(pod("a", true));
        assertThat(budget.available(NOW.plusSeconds(599))).isOne();
        assertThat(budget.available(NOW.plusSeconds(600))).isEqualTo(2);
    }

    @Test
    void retryingOnePodCostsOnceAndARefusalNothing() {
        Pod a = pod("a", true);
        charge(a);
        charge(a);
        assertThat(budget.available(NOW)).isOne();
        budget.refund(a);
        assertThat(budget.available(NOW)).isEqualTo(2);
    }

    @Test
    void aPodThatDoesNotServeCostsNothing() {
        assertThat(charge(pod("a", false))).isEmpty();
        assertThat(budget.available(NOW)).isEqualTo(2);
    }

    @Test
    void podsThatAreChargedCountAsGoneBeforeTheViewShowsIt() {
        List<Pod> pods = Stream.of("a", "b", "c").map(name -> pod(name, true)).toList();
        assertThat(pods.stream()
                        .map(pod -> budget.tryCharge(new Disruption(pod, Disruption.Kind.DRAIN, 0.5), NOW)
                                .isEmpty()))
                .containsExactly(true, false, false);
    }

    private Optional<CommonReason> charge(Pod pod) {
        return budget.tryCharge(new Disruption(pod, Disruption.Kind.DRAIN, 1), NOW)
                .map(Disruption.Objection::reason);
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
