package dev.trimtab.scaler.nodes.provider.xelon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.nodes.group.Instance;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A node pool as Xelon describes it. Sizes are cores and GB, and 0 where Xelon does not say. */
public record XelonPool(String id, String name, int cpu, int memory, int disk, List<Vm> vms) {
    /**
     * One node of a pool.
     *
     * @param id what Xelon deletes by
     * @param localId what the Node's provider id holds; empty while the machine is being built
     */
    public record Vm(String id, String localId, String status) {
        Instance.State state() {
            return switch (status) {
                case "Created" -> Instance.State.CREATING;
                case "Deployed" -> localId.isEmpty() ? Instance.State.UNKNOWN : Instance.State.RUNNING;
                case "Deleting" -> Instance.State.DELETING;
                default -> Instance.State.UNKNOWN;
            };
        }
    }

    /** Throws {@link Failure} for a reply that could make us delete the wrong machine, or miscount. */
    static XelonPool read(JsonNode pool) {
        JsonNode nodes = pool.path("nodes");
        if (!nodes.isArray() && (pool.hasNonNull("nodes") || !pool.hasNonNull("identifier"))) {
            throw new Failure("Xelon's reply is not a pool");
        }
        List<Vm> vms = Fields.list(
                nodes,
                node -> new Vm(
                        Fields.text(node.path("identifier")),
                        Fields.text(node.path("localvmid")),
                        Fields.text(node.path("status"))));
        Set<String> ids = new HashSet<>();
        Set<String> localIds = new HashSet<>();
        for (Vm vm : vms) {
            if (!XelonAccount.ID.matcher(vm.id).matches() || !ids.add(vm.id)) {
                throw new Failure("Xelon's reply has a node whose identifier is missing, malformed or repeated");
            }
            if (!vm.localId.isEmpty() && !localIds.add(vm.localId)) {
                throw new Failure("Xelon's reply has two nodes with one localvmid");
            }
        }
        return new XelonPool(
                Fields.text(pool.path("identifier")),
                Fields.text(pool.path("name")),
                pool.path("cpu").asInt(),
                pool.path("memory").asInt(),
                pool.path("disk").asInt(),
                vms);
    }

    Set<String> ids() {
        return vms.stream().map(Vm::id).collect(Collectors.toUnmodifiableSet());
    }
}
