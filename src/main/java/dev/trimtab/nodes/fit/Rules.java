package dev.trimtab.nodes.fit;

import dev.trimtab.model.Placement;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Volume;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Prepares the rules that apply to a pod, cheapest first. */
final class Rules {
    private final ResourceIndex resources;
    private final PodIndex index;
    private final Claims claims;
    private final IdentityHashMap<Profile, Fit> prepared = new IdentityHashMap<>();

    Rules(ResourceIndex resources, PodIndex index, Claims claims) {
        this.resources = resources;
        this.index = index;
        this.claims = claims;
    }

    /** Replicas share the result, unless they have ephemeral volumes, whose claims go by the pod's name. */
    Fit of(Pod pod, Profile profile) {
        Fit fit = prepared.get(profile);
        if (fit == null) {
            fit = new Fit(filters(pod, profile));
            if (pod.spec().volumes().stream().noneMatch(Volume.Ephemeral.class::isInstance)) {
                prepared.put(profile, fit);
            }
        }
        return fit;
    }

    private List<Filter> filters(Pod pod, Profile profile) {
        Misfit unknown = NotModelled.in(pod.spec());
        if (unknown != null) {
            return List.of(_ -> unknown);
        }
        Placement placement = pod.spec().placement();
        List<Filter> filters = new ArrayList<>();
        filters.add(new Room(profile.demand(), resources));
        filters.add(new Taints(placement));
        if (!placement.nodeSelector().isEmpty() || placement.nodeAffinity() != null) {
            filters.add(new NodeAffinity(placement));
        }
        if (!profile.demand().ports().isEmpty()) {
            filters.add(new HostPorts(profile.demand().ports()));
        }
        filters.add(new AntiAffinity(pod, profile.cohort(), index));
        if (profile.demand().claims()) {
            claims.addFilters(pod, filters);
        }
        placement.spread().forEach(constraint -> filters.add(new TopologySpread(constraint, pod, index)));
        if (!placement.affinity().isEmpty()) {
            filters.add(new PodAffinity(pod, profile.cohort(), index));
        }
        return filters;
    }
}
