package dev.trimtab.core.scheduling;

import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.newNode;
import static dev.trimtab.testing.Builders.newPod;
import static dev.trimtab.testing.Builders.requests;
import static dev.trimtab.testing.Builders.spread;
import static dev.trimtab.testing.Builders.term;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.scheduling.storage.Csi;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.testing.Builders;
import dev.trimtab.testing.MiniCluster;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
                snapshot.place(named("p" + step, SHAPES.get(random.nextInt(SHAPES.size()))), info);
            }
            if (random.nextInt(4) == 0) {
                Snapshot fresh = new MiniCluster().snapshot();
                snapshot.nodes()
                        .forEach(each -> fresh.addNode(each.node(), each.pods(), Csi.NodeLimits.NONE, List.of()));
                assertThat(verdicts(snapshot)).isEqualTo(verdicts(fresh));
            }
        }
    }

    /** Nothing is asked of the snapshot until the end, since asking lists the pods. */
    @Property(tries = 200, seed = "1")
    void podsThatBeginAsASumCountAsThoseThatArePlacedOneByOne(@ForAll long seed) {
        Random random = new Random(seed);
        ClusterView view = new ClusterView();
        NODES.forEach(node -> view.nodes().put(Key.clusterWide(node.name()), node));
        List<Pod> shapes = Stream.concat(
                        SHAPES.stream(),
                        Stream.of(
                                newPod("p", labels("app: db"), requests("memory: 1500m, example.com/dongle: 1")),
                                newPod("p", labels("app: web"), requests("cpu: 2"), "spec: {priority: -20}"),
                                newPod("p", labels("app: web"), requests("cpu: 3"), "status: {phase: Succeeded}")))
                .toList();
        List<Pod> pods = IntStream.range(0, 20)
                .mapToObj(number -> named("p" + number, shapes.get(random.nextInt(shapes.size())))
                        .onNode(NODES.get(random.nextInt(NODES.size())).name()))
                .toList();
        pods.forEach(pod -> view.pods().put(pod.key(), pod));
        int lowest = random.nextBoolean() ? -10 : Integer.MIN_VALUE;
        Snapshot summed = Snapshot.downToPriority(view, new Storage(), NODES, lowest);
        Snapshot listed =
                Snapshot.of(view, new Storage(), NODES, pod -> pod.spec().priority() >= lowest);

        long changes = random.nextLong();
        for (Snapshot snapshot : List.of(summed, listed)) {
            Random same = new Random(changes);
            for (int step = 0; step < 3; step++) {
                Pod pod = pods.get(same.nextInt(pods.size()));
                NodeInfo node = snapshot.node(pod.nodeName()).orElseThrow();
                snapshot.fork();
                snapshot.place(named("new" + step, SHAPES.get(same.nextInt(2))), node);
                if (same.nextBoolean()) {
                    snapshot.remove(pod, node);
                }
                if (same.nextInt(5) == 0) {
                    snapshot.fit(SHAPES.get(1));
                }
                (same.nextBoolean() ? (Runnable) snapshot::commit : (Runnable) snapshot::revert).run();
            }
        }

        assertThat(room(summed)).isEqualTo(room(listed));
        assertThat(verdicts(summed)).isEqualTo(verdicts(listed));
        for (NodeInfo node : listed.nodes()) {
            assertThat(summed.node(node.name()).orElseThrow().pods()).containsExactlyInAnyOrderElementsOf(node.pods());
        }
    }

    private static Pod named(String name, Pod shape) {
        return new Pod(
                new Key("default", name),
                "",
                shape.created(),
                null,
                shape.labels(),
                Map.of(),
                null,
                "",
                shape.spec(),
                shape.status());
    }

    private static List<Long> room(Snapshot snapshot) {
        return snapshot.nodes().stream()
                .flatMap(
                        node -> IntStream.rangeClosed(0, ResourceIndex.PODS + 1).mapToObj(node::free))
                .toList();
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
