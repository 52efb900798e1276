package dev.trimtab.tools.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Shell;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.vertical.live.StoredCheckpoint;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.recommender.UsageHistory;
import dev.trimtab.scaler.vertical.spec.ResourcePolicy;
import dev.trimtab.scaler.vertical.spec.UpdateMode;
import dev.trimtab.scaler.vertical.spec.UpdatePolicy;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.testing.Builders;
import dev.trimtab.tools.report.advice.ClusterAdvice;
import dev.trimtab.tools.report.advice.SavingsReport;
import dev.trimtab.tools.report.read.ClusterReading;
import dev.trimtab.tools.report.read.HistorySteps;
import dev.trimtab.tools.report.read.RunningWorkload;
import dev.trimtab.tools.report.read.WorkloadHistory;
import dev.trimtab.tools.report.write.ReportCsv;
import dev.trimtab.tools.report.write.ReportPage;
import dev.trimtab.tools.report.write.ReportTable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The advice and its formats, for a cluster that is given as objects. Nodes have 4 cores. */
class ReportAdviceTest {
    private static final Instant NOW = Instant.parse("2026-01-09T00:00:00Z");

    private final ClusterView view = new ClusterView();
    private final Map<Ref.Id, Vpa> vpas = new HashMap<>();
    private final ListMultimap<Key, StoredCheckpoint> checkpoints = ArrayListMultimap.create();
    private List<NodeGroup> groups = List.of();

    @Test
    void smallerRequestsSaveNothingWhileNoNodeCanGo() {
        nodes("a", "b");
        deploy("web", "3", Builders.term("podAntiAffinity", "web", "kubernetes.io/hostname", ""), "a", "b");
        used("web", 500);

        SavingsReport report = advise().report();
        assertThat(report.workloads().getFirst().history()).isEqualTo("checkpoints");
        assertThat(report.workloads().getFirst().containers().getFirst().recommended())
                .containsEntry("cpu", "587m")
                .containsEntry("memory", "1182Mi");
        assertThat(report.workloads().getFirst().monthlySaving()).isPositive();
        assertThat(report.monthlyCost().after()).isEqualTo(report.monthlyCost().now());
        assertThat(report.remainingNodes()).allMatch(node -> node.keptBy().contains("anti-affinity"));
    }

    @Test
    void aSpreadOverZonesKeepsANodeInEach() {
        Stream.of("a1", "a2", "b1", "b2")
                .forEach(name -> put(Builders.newNode(name, Builders.labels("zone: " + name.charAt(0)))));
        deploy("web", "100m", Builders.spread("web", "zone", ""), "a1", "a2", "b1", "b2");

        assertThat(advise().report().remainingNodes())
                .extracting(node -> node.name().charAt(0))
                .containsExactly('a', 'b');
    }

    @Test
    void podsThatMustGrowRaiseTheBill() {
        nodes("a");
        deploy("web", "1", "", "a", "a", "a");
        used("web", 2500);

        SavingsReport report = advise().report();
        assertThat(report.nodes().after()).isEqualTo(3);
        assertThat(ReportTable.of(report))
                .startsWith("This cluster costs an estimated 148.92 a month. With what the pods need");
    }

    @Test
    void groupsKeepTheirMinimumAndNodesOutsideThemStay() {
        nodes("a", "b", "c", "outside");
        groups = List.of(NodeGroup.of("pool", 2, 5, 3)
                .withInstances(
                        List.of(),
                        Maps.toMap(List.of("a", "b", "c"), name -> Instance.of(name, Instance.State.RUNNING))));

        assertThat(advise().report().remainingNodes())
                .extracting(SavingsReport.RemainingNode::keptBy)
                .containsExactly(
                        "its group is at its minimum of 2",
                        "its group is at its minimum of 2",
                        "it is in no node group that can be scaled");
    }

    @Test
    void aNameStaysTextInEveryFormat() {
        nodes("a");
        String name = "=<img src=x>'\u001b[2J";
        deploy(name, "3", "", "a");
        used(name, 500);

        ClusterAdvice advice = advise();
        assertThat(new ReportPage(advice).html()).doesNotContain("<img").contains("&lt;img");
        assertThat(ReportTable.of(advice.report())).doesNotContain("\u001b");
        assertThat(ReportCsv.of(advice.report())).contains(",'=<img");
        assertThat(Shell.commands(advice.report().workloads().getFirst().patch()))
                .singleElement()
                .satisfies(words -> assertThat(words).hasSize(7).contains("statefulset/" + name));
    }

    private ClusterAdvice advise() {
        ClusterReading cluster =
                new ClusterReading(NOW, view, new Storage(), true, groups, Map.of(), vpas, checkpoints, Map.of());
        List<WorkloadHistory> histories = RunningWorkload.in(cluster, "", Selector.EVERYTHING).stream()
                .map(workload -> new WorkloadHistory(workload, cluster, RecommenderConfig.DEFAULT))
                .toList();
        histories.forEach(history -> history.restoreCheckpoints(cluster));
        return ClusterAdvice.of(
                cluster,
                histories,
                HistorySteps.before(NOW, Duration.ofDays(8), Duration.ofMinutes(5)),
                new ClusterAdvice.Config(
                        Duration.ofDays(1),
                        PriceList.EMPTY,
                        new DrainRules.Config(true, Duration.ZERO, true, true, 0, -10, 1, "")),
                List.of());
    }

    private void nodes(String... names) {
        Stream.of(names).map(Builders::newNode).forEach(this::put);
    }

    private void put(Node node) {
        view.nodes().put(node.ref().key(), node);
    }

    private void deploy(String name, String cpu, String rule, String... nodes) {
        Pod shape = Builders.newPod("shape", Builders.requests("cpu: " + cpu + ", memory: 2Gi"), rule);
        Workload set = new Workload(
                target(name),
                1,
                null,
                Map.of(),
                Map.of(),
                Selector.EVERYTHING,
                nodes.length,
                0,
                0,
                Workload.Rollout.WITHOUT_SURGE,
                new Workload.Template(Map.of("app", name), Map.of(), shape.spec()));
        view.workloads(WorkloadKind.STATEFUL_SET).put(set.ref().key(), set);
        for (String node : nodes) {
            Pod pod = set.newPod(name + "-" + view.pods().size(), NOW)
                    .onNode(node)
                    .withStatus(Builders.running(NOW, true, NOW));
            view.pods().put(pod.key(), pod);
        }
    }

    /** Two days of this much CPU and of 1Gi, in the checkpoint of a VPA. */
    private void used(String name, long millicores) {
        UsageHistory history = new UsageHistory(RecommenderConfig.DEFAULT);
        IntStream.range(0, 576)
                .forEach(
                        step -> history.add(NOW.minusSeconds(300L * (576 - step)), "pod", "main", millicores, 1 << 30));
        Ref ref = Kind.VPA.ref(new Key("default", name), "");
        vpas.put(
                target(name).id(),
                new Vpa(
                        ref,
                        "",
                        1,
                        NOW,
                        target(name),
                        "",
                        UpdatePolicy.of(UpdateMode.OFF),
                        ResourcePolicy.NONE,
                        null,
                        Set.of(),
                        Set.of(),
                        false,
                        VpaStatus.NONE));
        checkpoints.put(
                ref.key(),
                new StoredCheckpoint(ref, "", ref.key(), "main", history.save().get("main"), false, ""));
    }

    private static Ref target(String name) {
        return new Ref("apps/v1", "StatefulSet", new Key("default", name), name);
    }
}
