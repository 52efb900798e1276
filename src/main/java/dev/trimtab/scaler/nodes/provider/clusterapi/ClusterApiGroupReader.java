package dev.trimtab.scaler.nodes.provider.clusterapi;

import dev.trimtab.core.cost.GroupPrices;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ProviderError;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns a census into the group that the node scaler sees. One is made for each refresh. */
record ClusterApiGroupReader(ClusterApiConfig config, NodeMatcher nodes, Infrastructure infrastructure, OwnWrites own) {
    private static final String GPU_LABEL = "cluster-api/accelerator";

    NodeGroup read(GroupMachines census) {
        Scalable scalable = census.group();
        List<Instance> instances = new ArrayList<>();
        Map<String, Instance> members = new HashMap<>();
        List<Node> found = new ArrayList<>();
        BiConsumer<Instance, Optional<Node>> add = (instance, node) -> {
            instances.add(instance);
            node.ifPresent(member -> {
                members.put(member.name(), instance);
                found.add(member);
            });
        };
        List<Machine> leaving = census.leaving();
        for (Machine machine : census.machines()) {
            Optional<Node> node = nodes.nodeOf(machine);
            add.accept(instance(machine, node.isPresent(), leaving.contains(machine)), node);
        }
        for (String id : census.bareInstances()) {
            Optional<Node> node = nodes.nodeOf(id);
            add.accept(Instance.of(id, node.isPresent() ? Instance.State.RUNNING : Instance.State.UNKNOWN), node);
        }
        NodeGroup group;
        try {
            group = described(
                    scalable,
                    found.stream().min(Comparator.comparing(Node::name)).orElse(null));
        } catch (BadInput e) {
            group = NodeGroup.of(scalable.id(), 0, 0, own.target(scalable)).withProblem(e.getMessage());
        }
        group = group.withInstances(instances, members).withShrinkHold(hold(census));
        return group.problem() == null ? group.withProblem(problem(census, group)) : group;
    }

    private NodeGroup described(Scalable scalable, @Nullable Node member) {
        GroupAnnotations annotations = new GroupAnnotations(scalable, config);
        NodeGroup group = NodeGroup.of(scalable.id(), annotations.min(), annotations.max(), own.target(scalable))
                .withOptions(annotations.options())
                .withDevices(annotations.devices())
                .withPrices(GroupPrices.NONE.stating(scalable.annotations().get(Price.ANNOTATION)))
                .withGpuLabel(GPU_LABEL);
        return group.withTemplate(
                ClusterApiTemplates.of(annotations, infrastructure.shapeOf(scalable.infrastructure()), member));
    }

    private Instance instance(Machine machine, boolean hasNode, boolean leaving) {
        String id = machine.instanceId();
        if (machine.deleting() || leaving || own.isLeaving(machine)) {
            return Instance.of(id, Instance.State.DELETING);
        }
        if (hasNode) {
            return Instance.of(id, Instance.State.RUNNING);
        }
        if (!machine.nodeName().isEmpty()) {
            // It has joined some cluster, and may be running pods that we cannot see.
            return Instance.of(id, Instance.State.UNKNOWN);
        }
        return machine.failure().isEmpty()
                ? Instance.of(id, Instance.State.CREATING)
                : Instance.failed(id, ProviderError.other("ProvisioningFailed", machine.failure()));
    }

    /** While our own deletions are passing through two informers, the count seems unsettled although it is not. */
    private @Nullable String hold(GroupMachines census) {
        List<Machine> settled = census.machines().stream()
                .map(machine -> own.explainsMark(machine) ? machine.beingDeleted() : machine)
                .toList();
        return new GroupMachines(census.group(), census.sets(), settled)
                .hold(null)
                .orElse(null);
    }

    private static @Nullable String problem(GroupMachines census, NodeGroup group) {
        if (census.group().replicas() == null) {
            return "it has no spec.replicas";
        }
        if (census.group().paused()) {
            return "it is paused";
        }
        boolean joinedElsewhere = group.members().isEmpty()
                && !census.machines().isEmpty()
                && group.instances().stream().anyMatch(instance -> instance.state() == Instance.State.UNKNOWN);
        return joinedElsewhere
                ? "its Machines have joined a cluster, but none is a Node of this one;"
                        + " name this cluster in --node-group-auto-discovery"
                : null;
    }
}
