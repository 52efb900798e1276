package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import java.util.ArrayList;
import java.util.List;

/** Prepares the rules that apply to a pod, cheapest first. */
final class Filters {

    private final PodIndex index;
    private final VolumeClaims claims;

    Filters(PodIndex index, VolumeClaims claims) {

        this.index = index;
        this.claims = claims;
    }

    /** Replicas share the result, unless they have ephemeral volumes, whose claims go by the pod's name. */
    PodFit of(Pod pod, PodProfile profile) {
        PodFit fit = profile.fit();
        if (fit == null) {
            fit = new PodFit(filters(pod, profile));
            if (!profile.demand().ephemeralClaims()) {
                profile.fit(fit);
            }
        }
        return fit;
    }

    private List<Filter> filters(Pod pod, PodProfile profile) {
        FitError unknown = NotModelled.in(pod.spec());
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
            filters.add(new PodAffinity(pod, profile.group(), index));
        }
        return filters;
    }
}
