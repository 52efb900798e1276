package dev.trimtab.scaler.nodes.health;

import dev.trimtab.core.model.Gpus;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether a node can run pods. */
public enum Readiness {
    READY,
    /** Not ready, and still within its start-up time. */
    NOT_STARTED,
    UNREADY,
    /** Unready only because its GPUs are not allocatable. */
    RESOURCE_UNREADY,
    /** Its machine is being deleted. */
    BEING_DELETED;

    private static final Set<String> NOT_READY_TAINTS = Set.of(
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/disk-pressure",
            "node.kubernetes.io/network-unavailable",
            "node.cloudprovider.kubernetes.io/uninitialized");

    /** Only a new node waits for its devices. An older one loses them whenever its driver restarts, and its pods run on. */
    static Readiness of(
            Node node, @Nullable NodeGroup group, DeviceDrivers.State devices, HealthConfig config, Instant now) {
        boolean running = node.has("Ready")
                && !node.has("DiskPressure")
                && !node.has("NetworkUnavailable")
                && node.taints().stream().noneMatch(taint -> meansNotReady(taint, config));
        boolean lacksGpus = group != null
                && devices == DeviceDrivers.State.NONE_EXPECTED
                && node.labels().containsKey(group.gpuLabel())
                && Gpus.of(node.allocatable()) == 0;
        boolean young = node.created().plus(config.startupTime(group)).isAfter(now);
        if (running && !lacksGpus && !(young && devices == DeviceDrivers.State.AWAITED)) {
            return READY;
        }
        if (young) {
            return NOT_STARTED;
        }
        return running ? RESOURCE_UNREADY : UNREADY;
    }

    private static boolean meansNotReady(Taint taint, HealthConfig config) {
        return NOT_READY_TAINTS.contains(taint.key()) || config.startupTaints().include(taint);
    }
}
