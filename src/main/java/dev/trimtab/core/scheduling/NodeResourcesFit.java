package dev.trimtab.core.scheduling;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Each request must fit in what is left of allocatable. A request of zero fits even an overcommitted node. */
final class NodeResourcesFit implements Filter {
    private final long[] requests;
    private final FitError[] shortages;

    NodeResourcesFit(long[] requests, ResourceIndex resources) {
        this.requests = requests;
        shortages = new FitError[requests.length];
        Arrays.setAll(
                shortages,
                resource -> new FitError(
                        resource == ResourceIndex.PODS ? FilterName.POD_COUNT : FilterName.RESOURCES,
                        resources.name(resource)));
    }

    @Override
    public @Nullable FitError check(NodeInfo node) {
        for (int resource = 0; resource < requests.length; resource++) {
            if (requests[resource] > 0 && requests[resource] > node.free(resource)) {
                return shortages[resource];
            }
        }
        return null;
    }
}
