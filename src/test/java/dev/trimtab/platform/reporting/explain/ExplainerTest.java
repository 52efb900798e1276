package dev.trimtab.platform.reporting.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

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
import dev.trimtab.platform.reporting.history.DecisionHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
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
        OTHER,
        SUCCESSFUL_RESCALE,
        TRIGGERED_SCALE_UP,
        SCALED_UP_GROUP,
        NODE_JOINED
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
    private final DecisionHistory history = new DecisionHistory(view);
    private final Explainer explainer = new Explainer(journal, history, view);

    private List<DecisionJson> explain(Ref.Id id) {
        return explainer.explain(id, Period.USUAL, START);
    }

    @BeforeEach
    void decide() {
        journal.onChange(history::record);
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
        assertThat(explain(Subjects.identify("deployments.apps", "shop", "web")))
                .extracting(DecisionJson::reason)
                .containsExactly("Evicted", "Steady", "AboveTarget");
    }

    @Test
    void aPodsAnswerHasWhatItBlocksAndItsWorkloadButNotItsSiblings() {
        assertThat(explain(Subjects.identify("po", "shop", "a")))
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
        assertThat(explain(Subjects.identify("no", "ignored", "n1")))
                .extracting(DecisionJson::reason)
                .containsExactly("StandingDown", "BlockedByPod");
    }

    @Test
    void theTextSaysWhatHoldsFromWhichNumbersAndUntilWhen() {
        assertThat(ExplanationText.render(hpa.id(), explain(hpa.id()), Set.of(), Period.USUAL, START.plusSeconds(61)))
                .isEqualTo("""
                HorizontalPodAutoscaler shop/web-hpa
                  horizontal: hold, Steady (2026-01-01T09:00:01Z)
                    On target
                    replicas=2
                    Can change in 3m59s, at 2026-01-01T09:05:00Z.
                Earlier
                  2026-01-01T09:00:00Z horizontal AboveTarget: New size: 2
                """);
    }

    @Test
    void aMessageCannotDriveTheTerminal() {
        journal.record(Decision.hold(START, Scaler.NODES, node, Why.OTHER, "a\033[2Jb\nc"));
        assertThat(ExplanationText.render(node.id(), explain(node.id()), Set.of(), Period.USUAL, START))
                .contains("a [2Jb c");
    }

    @Test
    void anEarlierTimeShowsWhatStoodThenAndSinceLeavesOutWhatIsOlder() {
        assertThat(explainer.explain(hpa.id(), new Period(null, START), START.plusSeconds(99)))
                .extracting(DecisionJson::reason, DecisionJson::sequence)
                .containsExactly(tuple("AboveTarget", 0L));
        assertThat(explainer.explain(web.id(), new Period(Duration.ofSeconds(10), null), START.plusSeconds(11)))
                .extracting(DecisionJson::reason)
                .doesNotContain("AboveTarget");
    }

    @Test
    void aNodeAndAWorkloadThatAreGoneStillLeadToEachOther() {
        Ref group = new Ref("", "NodeGroup", Key.clusterWide("pool"), "");
        Ref added = Kind.NODE.ref(Key.clusterWide("n2"), "");
        Instant planned = START.plusSeconds(61);
        journal.record(List.of(
                Decision.of(
                                START.plusSeconds(60),
                                Scaler.HORIZONTAL,
                                hpa,
                                Action.SCALE_UP,
                                Why.SUCCESSFUL_RESCALE,
                                "New size: 6")
                        .about(web),
                Decision.of(planned, Scaler.NODES, pod("a"), Action.SCALE_UP, Why.TRIGGERED_SCALE_UP, "")
                        .with("group", "pool"),
                Decision.of(planned, Scaler.NODES, group, Action.SCALE_UP, Why.SCALED_UP_GROUP, "")
                        .with("from", 1)
                        .with("to", 2)));
        journal.note(Decision.of(planned.plusSeconds(30), Scaler.NODES, node, Action.CHECK, Why.NODE_JOINED, "")
                .with("group", "other"));
        journal.note(Decision.of(planned.plusSeconds(90), Scaler.NODES, added, Action.CHECK, Why.NODE_JOINED, "")
                .with("group", "pool"));
        Explainer later = new Explainer(new Journal(Set.of()), history, new ClusterView());
        for (Ref asked : List.of(added, web)) {
            assertThat(later.explain(asked.id(), Period.USUAL, START).stream()
                            .filter(decision -> decision.link() > 0)
                            .sorted(Comparator.comparingInt(DecisionJson::link)))
                    .extracting(decision -> decision.subject().name())
                    .containsExactly("web-hpa", "a", "pool", "n2");
        }
    }

    private static Ref pod(String name) {
        return Kind.POD.ref(new Key("shop", name), "");
    }
}
