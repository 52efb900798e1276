package dev.trimtab.nodes.fit;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the rules for one pod, prepared once to be asked about many nodes. It follows later changes to its snapshot. */
public final class Fit {
    private final Filter[] filters;

    Fit(List<Filter> filters) {
        this.filters = filters.toArray(Filter[]::new);
    }

    /** Null if the pod fits. A refusal that is {@link Rule#liftedByGrowth} is given only if there is no other. */
    public @Nullable Misfit on(NodeInfo node) {
        for (Filter filter : filters) {
            Misfit misfit = filter.check(node);
            if (misfit != null) {
                return misfit;
            }
        }
        return null;
    }

    /** With one more rule, which is asked first. */
    Fit and(Filter filter) {
        return new Fit(Stream.concat(Stream.of(filter), Arrays.stream(filters)).toList());
    }
}
