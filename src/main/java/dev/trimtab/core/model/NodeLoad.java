package dev.trimtab.core.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A node's unfinished pods, as the scheduler counts them. Most ask for nothing but room, so a sum can stand for them.
 *
 * @param summed what those pods request: CPU in millicores, the rest in whole units
 * @param particular the other pods
 * @param lowestPriority of them all
 */
public record NodeLoad(Map<String, Long> summed, List<Pod> particular, int lowestPriority) {
    static NodeLoad of(List<Pod> pods) {
        long cpu = 0;
        long memory = 0;
        long count = 0;
        Map<String, Long> sums = new HashMap<>();
        List<Pod> particular = new ArrayList<>();
        int lowestPriority = Integer.MAX_VALUE;
        for (Pod pod : pods) {
            if (isSummed(pod)) {
                Resources requests = pod.requests();
                cpu += requests.cpuMillis();
                memory += requests.memoryBytes();
                count++;
                requests.others().forEach((name, amount) -> sums.merge(name, amount.units(), Long::sum));
            } else if (pod.finished()) {
                continue;
            } else {
                particular.add(pod);
            }
            lowestPriority = Math.min(lowestPriority, pod.spec().priority());
        }
        sums.put(Resources.CPU, cpu);
        sums.put(Resources.MEMORY, memory);
        sums.put(Resources.PODS, count);
        return new NodeLoad(Map.copyOf(sums), List.copyOf(particular), lowestPriority);
    }

    /** Whether it takes room, and holds no port, volume or device, and keeps no pod away. */
    public static boolean isSummed(Pod pod) {
        PodSpec spec = pod.spec();
        for (Container container : spec.running()) {
            if (!container.hostPorts().isEmpty()) {
                return false;
            }
        }
        return !pod.finished()
                && !spec.claimsVolumes()
                && spec.resourceClaims().isEmpty()
                && spec.placement().antiAffinity().isEmpty();
    }
}
