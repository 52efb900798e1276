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

    /** These are in the arrays' units already. */
    long[] amounts(Map<String, Long> byName) {
        long[] amounts = new long[PODS + 1];
        for (Map.Entry<String, Long> entry : byName.entrySet()) {
            amounts = with(amounts, entry.getKey(), entry.getValue());
        }
        return amounts;
    }

    private long[] amounts(Resources resources) {
        long[] amounts = new long[PODS + 1];
        for (String name : resources.names()) {
            Quantity amount = resources.orZero(name);
            amounts = with(amounts, name, name.equals(Resources.CPU) ? amount.milli() : amount.units());
        }
        return amounts;
    }

    private long[] with(long[] amounts, String name, long amount) {
        if (!names.contains(name)) {
            names.add(name);
        }
        int resource = names.indexOf(name);
        long[] wide = resource < amounts.length ? amounts : Arrays.copyOf(amounts, resource + 1);
        wide[resource] = amount;
        return wide;
    }
}
