package dev.trimtab.scaler.nodes.group;

import com.google.common.collect.Maps;
import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.cost.GroupPrices;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.cost.PricedNode;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A group as read in one refresh.
 *
 * @param target the size asked for. It includes each order that may have taken effect, and leaves out instances that
 *     are being deleted
 * @param members by Node name, the instance behind each Node of the group. Providers match in their own ways, so this
 *     alone says which instances have registered
 * @param template what a new node would look like, for scaling from zero; null if the provider does not know
 * @param devices those that the provider says a new node will publish
 * @param gpuLabel the label that marks a node with GPUs; empty if there is none
 * @param shrinkHold why no node may leave the group now, as a clause; null if they may
 * @param problem why the group could not be read, as a clause. The other fields then hold what was last known, and
 *     the group must neither grow nor shrink
 */
public record NodeGroup(
        String id,
        int min,
        int max,
        int target,
        List<Instance> instances,
        Map<String, Instance> members,
        @Nullable Node template,
        List<Device> devices,
        GroupOptions options,
        GroupPrices prices,
        String gpuLabel,
        @Nullable String shrinkHold,
        @Nullable String problem) {
    public NodeGroup {
        instances = List.copyOf(instances);
        members = Map.copyOf(members);
    }

    /** A readable group with no instances, template or overrides. */
    public static NodeGroup of(String id, int min, int max, int target) {
        return new NodeGroup(
                id,
                min,
                max,
                target,
                List.of(),
                Map.of(),
                null,
                List.of(),
                GroupOptions.NONE,
                GroupPrices.NONE,
                "",
                null,
                null);
    }

    /** The instances that stand behind no Node, whatever their state. */
    public List<Instance> withoutNode() {
        Set<String> registered = members.values().stream().map(Instance::id).collect(Collectors.toSet());
        return instances.stream()
                .filter(instance -> !registered.contains(instance.id()))
                .toList();
    }

    /** Changes when the provider describes a new node otherwise. Providers copy Kubernetes' own labels from the nodes of the day. */
    public String templateFingerprint() {
        return template == null
                ? ""
                : Attempt.fingerprint(
                                template.allocatable(),
                                template.taints(),
                                new TreeMap<>(Maps.filterKeys(
                                        template.labels(),
                                        key -> !key.contains("kubernetes.io/") || key.startsWith("node-r"))))
                        + (devices.isEmpty()
                                ? ""
                                : Attempt.fingerprint(devices.getFirst().id(), devices.size()));
    }

    /** Of one of its nodes, or of its template. */
    public Price priceOf(Node node, PriceList list) {
        return list.of(node, prices);
    }

    /** Empty unless the node is in one of the groups. */
    public static Optional<PricedNode> pricing(List<NodeGroup> groups, Node node, PriceList list) {
        return groups.stream()
                .filter(group -> group.members.containsKey(node.name()))
                .findFirst()
                .map(group -> new PricedNode(node, group.id, group.priceOf(node, list)));
    }

    public NodeGroup withTarget(int newTarget) {
        return new NodeGroup(
                id,
                min,
                max,
                newTarget,
                instances,
                members,
                template,
                devices,
                options,
                prices,
                gpuLabel,
                shrinkHold,
                problem);
    }

    public NodeGroup withInstances(List<Instance> newInstances, Map<String, Instance> newMembers) {
        return new NodeGroup(
                id,
                min,
                max,
                target,
                newInstances,
                newMembers,
                template,
                devices,
                options,
                prices,
                gpuLabel,
                shrinkHold,
                problem);
    }

    public NodeGroup withTemplate(@Nullable Node newTemplate) {
        return new NodeGroup(
                id,
                min,
                max,
                target,
                instances,
                members,
                newTemplate,
                devices,
                options,
                prices,
                gpuLabel,
                shrinkHold,
                problem);
    }

    public NodeGroup withDevices(List<Device> newDevices) {
        return new NodeGroup(
                id,
                min,
                max,
                target,
                instances,
                members,
                template,
                newDevices,
                options,
                prices,
                gpuLabel,
                shrinkHold,
                problem);
    }

    public NodeGroup withOptions(GroupOptions newOptions) {
        return new NodeGroup(
                id,
                min,
                max,
                target,
                instances,
                members,
                template,
                devices,
                newOptions,
                prices,
                gpuLabel,
                shrinkHold,
                problem);
    }

    public NodeGroup withPrices(GroupPrices newPrices) {
        return new NodeGroup(
                id,
                min,
                max,
                target,
                instances,
                members,
                template,
                devices,
                options,
                newPrices,
                gpuLabel,
                shrinkHold,
                problem);
    }

    public NodeGroup withGpuLabel(String label) {
        return new NodeGroup(
                id,
                min,
                max,
                target,
                instances,
                members,
                template,
                devices,
                options,
                prices,
                label,
                shrinkHold,
                problem);
    }

    public NodeGroup withShrinkHold(@Nullable String why) {
        return new NodeGroup(
                id, min, max, target, instances, members, template, devices, options, prices, gpuLabel, why, problem);
    }

    public NodeGroup withProblem(@Nullable String why) {
        return new NodeGroup(
                id,
                min,
                max,
                target,
                instances,
                members,
                template,
                devices,
                options,
                prices,
                gpuLabel,
                shrinkHold,
                why);
    }
}
