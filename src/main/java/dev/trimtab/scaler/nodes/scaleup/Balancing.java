package dev.trimtab.scaler.nodes.scaleup;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Resources;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Which groups are alike enough to share new nodes.
 *
 * @param labels if there are any, only these are compared
 */
public record Balancing(boolean enabled, Set<String> ignoredLabels, Set<String> labels, Tolerances tolerances) {
    private static final Set<String> ALWAYS_IGNORED = Set.of(
            "kubernetes.io/hostname",
            "topology.kubernetes.io/zone",
            "topology.kubernetes.io/region",
            "failure-domain.beta.kubernetes.io/zone",
            "failure-domain.beta.kubernetes.io/region",
            "beta.kubernetes.io/fluentd-ds-ready",
            "kops.k8s.io/instancegroup",
            "topology.ebs.csi.aws.com/zone",
            "topology.k8s.aws/zone-id",
            "k8s.amazonaws.com/eniConfig",
            "alpha.eksctl.io/instance-id",
            "alpha.eksctl.io/nodegroup-name",
            "eks.amazonaws.com/nodegroup",
            "eks.amazonaws.com/sourceLaunchTemplateId",
            "eks.amazonaws.com/sourceLaunchTemplateVersion",
            "k8s.io/cloud-provider-aws");

    /** The shares by which alike groups may differ. */
    public record Tolerances(double memoryCapacity, double allocatable, double free) {}

    boolean similar(NodeTemplate one, NodeTemplate other) {
        Node a = one.node();
        Node b = other.node();
        if (!labels.isEmpty()) {
            return labels.stream()
                    .allMatch(key -> a.labels().containsKey(key)
                            && Objects.equals(a.labels().get(key), b.labels().get(key)));
        }
        return compared(a).equals(compared(b))
                && close(
                        a.capacity(),
                        b.capacity(),
                        name -> name.equals(Resources.MEMORY) ? tolerances.memoryCapacity() : 0)
                && close(a.allocatable(), b.allocatable(), _ -> tolerances.allocatable())
                && close(free(one), free(other), _ -> tolerances.free());
    }

    private Map<String, String> compared(Node node) {
        return Maps.filterKeys(node.labels(), key -> !ALWAYS_IGNORED.contains(key) && !ignoredLabels.contains(key));
    }

    private static Resources free(NodeTemplate template) {
        Resources taken = template.overheadRequests();
        return new Resources(Maps.transformEntries(
                template.node().allocatable().amounts(), (name, amount) -> amount.minus(taken.orZero(name))));
    }

    private static boolean close(Resources one, Resources other, ToDoubleFunction<String> tolerance) {
        return Sets.union(one.amounts().keySet(), other.amounts().keySet()).stream()
                .allMatch(name -> {
                    double a = one.orZero(name).value().doubleValue();
                    double b = other.orZero(name).value().doubleValue();
                    return Math.abs(a - b) <= tolerance.applyAsDouble(name) * Math.max(Math.abs(a), Math.abs(b));
                });
    }
}
