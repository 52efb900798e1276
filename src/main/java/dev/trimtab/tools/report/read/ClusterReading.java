package dev.trimtab.tools.report.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ListMultimap;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.cost.PricedNode;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.vertical.live.StoredCheckpoint;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A cluster at one moment.
 *
 * @param wholeCluster whether all pods and all nodes could be read, without which nothing can be said of nodes
 * @param groups empty where no provider knows of any
 * @param autoscalers by their targets, as are the VPAs
 * @param manifests the objects that a scenario needs more of than the view keeps; of a workload, its labels and rules
 */
public record ClusterReading(
        Instant time,
        ClusterView view,
        Storage storage,
        boolean wholeCluster,
        List<NodeGroup> groups,
        Map<Ref.Id, DeclaredAutoscaler> autoscalers,
        Map<Ref.Id, Vpa> vpas,
        ListMultimap<Key, StoredCheckpoint> checkpointsByVpa,
        Map<Ref.Id, JsonNode> manifests) {

    /** By name. */
    public SortedMap<String, PricedNode> nodes(PriceList prices) {
        return view.nodes().all().stream()
                .collect(Collectors.toMap(
                        Node::name,
                        node -> NodeGroup.pricing(groups, node, prices)
                                .orElseGet(() -> PricedNode.byLabels(node, prices)),
                        (one, _) -> one,
                        TreeMap::new));
    }
}
