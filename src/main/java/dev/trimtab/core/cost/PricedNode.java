package dev.trimtab.core.cost;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Resources;
import java.util.List;
import java.util.Objects;

/** A node with its price for an hour, which its pods share by what they request. */
public record PricedNode(Node node, String group, Price price) {
    /** Where no provider says which group a node is in, the labels of the large clouds and of Karpenter do. */
    private static final List<String> GROUP_LABELS = List.of(
            "karpenter.sh/nodepool",
            "eks.amazonaws.com/nodegroup",
            "alpha.eksctl.io/nodegroup-name",
            "cloud.google.com/gke-nodepool",
            "kubernetes.azure.com/agentpool",
            "kops.k8s.io/instancegroup",
            "hcloud/node-group",
            PriceList.INSTANCE_TYPE);

    /** For a node of which no provider knows. */
    public static PricedNode byLabels(Node node, PriceList prices) {
        return new PricedNode(
                node,
                GROUP_LABELS.stream()
                        .map(node.labels()::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse("other"),
                prices.of(node, GroupPrices.NONE));
    }

    /** The part of the price that pays for so much. CPU, memory and GPUs weigh as in the estimate. */
    public double costOf(Resources amounts) {
        double whole = Price.worthWithGpus(node.allocatable());
        return whole <= 0 ? 0 : price.perHour() * Math.min(1, Price.worthWithGpus(amounts) / whole);
    }
}
