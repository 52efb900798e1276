package dev.trimtab.platform.reporting.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.Journal;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExplainerTest {
    private static final Instant START = Instant.parse("2026-01-01T09:00:00Z");

    private enum Why implements Reason {
        STEADY,
        ABOVE_TARGET,
        BLOCKED_BY_POD,
        EVICTED,
        OTHER
    }

    private final ClusterView view = Views.of("""
            {kind: Deployment, metadata: {name: web, namespace: shop}}
            ---
            {kind: ReplicaSet, metadata: {name: web-1, namespace: shop, ownerReferences: [{kind: Deployment, name: web, controller: true}]}}
            ---
            {kind: Pod, metadata: {name: a, namespace: shop, ownerReferences: [{kind: ReplicaSet, name: web-1, controller: true}]}}
            ---
            {kind: Pod, metadata: {name: b, namespace: shop, ownerReferences: [{kind: ReplicaSet, name: web-1, controller: true}]}}
            """);
    private final Ref web = Kind.of(WorkloadKind.DEPLOYMENT).ref(new Key("shop", "web"), "");
    private final Ref hpa = Kind.HPA.ref(new Key("shop", "web-hpa"), "");
    private final Ref node = Kind.NODE.ref(Key.clusterWide("n1"), "");
    private final Journal journal = new Journal(Set.of());
    private final Explainer explainer = new Explainer(journal, view);

    @BeforeEach
    void decide() {
        journal.record(Decision.of(START, Scaler.HORIZONTAL, hpa, Action.SCALE_UP, Why.ABOVE_TARGET, "New size: 2")
                .about(web));
        journal.record(Decision.hold(START.plusSeconds(1), Scaler.HORIZONTAL, hpa, Why.STEADY, "On target")
                .about(web)
                .with("replicas", 2)
                .until(START.plusSeconds(300)));
        journal.record(
                Decision.hold(START.plusSeconds(2), Scaler.NODES, node, Why.BLOCKED_BY_POD, "Pod a has local storage")
                        .about(pod("a")));
        journal.record(
                Decision.of(START.plusSeconds(3), Scaler.VERTICAL, pod("b"), Action.EVICT, Why.EVICTED, "Evicted")
                        .about(web));
        journal.record(Decision.hold(
                START.plusSeconds(4),
                Scaler.HORIZONTAL,
                Kind.HPA.ref(new Key("elsewhere", "web-hpa"), ""),
                Why.OTHER,
                "Not ours"));
    }

    @Test
    void aWorkloadsAnswerHasItsScalersAndItsPodsNewestFirst() {
        assertThat(explainer.explain(Subjects.identify("deployments.apps", "shop", "web")))
                .extracting(DecisionJson::reason)
                .containsExactly("Evicted", "Steady", "AboveTarget");
    }

    @Test
    void aPodsAnswerHasWhatItBlocksAndItsWorkloadButNotItsSiblings() {
        assertThat(explainer.explain(Subjects.identify("po", "shop", "a")))
                .extracting(DecisionJson::reason)
                .containsExactly("BlockedByPod", "Steady", "AboveTarget");
    }

    @Test
    void aScalerThatStandsDownIsPartOfTheAnswer() {
        journal.record(Decision.hold(
                START.plusSeconds(9),
                Scaler.NODES,
                Decision.wholeScaler(Scaler.NODES),
                CommonReason.STANDING_DOWN,
                "Upstream runs"));
        assertThat(explainer.explain(Subjects.identify("no", "ignored", "n1")))
                .extracting(DecisionJson::reason)
                .containsExactly("StandingDown", "BlockedByPod");
    }

    @Test
    void theTextSaysWhatHoldsFromWhichNumbersAndUntilWhen() {
        assertThat(ExplanationText.render(hpa.id(), explainer.explain(hpa.id()), Set.of(), START.plusSeconds(61)))
                .isEqualTo("""
                HorizontalPodAutoscaler shop/web-hpa
                  horizontal: hold, Steady (1m0s ago)
                    On target
                    replicas=2
                    Can change in 3m59s, at 2026-01-01T09:05:00Z.
                Earlier
                  1m1s ago, horizontal AboveTarget: New size: 2
                """);
    }

    @Test
    void aMessageCannotDriveTheTerminal() {
        journal.record(Decision.hold(START, Scaler.NODES, node, Why.OTHER, "a\033[2Jb\nc"));
        assertThat(ExplanationText.render(node.id(), explainer.explain(node.id()), Set.of(), START))
                .contains("a [2Jb c");
    }

    private static Ref pod(String name) {
        return Kind.POD.ref(new Key("shop", name), "");
    }
}
