package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Numbers the resources of one snapshot, so that amounts are arrays: CPU in millicores, the rest in whole units. */
final class ResourceIndex {
    static final int CPU = 0;
    static final int MEMORY = 1;
    static final int PODS = 2;

    private final List<String> names = new ArrayList<>(List.of(Resources.CPU, Resources.MEMORY, Resources.PODS));

    String name(int resource) {
        return names.get(resource);
    }

    long[] allocatable(Node node) {
        return amounts(node.allocatable());
    }

    long[] requests(Pod pod) {
        long[] amounts = amounts(pod.requests());
        amounts[PODS] = 1;
        return amounts;
    }

    private long[] amounts(Resources resources) {
        long[] amounts = new long[PODS + 1];
        for (Map.Entry<String, Quantity> entry : resources.amounts().entrySet()) {
            int resource = names.indexOf(entry.getKey());
            if (resource < 0) {
                resource = names.size();
                names.add(entry.getKey());
            }
            if (resource >= amounts.length) {
                amounts = Arrays.copyOf(amounts, resource + 1);
            }
            amounts[resource] = resource == CPU
                    ? entry.getValue().milli()
                    : entry.getValue().units();
        }
        return amounts;
    }
}
