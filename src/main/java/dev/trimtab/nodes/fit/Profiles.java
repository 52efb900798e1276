package dev.trimtab.nodes.fit;

import dev.trimtab.model.Condition;
import dev.trimtab.model.Pod;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a pod's profile without hashing its spec or labels: the view shares those among replicas, so identity will do. */
final class Profiles {
    /** Two parts that are compared by identity, and one by value. */
    private record Shared(Object first, Object second, Object rest) {
        @Override
        @SuppressWarnings("ReferenceEquality") // Comparing by value is the cost that this key avoids.
        public boolean equals(@Nullable Object other) {
            return other instanceof Shared that
                    && first == that.first
                    && second == that.second
                    && rest.equals(that.rest);
        }

        @Override
        public int hashCode() {
            return 31 * (31 * System.identityHashCode(first) + System.identityHashCode(second)) + rest.hashCode();
        }
    }

    private final ResourceIndex resources;
    private final PodIndex index;
    private final Map<Shared, Demand> demands = new HashMap<>();
    private final Map<Shared, Profile> profiles = new HashMap<>();

    Profiles(ResourceIndex resources, PodIndex index) {
        this.resources = resources;
        this.index = index;
    }

    Profile of(Pod pod) {
        Demand demand = demand(pod);
        Shared key = new Shared(demand, pod.labels(), pod.key().namespace());
        Profile profile = profiles.get(key);
        if (profile == null) {
            profile = new Profile(demand, index.cohort(pod), AntiAffinity.heldBy(pod, index));
            profiles.put(key, profile);
        }
        return profile;
    }

    private Demand demand(Pod pod) {
        Condition resize = pod.status().resizePending();
        Shared key = new Shared(pod.spec(), pod.status().containers(), resize == null ? "" : resize.reason());
        Demand demand = demands.get(key);
        if (demand == null) {
            demand = new Demand(pod, resources);
            demands.put(key, demand);
        }
        return demand;
    }
}
