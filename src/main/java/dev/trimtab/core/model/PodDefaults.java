package dev.trimtab.core.model;

import java.util.Comparator;
import java.util.List;

/** The requests and limits that the API server fills in where a template leaves them out. */
public record PodDefaults(Resources requests, Resources limits) {
    public static PodDefaults in(ClusterView view, String namespace) {
        List<LimitRange> ranges = view.limitRangesIn(namespace);
        if (ranges.isEmpty()) {
            return new PodDefaults(Resources.NONE, Resources.NONE);
        }
        List<LimitRange.Item> items = ranges.stream()
                .sorted(Comparator.comparing(LimitRange::key))
                .flatMap(range -> range.items().stream())
                .filter(item -> item.type().equals("Container"))
                .toList();
        return new PodDefaults(
                items.stream().map(LimitRange.Item::defaultRequests).reduce(Resources.NONE, Resources::overriddenBy),
                items.stream().map(LimitRange.Item::defaultLimits).reduce(Resources.NONE, Resources::overriddenBy));
    }

    /** A container's own limit stands in for its request before a LimitRange is asked. */
    public Container applyTo(Container container) {
        return container.withResources(
                requests.overriddenBy(container.limits()).overriddenBy(container.requests()),
                limits.overriddenBy(container.limits()));
    }

    /** The very same spec where nothing is left out, so that replicas go on sharing it. */
    public PodSpec applyTo(PodSpec spec) {
        PodSpec filled = spec.withContainers(
                spec.containers().stream().map(this::applyTo).toList(),
                spec.initContainers().stream().map(this::applyTo).toList());
        return filled.equals(spec) ? spec : filled;
    }
}
