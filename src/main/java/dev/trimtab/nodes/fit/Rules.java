package dev.trimtab.nodes.fit;

import dev.trimtab.model.Placement;
import dev.trimtab.model.Pod;
import java.util.ArrayList;
import java.util.List;

/** Prepares the rules that apply to a pod, cheapest first. */
final class Rules {

    private final PodIndex index;
    private final Claims claims;

    Rules(PodIndex index, Claims claims) {

        this.index = index;
        this.claims = claims;
    }

    /** Replicas share the result, unless they have ephemeral volumes, whose claims go by the pod's name. */
    Fit of(Pod pod, Profile profile) {
        Fit fit = profile.fit();
        if (fit == null) {
            fit = new Fit(filters(pod, profile));
            if (!profile.demand().ephemeralClaims()) {
                profile.fit(fit);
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
        filters.add(profile.demand().room());
        filters.add(new Taints(placement));
        if (!placement.nodeSelector().isEmpty() || placement.nodeAffinity() != null) {
            filters.add(new NodeAffinity(placement));
        }
        if (!profile.demand().ports().isEmpty()) {
            filters.add(new HostPorts(profile.demand().ports()));
        }
        filters.add(new AntiAffinity(profile));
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
