package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDefaults;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A target's pods as forecasts need them.
 *
 * @param next the pod that would be added, with the requests that admission last gave; null if nothing shows it
 * @param existing those that are not on their way out
 * @param stopped whether the target was scaled to zero, which turns its HPA off
 */
public record TargetPods(@Nullable Pod next, int existing, boolean stopped) {
    public static final TargetPods NONE = new TargetPods(null, 0, true);

    public static TargetPods of(ClusterView view, Ref target, Instant now) {
        List<Pod> pods = view.podsOf(target.id()).stream()
                .filter(pod -> !pod.terminating() && !pod.finished())
                .toList();
        Optional<Pod> newest =
                pods.stream().max(Comparator.comparing(Pod::created).thenComparing(Pod::key));
        String name = target.key().name() + "-expected";
        Optional<Workload> workload = view.workload(target.id());
        Optional<Pod> next = workload.map(known -> known.newPod(name, now))
                .map(pod -> newest.map(admitted -> pod.withSpec(admittedAs(pod.spec(), admitted.spec())))
                        .orElseGet(() -> pod.withSpec(
                                PodDefaults.in(view, target.key().namespace()).applyTo(pod.spec()))))
                .or(() -> newest.map(pod -> new Pod(
                        new Key(pod.key().namespace(), name),
                        name,
                        now,
                        null,
                        pod.labels(),
                        pod.annotations(),
                        pod.owner(),
                        "",
                        pod.spec(),
                        PodStatus.NEW)));
        return new TargetPods(
                next.orElse(null),
                pods.size(),
                workload.map(known -> known.replicas() == 0).orElse(pods.isEmpty()));
    }

    public Optional<Quantity> twinTarget(ForecastMetric metric) {
        return metric.twinTarget(next == null ? null : next.spec());
    }

    /** The volumes stay the template's: a StatefulSet's pod has claims that tie it to one zone. */
    private static PodSpec admittedAs(PodSpec template, PodSpec admitted) {
        return new PodSpec(
                admitted.containers(),
                admitted.initContainers(),
                admitted.podRequests(),
                admitted.podLimits(),
                admitted.overhead(),
                admitted.placement(),
                template.volumes(),
                admitted.priority(),
                admitted.priorityClassName(),
                admitted.preempts(),
                admitted.schedulerName(),
                admitted.terminationGrace(),
                admitted.unknownRule(),
                admitted.upstream());
    }
}
