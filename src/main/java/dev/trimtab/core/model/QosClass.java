package dev.trimtab.core.model;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pod's quality of service, which decides which quotas count it and which no resize in place may change. */
public enum QosClass {
    GUARANTEED,
    BURSTABLE,
    BEST_EFFORT;

    public static QosClass of(PodSpec spec) {
        boolean podLevel = !spec.podRequests().isEmpty() || !spec.podLimits().isEmpty();
        Set<QosClass> classes = podLevel
                ? Set.of(of(spec.podRequests(), spec.podLimits()))
                : Stream.concat(spec.containers().stream(), spec.initContainers().stream())
                        .map(container -> of(container.requests(), container.limits()))
                        .collect(Collectors.toSet());
        return classes.size() == 1 ? classes.iterator().next() : BURSTABLE;
    }

    private static QosClass of(Resources requests, Resources limits) {
        if (Stream.of(Resources.CPU, Resources.MEMORY)
                .allMatch(name -> requests.orZero(name).signum() == 0
                        && limits.orZero(name).signum() == 0)) {
            return BEST_EFFORT;
        }
        return Stream.of(Resources.CPU, Resources.MEMORY)
                        .allMatch(name -> limits.orZero(name).signum() > 0
                                && limits.orZero(name).equals(requests.orZero(name)))
                ? GUARANTEED
                : BURSTABLE;
    }
}
