package dev.trimtab.scaler.vertical.admission;

import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Quota;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.Units;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a namespace's ResourceQuotas leave for one pod of a workload. */
public final class Quotas {

    /** A line of a quota that counts CPU or memory. */
    private record Line(String name, String resource, boolean limits) {
        Quantity chargeOf(PodSpec spec) {
            return Quota.charge(name, spec);
        }

        boolean statedBy(PodSpec spec) {
            return Stream.concat(spec.running().stream(), spec.initContainers().stream())
                            .allMatch(container -> (limits ? container.limits() : container.requests()).has(resource))
                    || !spec.podRequests().isEmpty()
                    || !spec.podLimits().isEmpty();
        }
    }

    private static final List<Line> LINES = ContainerPolicy.RESOURCES.stream()
            .flatMap(name -> Stream.of(
                    new Line(name, name, false),
                    new Line("requests." + name, name, false),
                    new Line("limits." + name, name, true)))
            .toList();

    private final List<Quota> quotas;
    private final Pod pod;
    private final List<Pod> siblings;
    private final int replicas;
    private final @Nullable Pod released;
    private final Map<Line, Quantity> chargeOfSiblings = new HashMap<>();

    /**
     * Prepares for one pod, given as it is before sizing.
     *
     * @param siblings the workload's pods that the quotas count now
     * @param released one of them whose charge this pod takes over, if any
     */
    Quotas(List<Quota> quotas, Pod pod, List<Pod> siblings, int replicas, @Nullable Pod released) {
        this.quotas = quotas;
        this.pod = pod;
        this.siblings = siblings;
        this.replicas = Math.max(1, replicas);
        this.released = released;
    }

    /** Why the API server would refuse this pod now. */
    public Optional<String> refusal(PodSpec spec) {
        return first(spec, (quota, line) -> refuses(quota, line, spec)).or(() -> full(quota -> applies(quota, spec)));
    }

    /**
     * Why a pod must not be given this size: it would be refused where the pod as it came would not, or it would take
     * the room of the workload's other replicas.
     */
    Optional<String> objection(PodSpec spec, Set<String> resources) {
        return first(spec, (quota, line) -> {
                    if (!applies(quota, pod.spec())) {
                        return refuses(quota, line, spec);
                    }
                    return resources.contains(line.resource())
                            && line.chargeOf(spec).compareTo(share(quota, line).max(line.chargeOf(pod.spec()))) > 0;
                })
                .or(() -> full(quota -> applies(quota, spec) && !applies(quota, pod.spec())));
    }

    private Optional<String> first(PodSpec spec, BiPredicate<Quota, Line> broken) {
        return quotas.stream()
                .filter(quota -> applies(quota, spec))
                .flatMap(quota -> LINES.stream()
                        .filter(line -> quota.hard().has(line.name()) && broken.test(quota, line))
                        .map(line -> "ResourceQuota " + quota.key() + " limits " + line.name() + " to "
                                + quota.hard().get(line.name())))
                .findFirst();
    }

    private boolean refuses(Quota quota, Line line, PodSpec spec) {
        Quantity charge = line.chargeOf(spec);
        return !line.statedBy(spec) || (charge.signum() > 0 && charge.compareTo(free(quota, line)) > 0);
    }

    private Quantity free(Quota quota, Line line) {
        Quantity free = quota.hard().orZero(line.name()).minus(quota.used().orZero(line.name()));
        return released == null || !applies(quota, released.spec()) ? free : free.plus(line.chargeOf(released.spec()));
    }

    /** An equal part of what the workload can have, and no more than an equal part of what its missing pods can. */
    private Quantity share(Quota quota, Line line) {
        Quantity own = chargeOfSiblings.computeIfAbsent(
                line,
                _ -> siblings.stream()
                        .map(sibling -> line.chargeOf(sibling.spec()))
                        .reduce(Quantity.ZERO, Quantity::plus));
        Quantity hard = quota.hard().orZero(line.name());
        Quantity whole = hard.minus(quota.used().orZero(line.name())).plus(own).min(hard);
        long staying = siblings.stream()
                .filter(sibling -> !sibling.terminating()
                        && (released == null || !sibling.uid().equals(released.uid())))
                .count();
        return part(line, whole, replicas).min(part(line, free(quota, line), Math.max(1, replicas - staying)));
    }

    private static Quantity part(Line line, Quantity whole, long parts) {
        return Units.quantity(line.resource(), Math.floorDiv(Units.of(line.resource(), whole), parts), whole)
                .min(whole);
    }

    private Optional<String> full(Predicate<Quota> counts) {
        return quotas.stream()
                .filter(counts)
                .filter(quota -> {
                    long freed = released != null && applies(quota, released.spec()) ? 1 : 0;
                    return Stream.of(Resources.PODS, "count/pods")
                            .anyMatch(name -> quota.hard().has(name)
                                    && quota.used().orZero(name).units() - freed
                                            >= quota.hard().orZero(name).units());
                })
                .map(quota -> "ResourceQuota " + quota.key() + " has no room for another pod")
                .findFirst();
    }

    private boolean applies(Quota quota, PodSpec spec) {
        return quota.covers(spec, pod.owner());
    }
}
