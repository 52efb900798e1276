package dev.trimtab.scaler.vertical.admission;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.LimitRange;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A namespace's LimitRanges, and the other rules by which the API server refuses a pod's resources. */
public record LimitRanges(List<LimitRange> ranges) {
    static final String POD = "Pod";
    static final String CONTAINER = "Container";

    /** The highest minimum and the lowest maximum; null where there is none. */
    record Bounds(@Nullable Quantity min, @Nullable Quantity max) {}

    public static LimitRanges in(ClusterView view, String namespace) {
        List<LimitRange> ranges = view.limitRangesIn(namespace);
        return new LimitRanges(
                ranges.size() < 2
                        ? ranges
                        : ranges.stream()
                                .sorted(Comparator.comparing(LimitRange::key))
                                .toList());
    }

    Bounds bounds(String type, String resource) {
        if (ranges.isEmpty()) {
            return new Bounds(null, null);
        }
        return new Bounds(
                items(type)
                        .flatMap(item -> Stream.ofNullable(item.min().get(resource)))
                        .reduce(Quantity::max)
                        .orElse(null),
                items(type)
                        .flatMap(item -> Stream.ofNullable(item.max().get(resource)))
                        .reduce(Quantity::min)
                        .orElse(null));
    }

    /** Why the API server would refuse this pod's CPU or memory, quotas apart. */
    public Optional<String> refusal(PodSpec spec) {
        return ContainerPolicy.RESOURCES.stream()
                .flatMap(resource -> refusal(spec, resource).stream())
                .findFirst();
    }

    Optional<String> refusal(PodSpec spec, String resource) {
        Optional<String> invalid = invalid(spec, resource);
        if (invalid.isPresent()) {
            return invalid;
        }
        for (LimitRange range : ranges) {
            for (LimitRange.Item item : range.items()) {
                boolean met = switch (item.type()) {
                    case CONTAINER ->
                        spec.running().stream()
                                .allMatch(container -> meets(item, resource, container.requests(), container.limits()));
                    case POD ->
                        meets(
                                item,
                                resource,
                                spec.total(Container::requests, spec.podRequests()),
                                spec.total(Container::limits, spec.podLimits()));
                    default -> true;
                };
                if (!met) {
                    return Optional.of(
                            "LimitRange " + range.key() + " bounds the " + resource + " of each " + item.type());
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<String> invalid(PodSpec spec, String resource) {
        for (Container container : spec.running()) {
            Quantity limit = container.limits().get(resource);
            if (exceeds(container.requests().get(resource), limit)) {
                return Optional.of("the " + resource + " request of " + container.name() + " cannot exceed its limit");
            }
            if (exceeds(limit, spec.podLimits().get(resource))) {
                return Optional.of("the " + resource + " limit of " + container.name() + " cannot exceed the pod's");
            }
        }
        Quantity sum = spec.total(Container::requests, Resources.NONE).get(resource);
        return exceeds(sum, spec.podRequests().get(resource))
                        || exceeds(sum, spec.podLimits().get(resource))
                ? Optional.of("the containers' " + resource + " cannot exceed the pod's own resources")
                : Optional.empty();
    }

    private static boolean meets(LimitRange.Item item, String resource, Resources requests, Resources limits) {
        Quantity request = requests.get(resource);
        Quantity limit = limits.get(resource);
        Quantity min = item.min().get(resource);
        Quantity max = item.max().get(resource);
        Quantity ratio = item.maxLimitRequestRatio().get(resource);
        if (min != null && (request == null || exceeds(min, request) || exceeds(min, limit))) {
            return false;
        }
        if (max != null && (limit == null || exceeds(limit, max) || exceeds(request, max))) {
            return false;
        }
        // In doubles, as the API server has it: a ratio that is exactly at the bound can come out above it.
        return ratio == null
                || (request != null
                        && limit != null
                        && request.signum() > 0
                        && limit.signum() > 0
                        && (double) limit.milli() / (double) request.milli() * 1000 <= (double) ratio.milli());
    }

    private static boolean exceeds(@Nullable Quantity amount, @Nullable Quantity bound) {
        return amount != null && bound != null && amount.compareTo(bound) > 0;
    }

    private Stream<LimitRange.Item> items(String type) {
        return ranges.stream()
                .flatMap(range -> range.items().stream())
                .filter(item -> item.type().equals(type));
    }
}
