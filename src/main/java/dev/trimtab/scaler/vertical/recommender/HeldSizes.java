package dev.trimtab.scaler.vertical.recommender;

import dev.trimtab.core.coordination.DemandHistory;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.coordination.SizeFromDemand;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Usage;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.ResourcePolicy;
import dev.trimtab.scaler.vertical.spec.Units;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One workload's requests while a replica scaler has a Utilization target for them. CPU follows {@link SizeFromDemand},
 * and memory, which does not divide among replicas, moves only for an OOM kill.
 */
public final class HeldSizes {
    /** Every change is a fifth or more, so bounds this wide put old pods outside and leave near misses alone. */
    private static final double BOUNDS_RATIO = 1.1;

    private static final Duration TIME_TO_FIRST_METRICS = Duration.ofMinutes(2);
    private static final String WHOLE_POD = "";

    /** What outlasts a restart. Demand is by the container of a Utilization target, or by the empty name for the pod. */
    public record Saved(
            Map<String, DemandHistory.Saved> demand,
            Map<String, Resources> requests,
            @Nullable Instant lastChange) {
        public static final Saved NONE = new Saved(Map.of(), Map.of(), null);
    }

    private final Map<String, DemandHistory> demand = new HashMap<>(2);
    private final Map<String, Resources> held = new HashMap<>(2);
    private final Map<String, Long> used = new HashMap<>(2);
    private @Nullable Instant lastChange;

    HeldSizes(Saved saved) {
        saved.demand().forEach((scope, history) -> demand.put(scope, new DemandHistory(history)));
        held.putAll(saved.requests());
        lastChange = saved.lastChange();
    }

    Saved save() {
        Map<String, DemandHistory.Saved> histories = new TreeMap<>();
        demand.forEach((scope, history) -> histories.put(scope, history.save()));
        return new Saved(histories, Map.copyOf(held), lastChange);
    }

    void restoreDemand(Map<String, DemandHistory> byScope) {
        byScope.forEach((scope, history) ->
                demand.merge(scope, history, (sampled, past) -> past.peak().isPresent() ? past : sampled));
    }

    /** Adds total demand. A pod that should have metrics and has none counts as an average one, never as idle. */
    void sample(ReplicaTargets.Target replicas, List<Pod> pods, ClusterView view, Duration interval) {
        Usage usage = view.usage();
        Map<String, Long> totals = new HashMap<>();
        int measured = 0;
        int missing = 0;
        for (Pod pod : pods) {
            PodUsage sample = view.plausibleUsage(pod).orElse(null);
            if (sample != null && sample.containers().stream().allMatch(container -> container.cpuMillis() >= 0)) {
                measured++;
                sample.containers()
                        .forEach(container -> totals.merge(container.name(), container.cpuMillis(), Long::sum));
            } else if (pod.ready() && pod.created().plus(TIME_TO_FIRST_METRICS).isBefore(usage.polled())) {
                missing++;
            }
        }
        if (measured == 0) {
            return;
        }
        noteUse(totals);
        for (ReplicaTargets.Utilization target : cpuTargets(replicas)) {
            long total = totals.entrySet().stream()
                    .filter(entry -> covers(target, entry.getKey()))
                    .mapToLong(Map.Entry::getValue)
                    .sum();
            demand.computeIfAbsent(target.container(), _ -> new DemandHistory())
                    .add(usage.polled(), total * (measured + missing) / measured, interval);
        }
    }

    /** By container, in millicores. A pod's CPU is divided in these proportions. */
    void noteUse(Map<String, Long> totals) {
        totals.forEach((name, millis) -> used.merge(name, millis, Long::sum));
    }

    /** Starts holding what has come under a Utilization target, at its current request, and lets go of the rest. */
    void follow(List<ReplicaTargets.Utilization> targets, ResourcePolicy policy, List<Container> current) {
        if (current.isEmpty() && !targets.isEmpty()) {
            return;
        }
        Map<String, Resources> before = Map.copyOf(held);
        held.clear();
        for (Container container : current) {
            Resources requests =
                    container.requests().overriddenBy(before.getOrDefault(container.name(), Resources.NONE));
            targets.stream()
                    .filter(target -> covers(target, container.name()))
                    .map(ReplicaTargets.Utilization::resource)
                    .filter(resource -> policy.of(container.name()).controls(resource)
                            && requests.orZero(resource).signum() > 0)
                    .forEach(resource -> hold(container.name(), resource, requests.orZero(resource)));
        }
    }

