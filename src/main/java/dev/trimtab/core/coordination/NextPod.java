package dev.trimtab.core.coordination;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDefaults;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Ref;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A workload's pods, for whoever expects more of them.
 *
 * @param shape the pod that would be added, with the requests that admission last gave; null if nothing shows it
 * @param existing those that are not on their way out
 */
public record NextPod(@Nullable Pod shape, int existing) {

    public static NextPod of(ClusterView view, Ref.Id workload, Instant now) {
        List<Pod> pods = view.podsOf(workload).stream().filter(Pod::live).toList();
        Optional<Pod> newest =
                pods.stream().max(Comparator.comparing(Pod::created).thenComparing(Pod::key));
        Key key = new Key(workload.key().namespace(), workload.key().name() + "-expected");
        Optional<Pod> next = view.workload(workload)
                .map(known -> known.newPod(key.name(), now))
                .map(pod -> pod.withSpec(newest.map(admitted -> admitted.spec().withClaimsOf(pod.spec()))
                        .orElseGet(() -> PodDefaults.in(view, key.namespace()).applyTo(pod.spec()))))
                .or(() -> newest.map(pod -> new Pod(
                        key,
                        key.name(),
                        now,
                        null,
                        pod.labels(),
                        pod.annotations(),
                        pod.owner(),
                        "",
                        pod.spec(),
                        PodStatus.NEW)));
        return new NextPod(next.orElse(null), pods.size());
    }

    /** The pods that the workload lacks for so many replicas. Empty if it lacks none. */
    public Optional<ExpectedPods> upTo(int replicas, Ref source, Ref.Id workload, Instant expires) {
        return shape == null || replicas <= existing
                ? Optional.empty()
                : Optional.of(new ExpectedPods(
                        source,
                        ExpectedPods.Cause.FORECAST,
                        shape,
                        replicas - existing,
                        expires,
                        new ExpectedPods.Baseline(workload, existing)));
    }
}
