package dev.trimtab.tools.report.advice;

import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.cost.PricedNode;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.tools.report.read.ClusterReading;
import dev.trimtab.tools.report.read.HistorySteps;
import dev.trimtab.tools.report.read.WorkloadHistory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;

/**
 * The report, with what its charts and its scenario need beside it.
 *
 * @param workloads in the order of the report's
 */
public record ClusterAdvice(
        SavingsReport report,
        ClusterReading cluster,
        HistorySteps steps,
        List<NodeKind> kinds,
        List<WorkloadAdvice> workloads) {

    /** The flags that bear on advice. */
    public record Config(Duration historyToShrink, PriceList prices, DrainRules.Config drains) {}

    public static ClusterAdvice of(
            ClusterReading cluster,
            List<WorkloadHistory> histories,
            HistorySteps steps,
            Config config,
            Collection<String> notRead) {
        SortedMap<String, PricedNode> nodes = cluster.nodes(config.prices());
        List<NodeKind> kinds = NodeKind.in(cluster, nodes.values(), config.prices());
        WorkloadSizer sizer = new WorkloadSizer(cluster, nodes, steps, config.historyToShrink());
        List<WorkloadAdvice> workloads = histories.stream()
                .map(sizer::advise)
                .sorted(Comparator.comparingDouble(each -> -each.row().monthlySaving()))
                .toList();
        List<SavingsReport.WorkloadRow> rows =
                workloads.stream().map(WorkloadAdvice::row).toList();
        List<SavingsReport.Risk> risks = workloads.stream()
                .flatMap(each -> each.risks().stream())
                .sorted(Comparator.comparing(SavingsReport.Risk::risk))
                .toList();
        List<String> missing = new ArrayList<>(notRead);
        boolean estimated = nodes.isEmpty()
                || kinds.stream().anyMatch(kind -> kind.sample().price().estimated());
        if (!cluster.wholeCluster()) {
            double now = rows.stream()
                    .mapToDouble(SavingsReport.WorkloadRow::monthlyCost)
                    .sum();
            double after = cents(now
                    - rows.stream()
                            .mapToDouble(SavingsReport.WorkloadRow::monthlySaving)
                            .sum());
            return new ClusterAdvice(
                    new SavingsReport(
                            cluster.time().toString(),
                            new SavingsReport.Stages<>(cents(now), after, after),
                            null,
                            estimated,
                            risks,
                            rows,
                            List.of(),
                            missing),
                    cluster,
                    steps,
                    kinds,
                    workloads);
        }

        Repacking packing = new Repacking(cluster, nodes, kinds, workloads, config.drains());
        Repacking.Fleet rightSized = packing.removeNodes();
        Repacking.Fleet cheapest = packing.chooseCheapest();
        packing.podsWithoutNode().stream()
                .findFirst()
                .ifPresent(pod -> missing.add("No node would take pod " + pod.key()
                        + (packing.podsWithoutNode().size() > 1
                                ? " and " + (packing.podsWithoutNode().size() - 1) + " more"
                                : "")
                        + ", so the figures leave that out."));
        double now = nodes.values().stream()
                .mapToDouble(node -> node.price().perHour())
                .sum();
        return new ClusterAdvice(
                new SavingsReport(
                        cluster.time().toString(),
                        new SavingsReport.Stages<>(
                                SavingsReport.monthly(now),
                                SavingsReport.monthly(rightSized.price()),
                                SavingsReport.monthly(cheapest.price())),
                        new SavingsReport.Stages<>(nodes.size(), rightSized.nodes(), cheapest.nodes()),
                        estimated,
                        risks,
                        rows,
                        packing.remaining(),
                        missing),
                cluster,
                steps,
                kinds,
                workloads);
    }

    private static double cents(double amount) {
        return Math.round(amount * 100) / 100.0;
    }
}