    void outOfMemory(String container, long needed) {
        Quantity before = held.getOrDefault(container, Resources.NONE).get(Resources.MEMORY);
        if (before != null) {
            hold(container, Resources.MEMORY, before.max(Quantity.of(needed, before.notation())));
        }
    }

    /** Applies the rule, and returns its numbers. The request of a container that is not held stays. */
    Map<String, String> resize(ReplicaTargets.Target replicas, List<Container> running, long podMinimum, Instant now) {
        Map<String, String> facts = new LinkedHashMap<>();
        for (ReplicaTargets.Utilization target : cpuTargets(replicas)) {
            DemandHistory history = demand.getOrDefault(target.container(), new DemandHistory());
            List<Container> scope = running.stream()
                    .filter(container -> covers(target, container.name()))
                    .toList();
            SizeFromDemand.of(history, replicas, target.percent()).ifPresent(size -> {
                long current = scope.stream()
                        .mapToLong(container -> container
                                .requests()
                                .overriddenBy(heldOf(container))
                                .cpuMillis())
                        .sum();
                long next = Math.max(size.next(current, history, lastChange, now), Math.min(current, podMinimum));
                if (next != current) {
                    share(scope, next);
                    lastChange = now;
                }
                String prefix = target.container().isEmpty() ? "" : target.container() + ".";
                facts.put(prefix + "peakDemand", history.peak().orElse(0) + "m");
                facts.put(prefix + "medianDemand", Math.round(history.median()) + "m");
                facts.put(prefix + "floor", Math.round(size.floor()) + "m");
                facts.put(prefix + "ceiling", Math.round(size.ceiling()) + "m");
            });
        }
        return facts;
    }

    boolean isEmpty() {
        return held.isEmpty();
    }

    /** Puts the held requests in place of the estimates for them. */
    Recommendation applyTo(Recommendation estimate) {
        Map<String, ContainerRecommendation> containers = new HashMap<>(estimate.containers());
        held.forEach((name, target) -> containers.merge(
                name,
                new ContainerRecommendation(
                        target, scaled(target, 1 / BOUNDS_RATIO), scaled(target, BOUNDS_RATIO), target),
                ContainerRecommendation::overriddenBy));
        return new Recommendation(containers);
    }

    private void share(List<Container> scope, long total) {
        Map<Boolean, List<Container>> byHeld = scope.stream()
                .collect(
                        Collectors.partitioningBy(container -> heldOf(container).has(Resources.CPU)));
        List<Container> sharing = byHeld.getOrDefault(true, List.of());
        long left = total
                - byHeld.getOrDefault(false, List.of()).stream()
                        .mapToLong(container -> container.requests().cpuMillis())
                        .sum();
        ToDoubleFunction<Container> weight = container -> Math.max(1, used.getOrDefault(container.name(), 0L));
        double weights = sharing.stream().mapToDouble(weight).sum();
        // Where requests that we may not change already exceed the total, shrinking the others gains nothing.
        if (left >= sharing.size()) {
            sharing.forEach(container -> hold(
                    container.name(),
                    Resources.CPU,
                    Quantity.millicores(Math.max(1, Math.round(weight.applyAsDouble(container) / weights * left)))));
        }
    }

    private Resources heldOf(Container container) {
        return held.getOrDefault(container.name(), Resources.NONE);
    }

    private void hold(String container, String resource, Quantity amount) {
        held.merge(container, Resources.NONE.with(resource, amount), Resources::overriddenBy);
    }

    private static Resources scaled(Resources amounts, double factor) {
        Map<String, Quantity> scaled = new HashMap<>(amounts.amounts());
        scaled.replaceAll((resource, amount) ->
                Units.quantity(resource, UsageEstimator.scale(Units.of(resource, amount), factor), amount));
        return new Resources(scaled);
    }

    /** A target for the whole pod decides alone. */
    static List<ReplicaTargets.Utilization> cpuTargets(ReplicaTargets.Target replicas) {
        List<ReplicaTargets.Utilization> cpu = replicas.utilizations().stream()
                .filter(target -> target.resource().equals(Resources.CPU))
                .toList();
        return cpu.stream()
                .filter(target -> target.container().equals(WHOLE_POD))
                .min(Comparator.comparingInt(ReplicaTargets.Utilization::percent))
                .map(List::of)
                .orElse(cpu);
    }

    private static boolean covers(ReplicaTargets.Utilization target, String container) {
        return target.container().equals(WHOLE_POD) || target.container().equals(container);
    }
}
