package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a pod's profile without hashing its spec or labels: the view shares those among replicas, so identity will do. */
final class PodProfiles {
    /** With no labels, it is the key of a demand. */
    private record Shared(
            PodSpec spec,
            List<PodStatus.ContainerStatus> running,
            String resize,
            String namespace,
            @Nullable Map<String, String> labels) {
        @Override
        @SuppressWarnings("ReferenceEquality") // Comparing by value is the cost that this key avoids.
        public boolean equals(@Nullable Object other) {
            return other instanceof Shared that
                    && spec == that.spec
                    && labels == that.labels
                    && running == that.running
                    && resize.equals(that.resize)
                    && namespace.equals(that.namespace);
        }

        @Override
        public int hashCode() {
            return 31 * (31 * System.identityHashCode(spec) + System.identityHashCode(labels))
                    + System.identityHashCode(running)
                    + namespace.hashCode();
        }
    }

    private final ResourceIndex resources;
    private final PodIndex index;
    private final Map<Shared, PodFootprint> demands = new HashMap<>();
    private final Map<Shared, PodProfile> profiles = new HashMap<>();

    /** A pod is asked about and then placed, and replicas come in runs. */
    private @Nullable Shared latestKey;

    private @Nullable PodProfile latest;

    PodProfiles(ResourceIndex resources, PodIndex index) {
        this.resources = resources;
        this.index = index;
    }

    PodProfile of(Pod pod) {
        Shared key = key(pod, pod.labels());
        PodProfile profile = key.equals(latestKey) ? latest : profiles.get(key);
        if (profile == null) {
            PodFootprint demand = demands.computeIfAbsent(key(pod, null), _ -> new PodFootprint(pod, resources, index));
            profile = new PodProfile(demand, index.group(pod));
            profiles.put(key, profile);
        }
        latestKey = key;
        latest = profile;
        return profile;
    }

    private static Shared key(Pod pod, @Nullable Map<String, String> labels) {
        Condition resize = pod.status().resizePending();
        return new Shared(
                pod.spec(),
                pod.status().containers(),
                resize == null ? "" : resize.reason(),
                pod.key().namespace(),
                labels);
    }
}
