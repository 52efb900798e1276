package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Volume;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prepares the rules that apply to a pod, cheapest first. */
final class Filters {
    /** Two pods cannot listen on one port, protocol and address of a node. */
    record HostPorts(List<Container.HostPort> wanted) implements Filter {
        @Override
        public @Nullable FitError check(NodeInfo node) {
            for (Container.HostPort taken : node.ports()) {
                for (Container.HostPort port : wanted) {
                    if (port.port() == taken.port()
                            && port.protocol().equals(taken.protocol())
                            && (port.ip().isEmpty()
                                    || taken.ip().isEmpty()
                                    || port.ip().equals(taken.ip()))) {
                        return new FitError(FilterName.HOST_PORT, port.port() + "/" + port.protocol());
                    }
                }
            }
            return null;
        }
    }

    /** The node must match {@code nodeSelector} and one of the required terms. */
    record NodeAffinity(Placement placement) implements Filter {
        private static final FitError MISMATCH = new FitError(FilterName.NODE_AFFINITY, "");

        @Override
        public @Nullable FitError check(NodeInfo node) {
            return placement.selects(node.name(), node.node().labels()) ? null : MISMATCH;
        }
    }

    private final PodIndex index;
    private final VolumeClaims claims;
    private final DeviceClaims devices;

    Filters(PodIndex index, VolumeClaims claims, DeviceClaims devices) {
        this.devices = devices;

        this.index = index;
        this.claims = claims;
    }

    /** Replicas share the result, unless each has claims of its own, on ephemeral volumes or on devices. */
    PodFit of(Pod pod, PodProfile profile) {
        PodFit fit = profile.fit();
        if (fit == null) {
            fit = new PodFit(filters(pod, profile));
            if (!profile.demand().ephemeralClaims() && !profile.demand().devices()) {
                profile.fit(fit);
            }
        }
        return fit;
    }

    List<DeviceClaims.Need> deviceNeeds(Pod pod, PodProfile profile) {
        return profile.demand().devices() ? devices.needs(pod) : List.of();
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
        if (profile.demand().devices()) {
            filters.add(devices.filter(pod));
        }
        placement.spread().forEach(constraint -> filters.add(new TopologySpread(constraint, pod, index)));
        if (!placement.affinity().isEmpty()) {
            filters.add(new PodAffinity(pod, profile.group(), index));
        }
        return filters;
    }

    /** A pod with a constraint that these rules do not know fits nowhere, so it neither buys a node nor is moved. */
    static final class NotModelled {
        private NotModelled() {}

        static @Nullable FitError in(PodSpec spec) {
            if (!spec.unknownRule().isEmpty()) {
                return new FitError(FilterName.NOT_MODELLED, spec.unknownRule());
            }
            for (Volume volume : spec.volumes()) {
                if (volume instanceof Volume.InlineDisk(String type)) {
                    return new FitError(FilterName.NOT_MODELLED, "an inline " + type + " volume");
                }
            }
            return null;
        }
    }
}
