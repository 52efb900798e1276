package dev.trimtab.nodes.fit;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Each request must fit in what is left of allocatable. A request of zero fits even an overcommitted node. */
final class Room implements Filter {
    private final long[] requests;
    private final Misfit[] shortages;

    Room(long[] requests, ResourceIndex resources) {
        this.requests = requests;
        shortages = new Misfit[requests.length];
        Arrays.setAll(
                shortages,
                resource -> new Misfit(
                        resource == ResourceIndex.PODS ? Rule.POD_COUNT : Rule.RESOURCES, resources.name(resource)));
    }

    @Override
    public @Nullable Misfit check(NodeInfo node) {
        for (int resource = 0; resource < requests.length; resource++) {
            if (requests[resource] > 0 && requests[resource] > node.free(resource)) {
                return shortages[resource];
            }
        }
        return null;
    }
}
