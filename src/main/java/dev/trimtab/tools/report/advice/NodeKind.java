package dev.trimtab.tools.report.advice;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.cost.PricedNode;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.TemplateNodes;
import dev.trimtab.tools.report.read.ClusterReading;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Nodes that are alike, of which more could be had.
 *
 * @param sample one of them, or its group's template if it has none
 */
public record NodeKind(PricedNode sample, List<String> nodes, int groupMin, int groupMax) {
    private static final String ZONE = "topology.kubernetes.io/zone";

    /** Where a provider knows of groups, a node that is in none makes a kind that can neither grow nor shrink. */
    public static List<NodeKind> in(ClusterReading cluster, Collection<PricedNode> nodes, PriceList prices) {
        Map<String, NodeGroup> groups = Maps.uniqueIndex(cluster.groups(), NodeGroup::id);
        Multiset<String> sizes = nodes.stream().map(PricedNode::group).collect(ImmutableMultiset.toImmutableMultiset());
        Stream<NodeKind> present = Multimaps.index(nodes, NodeKind::traits).asMap().values().stream()
                .map(alike -> {
                    PricedNode sample = Collections.max(
                            alike,
                            Comparator.comparing((PricedNode each) ->
                                    each.node().has("Ready") && !each.node().cordoned()));
                    NodeGroup group = groups.get(sample.group());
                    boolean fixed = controlPlane(sample.node())
                            || (group == null ? !groups.isEmpty() : group.problem() != null);
                    int size = sizes.count(sample.group());
                    List<String> names =
                            alike.stream().map(each -> each.node().name()).toList();
                    return fixed
                            ? new NodeKind(sample, names, size, 0)
                            : new NodeKind(
                                    sample,
                                    names,
                                    group == null ? 0 : group.min(),
                                    group == null ? Integer.MAX_VALUE : group.max());
                });
        Stream<NodeKind> empty = cluster.groups().stream()
                .filter(group -> group.members().isEmpty() && group.problem() == null)
                .flatMap(group -> Stream.ofNullable(group.template())
                        .map(template -> new NodeKind(
                                new PricedNode(template, group.id(), group.priceOf(template, prices)),
                                List.of(),
                                group.min(),
                                group.max())));
        return Stream.concat(present, empty).toList();
    }

    static boolean controlPlane(Node node) {
        return node.labels().containsKey("node-role.kubernetes.io/control-plane")
                || node.labels().containsKey("node-role.kubernetes.io/master");
    }

    public boolean fixed() {
        return groupMax == 0;
    }

    /** The sample as a new node would be: without the marks of a drain or of a passing fault. */
    public Node fresh() {
        Node node = sample.node();
        return TemplateNodes.of(node.name(), node.labels(), lastingTaints(node), node.capacity(), node.allocatable());
    }

    private static List<Taint> lastingTaints(Node node) {
        return node.taints().stream()
                .filter(taint -> !taint.key().startsWith("node.kubernetes.io/")
                        && !taint.key().endsWith("ClusterAutoscaler")
                        && !taint.marksStartup())
                .toList();
    }

    /** Machines of one type report their memory a few pages apart. */
    private static List<Object> traits(PricedNode priced) {
        Node node = priced.node();
        return List.of(
                priced.group(),
                priced.price(),
                node.labels().getOrDefault(ZONE, ""),
                controlPlane(node),
                lastingTaints(node),
                node.allocatable().cpuMillis(),
                node.allocatable().memoryBytes() >> 28);
    }
}
