package dev.trimtab.lab.bench.soak;

import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was seen in a soak.
 *
 * @param checkpoints each version of the VPA's checkpoint, oldest first
 * @param marked the nodes with a taint, cordon or drain record at the end
 * @param unsettled what had not returned to its lowest size at the end
 * @param lateActions evictions, rescales and changes to nodes once it had all settled
 * @param crashes the last words of replicas that ended for no good reason
 * @param faults how often each fault took effect
 * @param heap live bytes of one leader at even intervals; null if the run is too short, or it is no JVM that can be asked
 */
record Evidence(
        Pods pods,
        Pool pool,
        Moves moves,
        List<Saved> checkpoints,
        List<String> marked,
        List<String> unsettled,
        int lateActions,
        List<String> crashes,
        Map<String, Integer> faults,
        @Nullable List<Long> heap,
        Instant end) {

    /**
     * The workloads' side.
     *
     * @param fewestReady of any workload with a budget, or the slow one without, at any moment
     * @param deletions of pods by the controller, past the Eviction API
     * @param keepers how many pods the workload that must never be evicted has had
     */
    record Pods(int fewestReady, int evictions, int deletions, int rescales, int keepers) {}

    /** The cloud's side. The killed pods were running on a machine when it was switched off. */
    record Pool(List<Sizes> sizes, int added, int removed, List<String> killedPods) {}

    record Sizes(PoolBounds allowed, int smallest, int largest) {}

    /**
     * Consolidation and surge.
     *
     * @param gap whether the single replica was ever without a Ready pod
     * @param leftOver pods that were still out of their ReplicaSet at the end
     */
    record Moves(int begun, int surges, boolean gap, int leftOver) {}

    record Saved(Instant firstSample, Instant lastSample, long samples) {}
}
