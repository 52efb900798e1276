package dev.trimtab.core.scheduling;

import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.newNode;
import static dev.trimtab.testing.Builders.newPod;
import static dev.trimtab.testing.Builders.requests;
import static dev.trimtab.testing.Builders.spread;
import static dev.trimtab.testing.Builders.term;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.scheduling.storage.Csi;
import dev.trimtab.testing.Builders;
import dev.trimtab.testing.MiniCluster;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    private static final List<Pod> SHAPES = List.of(
            newPod("p", labels("app: web"), requests("cpu: 1")),
            newPod("p", labels("app: web"), spread("web", "zone", "")),
            newPod("p", labels("app: web"), spread("web", "kubernetes.io/hostname", "minDomains: 3")),
            newPod("p", labels("app: db"), term("podAntiAffinity", "db", "zone", "")),
            newPod("p", labels("app: cache"), term("podAffinity", "db", "zone", "")),
            newPod("p", labels("app: db, extra: x"), term("podAntiAffinity", "web", "kubernetes.io/hostname", "")),
            newPod("p", "spec: {containers: [{name: main, ports: [{hostPort: 80}]}]}"));
    private static final List<Node> NODES = IntStream.range(0, 7)
            .mapToObj(i -> newNode("n" + i, labels("zone: z" + i % 3)))
            .toList();

    private final MiniCluster cluster = new MiniCluster();

    @Test
    void revertingAnOuterForkAlsoUndoesWhatAnInnerOneCommitted() {
        cluster.node("n");
        Pod pod = cluster.resident("a", "n", requests("cpu: 1500m, memory: 1Gi"));
        Snapshot snapshot = cluster.snapshot();
        NodeInfo node = snapshot.node("n").orElseThrow();
        snapshot.fork();
        snapshot.fork();
        snapshot.removeNode(node);
        snapshot.addNode(newNode("new"), List.of(pod), Csi.NodeLimits.NONE, List.of());
        snapshot.commit();
        assertThat(snapshot.nodes()).extracting(NodeInfo::name).containsExactly("new");
        snapshot.revert();
        assertThat(snapshot.nodes()).containsExactly(node);
        assertThat(node.pods()).containsExactly(pod);
        assertThat(node.requestedCpuMillis()).isEqualTo(1500);
        assertThat(node.requestedMemoryBytes()).isEqualTo(1L << 30);
        assertThat(node.free(ResourceIndex.PODS))
                .isEqualTo(node.node().allocatable().orZero(Resources.PODS).units() - 1);
    }

    @Test
    void aFailedSearchIsExplainedByCountingCauses() {
        cluster.node("big", Builders.capacity("cpu: 8"), "spec: {unschedulable: true}");
        cluster.node("one");
        cluster.node("two");
        Pod pod = newPod("p", requests("cpu: 5"));
        assertThat(cluster.snapshot().findPlace(pod, _ -> true)).isEmpty();
        assertThat(cluster.snapshot().whyNoPlace(pod, _ -> true))
                .isEqualTo("Insufficient cpu (2 nodes), the node is cordoned (1 node)");
    }

    @Test
    void labelsSplitAClassOnlyWhereARuleSelectsByThem() {
        cluster.node("n");
        cluster.resident("loner", "n", term("podAntiAffinity", "odd", "kubernetes.io/hostname", ""));
        List<Pod> pods = List.of(
                newPod("a", labels("app: web, ordinal: '0'")),
                newPod("b", labels("app: odd, ordinal: '1'")),
                newPod("c", labels("app: web, ordinal: '2'")));
        assertThat(cluster.snapshot().classes(pods))
                .containsExactly(List.of(pods.get(0), pods.get(2)), List.of(pods.get(1)));
    }

    /** The running counts are the risk: whatever was tried and taken back, they must equal a count from nothing. */
    @Property(tries = 60, seed = "1")
    void afterAnyChangesItAnswersAsAFreshSnapshotWould(@ForAll long seed) {
        Random random = new Random(seed);
        Snapshot snapshot = new MiniCluster().snapshot();
        Deque<List<String>> forks = new ArrayDeque<>();
        for (int step = 0; step < 80; step++) {
            Node node = NODES.get(random.nextInt(NODES.size()));
            NodeInfo info = snapshot.node(node.name()).orElse(null);
            int move = random.nextInt(12);
            if (info == null) {
                snapshot.addNode(node, List.of(), Csi.NodeLimits.NONE, List.of());
            } else if (move == 0) {
                snapshot.removeNode(info);
            } else if (move == 1) {
                forks.push(contents(snapshot));
                snapshot.fork();
            } else if (move == 2 && !forks.isEmpty()) {
                snapshot.revert();
                assertThat(contents(snapshot)).isEqualTo(forks.pop());
            } else if (move == 3 && !forks.isEmpty()) {
                snapshot.commit();
                forks.pop();
            } else if (move < 6 && !info.pods().isEmpty()) {
                snapshot.remove(info.pods().getFirst(), info);
            } else {
                Pod shape = SHAPES.get(random.nextInt(SHAPES.size()));
                snapshot.place(
                        new Pod(
                                new Key("default", "p" + step),
                                "",
                                shape.created(),
                                null,
                                shape.labels(),
                                Map.of(),
                                null,
                                "",
                                shape.spec(),
                                shape.status()),
                        info);
            }
            if (random.nextInt(4) == 0) {
                Snapshot fresh = new MiniCluster().snapshot();
                snapshot.nodes()
                        .forEach(each -> fresh.addNode(each.node(), each.pods(), Csi.NodeLimits.NONE, List.of()));
                assertThat(verdicts(snapshot)).isEqualTo(verdicts(fresh));
            }
        }
    }

    private static List<String> contents(Snapshot snapshot) {
        return snapshot.nodes().stream()
                .map(node -> node + " " + node.pods().stream().map(Pod::key).toList())
                .toList();
    }

    private static List<Optional<FilterName>> verdicts(Snapshot snapshot) {
        return SHAPES.stream()
                .flatMap(pod -> snapshot.nodes().stream()
                        .map(node ->
                                Optional.ofNullable(snapshot.fit(pod).on(node)).map(FitError::rule)))
                .toList();
    }
}
