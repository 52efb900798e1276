package dev.trimtab.nodes.fit;

import dev.trimtab.model.Condition;
import dev.trimtab.model.Pod;
import dev.trimtab.model.PodSpec;
import dev.trimtab.model.PodStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a pod's profile without hashing its spec or labels: the view shares those among replicas, so identity will do. */
final class Profiles {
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
    private final Map<Shared, Demand> demands = new HashMap<>();
    private final Map<Shared, Profile> profiles = new HashMap<>();

    /** A pod is asked about and then placed, and replicas come in runs. */
    private @Nullable Shared latestKey;

    private @Nullable Profile latest;

    Profiles(ResourceIndex resources, PodIndex index) {
        this.resources = resources;
        this.index = index;
    }

    Profile of(Pod pod) {
        Shared key = key(pod, pod.labels());
        Profile profile = key.equals(latestKey) ? latest : profiles.get(key);
        if (profile == null) {
            Demand demand = demands.computeIfAbsent(key(pod, null), _ -> new Demand(pod, resources, index));
            profile = new Profile(demand, index.cohort(pod));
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
