package dev.trimtab.scaler.nodes.scaledown;

import com.google.common.collect.MapMaker;
import dev.trimtab.core.model.Gpus;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How much of a node its pods request. Each sum is worked out once, and not for each replica and pass. */
final class Utilization {
    /** The fullest resource, and the share of it that is requested. */
    record Share(String resource, double requested, boolean gpu) {}

    /** Valid for the pods of one spec whose containers report this. */
    private record Request(List<PodStatus.ContainerStatus> reported, long cpu, long memory, long gpus) {
        static Request of(Pod pod) {
            Resources requests = pod.requests();
            return new Request(
                    pod.status().containers(), requests.cpuMillis(), requests.memoryBytes(), Gpus.of(requests));
        }
    }

    /** CPU, memory and GPUs of the pods that count, and of those that are taken off the node's capacity instead. */
    private static final class Sums {
        final boolean ignoreDaemonSets;
        final long[] counted = new long[3];
        final long[] ignored = new long[3];

        Sums(boolean ignoreDaemonSets) {
            this.ignoreDaemonSets = ignoreDaemonSets;
        }
    }

    private final DownConfig config;

    /** By identity: replicas share their spec. */
    private final Map<PodSpec, Request> requests = new MapMaker().weakKeys().makeMap();

    /** By identity: the view gives the same list for a node until one of its pods changes. */
    private final Map<List<Pod>, Sums> sums = new MapMaker().weakKeys().makeMap();

    Utilization(DownConfig config) {
        this.config = config;
    }

    Share of(NodeCandidate candidate, DrainRules rules, Instant now) {
        boolean ignoreDaemonSets = Objects.requireNonNullElse(
                candidate.options().ignoreDaemonSetsUtilization(), config.ignoreDaemonSets());
        Sums sum = sums(candidate.pods, ignoreDaemonSets, rules, now);
        Resources allocatable = candidate.node.allocatable();
        long gpus = Gpus.of(allocatable);
        if (gpus > 0 || candidate.gpuType().isPresent()) {
            return new Share("gpu", share(sum.counted[2], gpus - sum.ignored[2]), true);
        }
        double cpu = share(sum.counted[0], allocatable.cpuMillis() - sum.ignored[0]);
        double memory = share(sum.counted[1], allocatable.memoryBytes() - sum.ignored[1]);
        return cpu > memory ? new Share(Resources.CPU, cpu, false) : new Share(Resources.MEMORY, memory, false);
    }

    private Sums sums(List<Pod> pods, boolean ignoreDaemonSets, DrainRules rules, Instant now) {
        Sums known = sums.get(pods);
        if (known != null && known.ignoreDaemonSets == ignoreDaemonSets) {
            return known;
        }
        Sums fresh = new Sums(ignoreDaemonSets);
        for (Pod pod : pods) {
            if (!DrainRules.over(pod, now) && !rules.expendable(pod)) {
                boolean ignore =
                        (ignoreDaemonSets && DrainRules.daemon(pod)) || (config.ignoreMirrorPods() && pod.mirror());
                long[] sum = ignore ? fresh.ignored : fresh.counted;
                Request request = request(pod);
                sum[0] += request.cpu();
                sum[1] += request.memory();
                sum[2] += request.gpus();
            }
        }
        // A terminating pod stops counting with time alone.
        if (pods.stream().noneMatch(Pod::terminating)) {
            sums.put(pods, fresh);
        }
        return fresh;
    }

    private Request request(Pod pod) {
        if (pod.status().resizePending() != null) {
            return Request.of(pod);
        }
        Request known = requests.get(pod.spec());
        if (known == null || !known.reported().equals(pod.status().containers())) {
            known = Request.of(pod);
            requests.put(pod.spec(), known);
        }
        return known;
    }

    private static double share(long requested, long available) {
        return requested == 0 ? 0 : (double) requested / Math.max(1, available);
    }
}
