package dev.trimtab.core.scheduling;

import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.spread;
import static dev.trimtab.testing.Builders.term;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.testing.MiniCluster;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TopologyRulesTest {
    private static final String WEB = labels("app: web");

    private final MiniCluster cluster = new MiniCluster();

    @BeforeEach
    void twoZonesAndANodeInNone() {
        cluster.node("a1", labels("zone: a, pool: main"));
        cluster.node("a2", labels("zone: a, pool: main"));
        cluster.node("b1", labels("zone: b"));
        cluster.node("none");
    }

    @Test
    void affinityNeedsAMatchingPodInTheDomain() {
        cluster.resident("db", "a1", labels("app: db"));
        assertThat(cluster.fitting(term("podAffinity", "db", "zone", ""))).containsExactly("a1", "a2");
    }

    @Test
    void onePodMustMatchAllAffinityTerms() {
        cluster.resident("db", "a1", labels("app: db"));
        cluster.resident("web", "a1", WEB);
        assertThat(cluster.fitting(term("podAffinity", "db", "zone", ""), term("podAffinity", "web", "zone", "")))
                .isEmpty();
    }

    @Test
    void theFirstOfASelfAttractedSetGoesToAnyDomain() {
        String together = term("podAffinity", "web", "zone", "");
        assertThat(cluster.fitting(together)).isEmpty();
        assertThat(cluster.fitting(WEB, together)).containsExactly("a1", "a2", "b1");
        cluster.resident("first", "b1", WEB);
        assertThat(cluster.fitting(WEB, together)).containsExactly("b1");
    }

    @Test
    void antiAffinityClosesTheDomainButNotANodeWithoutTheKey() {
        cluster.resident("web", "a1", WEB);
        assertThat(cluster.fitting(term("podAntiAffinity", "web", "zone", ""))).containsExactly("b1", "none");
    }

    @Test
    void aResidentsAntiAffinityBindsNewcomers() {
        cluster.resident("loner", "a1", term("podAntiAffinity", "web", "zone", ""));
        assertThat(cluster.refusal("a2", WEB)).isEqualTo("another pod's anti-affinity over zone");
        assertThat(cluster.refusal("a2", labels("app: db"))).isEmpty();
    }

    @Test
    void aTermLooksInItsOwnNamespaceUnlessItNamesOrSelectsOthers() {
        cluster.objects("kind: Namespace, metadata: {name: other, labels: {team: x}}");
        cluster.resident("web", "b1", WEB, "metadata: {namespace: other}");
        assertThat(cluster.fitting(term("podAffinity", "web", "zone", ""))).isEmpty();
        assertThat(cluster.fitting(term("podAffinity", "web", "zone", "namespaceSelector: {matchLabels: {team: z}}")))
                .isEmpty();
        for (String scope : List.of(
                "namespaces: [other]", "namespaceSelector: {}", "namespaceSelector: {matchLabels: {team: x}}")) {
            assertThat(cluster.fitting(term("podAffinity", "web", "zone", scope)))
                    .containsExactly("b1");
        }
    }

    @Test
    void spreadCountsTheNewcomerOnlyIfItMatches() {
        cluster.resident("web", "a1", WEB);
        assertThat(cluster.fitting(WEB, spread("web", "zone", ""))).containsExactly("b1");
        assertThat(cluster.fitting(spread("web", "zone", ""))).containsExactly("a1", "a2", "b1");
    }

    @Test
    void spreadIgnoresTerminatingPodsOtherNamespacesAndOtherRevisions() {
        cluster.resident(
                "going", "a1", labels("app: web, rev: new"), "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}");
        cluster.resident("foreign", "a1", labels("app: web, rev: new"), "metadata: {namespace: other}");
        cluster.resident("old", "a1", labels("app: web, rev: old"));
        assertThat(cluster.fitting(labels("app: web, rev: new"), spread("web", "zone", "matchLabelKeys: [rev]")))
                .hasSize(3);
    }

    @Test
    void tooFewDomainsMakeTheLowestCountZero() {
        cluster.resident("one", "a1", WEB);
        cluster.resident("two", "b1", WEB);
        assertThat(cluster.fitting(WEB, spread("web", "zone", "minDomains: 2"))).hasSize(3);
        assertThat(cluster.fitting(WEB, spread("web", "zone", "minDomains: 3"))).isEmpty();
    }

    @Test
    void thePoliciesSayWhichNodesFormDomains() {
        cluster.resident("web", "a1", WEB);
        String main = "spec: {nodeSelector: {pool: main}}";
        assertThat(cluster.fitting(WEB, main, spread("web", "zone", ""))).containsExactly("a1", "a2");
        assertThat(cluster.fitting(WEB, main, spread("web", "zone", "nodeAffinityPolicy: Ignore")))
                .isEmpty();
        cluster.node("b1", labels("zone: b"), "spec: {taints: [{key: k, effect: NoSchedule}]}");
        assertThat(cluster.fitting(WEB, spread("web", "zone", ""))).isEmpty();
        assertThat(cluster.fitting(WEB, spread("web", "zone", "nodeTaintsPolicy: Honor")))
                .containsExactly("a1", "a2");
    }
}
