package dev.trimtab.core.model;

import java.util.Map;
import java.util.Set;

/**
 * A container that runs another autoscaler.
 *
 * @param account its pod's ServiceAccount
 * @param flags by name without dashes, those that say what it acts on; the others may hold secrets
 */
public record UpstreamContainer(UpstreamProgram program, String image, String account, Map<String, String> flags) {
    public static final Set<String> KEPT_FLAGS = Set.of("recommender-name", "namespace", "deployment", "container");

    /** Whether it is a nanny that sizes this container. It runs in {@code ownNamespace}. */
    public boolean sizes(Ref.Id workload, String container, String ownNamespace) {
        String namespace = flags.getOrDefault("namespace", ownNamespace);
        // A variable there is nearly always the pod's own namespace.
        Key target = new Key(namespace.contains("$") ? ownNamespace : namespace, flags.getOrDefault("deployment", ""));
        return program == UpstreamProgram.NANNY
                && workload.equals(new Ref.Id(WorkloadKind.DEPLOYMENT.kind(), target))
                && container.equals(flags.getOrDefault("container", "pod-nanny"));
    }
}
