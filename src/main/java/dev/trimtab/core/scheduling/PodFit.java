package dev.trimtab.core.scheduling;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the rules for one pod, prepared once to be asked about many nodes. It follows later changes to its snapshot. */
public final class PodFit {
    private final Filter[] filters;

    PodFit(List<Filter> filters) {
        this.filters = filters.toArray(Filter[]::new);
    }

    /** Null if the pod fits. A refusal that is {@link FilterName#liftedByGrowth} is given only if there is no other. */
    public @Nullable FitError on(NodeInfo node) {
        for (Filter filter : filters) {
            FitError fitError = filter.check(node);
            if (fitError != null) {
                return fitError;
            }
        }
        return null;
    }

    /** With one more rule, which is asked first. */
    PodFit and(Filter filter) {
        return new PodFit(
                Stream.concat(Stream.of(filter), Arrays.stream(filters)).toList());
    }
}
