package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.core.scheduling.storage.Csi;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a new node of a group will be, and the DaemonSet and mirror pods that it will start with. */
public record NodeTemplate(Node node, List<Pod> overhead, Csi.NodeLimits attachLimits, List<Device> devices) {
    private static final String HOSTNAME = "kubernetes.io/hostname";

    private static final String OF_GROUP = " of ";

    static String groupOf(NodeInfo added) {
        return added.name().substring(added.name().indexOf(OF_GROUP) + OF_GROUP.length());
    }

    /** The name has a character that no real node's can have. */
    NodeInfo addTo(Snapshot snapshot, String group, int ordinal) {
        String name = "new node " + ordinal + OF_GROUP + group;
        return snapshot.addNode(copy(node, name, node.cordoned(), node.taints()), overhead, attachLimits, devices);
    }

    NodeTemplate withDevices(List<Device> others) {
        return new NodeTemplate(node, overhead, attachLimits, others);
    }

    Resources overheadRequests() {
        return overhead.stream().map(Pod::requests).reduce(Resources.NONE, Resources::plus);
    }

    static Node copy(Node sample, String name, boolean cordoned, List<Taint> taints) {
        Map<String, String> labels = new HashMap<>(sample.labels());
        labels.put(HOSTNAME, name);
        labels.put("cluster-autoscaler.kubernetes.io/template-node", "true");
        return new Node(
                name,
                "",
                sample.created(),
                null,
                labels,
                Map.of(),
                "",
                cordoned,
                taints,
                sample.capacity(),
                sample.allocatable(),
                Map.of());
    }
}
