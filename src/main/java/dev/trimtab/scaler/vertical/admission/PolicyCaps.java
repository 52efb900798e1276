package dev.trimtab.scaler.vertical.admission;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.Units;
import java.math.RoundingMode;

/** Upstream's caps, in its order: the pod's LimitRange, each container's, the VPA's bounds, and a limit that stays. */
final class PolicyCaps {
    private PolicyCaps() {}

    static void apply(CappedRecommendation draft, LimitRanges ranges) {
        for (String resource : ContainerPolicy.RESOURCES) {
            toPodRange(draft, resource, ranges.bounds(LimitRanges.POD, resource));
            for (Container container : draft.sized(resource)) {
                toContainerRange(draft, container, resource, ranges.bounds(LimitRanges.CONTAINER, resource));
                toPolicy(draft, container, resource);
            }
        }
    }

    /** The bounds are scaled by the target's factor. Scaled each to the range, they would cross it. */
    private static void toPodRange(CappedRecommendation draft, String resource, LimitRanges.Bounds bounds) {
        Quantity min = bounds.min();
        Quantity max = bounds.max();
        if (min == null && max == null) {
            return;
        }
        PodSpec wanted = draft.spec();
        Quantity requests = wanted.total(Container::requests, Resources.NONE).orZero(resource);
        Quantity limits = wanted.total(Container::limits, Resources.NONE).orZero(resource);
        if (min != null && requests.signum() > 0 && requests.compareTo(min) < 0) {
            scaleAll(draft, resource, min, requests, RoundingMode.CEILING);
        } else if (max != null && limits.compareTo(max) > 0) {
            scaleAll(draft, resource, max, limits, RoundingMode.FLOOR);
        } else if (min != null && limits.signum() > 0 && limits.compareTo(min) < 0) {
            scaleAll(draft, resource, min, limits, RoundingMode.CEILING);
        }
    }

    private static void scaleAll(
            CappedRecommendation draft, String resource, Quantity bound, Quantity sum, RoundingMode rounding) {
        draft.sized(resource)
                .forEach(container -> draft.cap(
                        container,
                        resource,
                        "capped to fit pod LimitRange",
                        amount -> Units.scale(resource, amount, bound, sum, rounding)));
    }

    private static void toContainerRange(
            CappedRecommendation draft, Container container, String resource, LimitRanges.Bounds bounds) {
        Quantity min = bounds.min();
        Quantity max = bounds.max();
        Quantity oldRequest = container.requests().orZero(resource);
        Quantity oldLimit = container.limits().orZero(resource);
        if (min != null) {
            draft.cap(container, resource, "capped to fit Min in container LimitRange", amount -> amount.max(min));
        }
        if (max != null && oldLimit.signum() > 0 && !draft.policyOf(container).requestsOnly()) {
            Quantity most = oldRequest.signum() == 0
                    ? max
                    : Units.scale(resource, max, oldRequest, oldLimit, RoundingMode.FLOOR);
            draft.cap(container, resource, "capped to fit Max in container LimitRange", amount -> amount.min(most));
        }
    }

    private static void toPolicy(CappedRecommendation draft, Container container, String resource) {
        ContainerPolicy policy = draft.policyOf(container);
        Quantity limit = container.limits().get(resource);
        draft.cap(
                container,
                resource,
                "capped to minAllowed",
                amount -> amount.max(policy.minAllowed().orZero(resource)));
        draft.cap(container, resource, "capped to maxAllowed", amount -> policy.clamp(resource, amount));
        if (policy.requestsOnly() && limit != null) {
            draft.cap(container, resource, "capped to container limit", amount -> amount.min(limit));
        }
    }
}
