package dev.trimtab.scaler.vertical.live;

import com.google.common.base.CaseFormat;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Usage;
import dev.trimtab.platform.reporting.Gauges;
import dev.trimtab.scaler.vertical.Findings;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.updater.Command;
import dev.trimtab.scaler.vertical.updater.UpdatePlan;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;

/** Upstream's main series under their own names, and each VPA's requests against its target. */
public final class VerticalMetrics {
    /** One VPA's part in the sums. */
    private record VpaCounts(
            String mode,
            boolean recommended,
            boolean matches,
            boolean unsupported,
            int pods,
            int evictable,
            int evicted,
            int containers) {
        String size() {
            return sizeOf(pods);
        }
    }

    private record Series(String name, List<String> labels) {}

    private final MeterRegistry registry;
    private final Map<Series, Timer> timers = new ConcurrentHashMap<>();
    private final Map<Key, VpaCounts> countsByVpa = new ConcurrentHashMap<>();
    private final Map<String, Gauges> sums = new ConcurrentHashMap<>();
    private final Set<List<String>> summed = new HashSet<>();
    private final Map<Boolean, Long> polls = new ConcurrentHashMap<>();
    private final Gauges requested;
    private final Gauges target;

    public VerticalMetrics(MeterRegistry registry) {
        this.registry = registry;
        this.requested = new Gauges(
                registry, "trimtab.vertical.request", "What a VPA's pods request on average, in cores or bytes");
        this.target =
                new Gauges(registry, "trimtab.vertical.target", "What a VPA recommends for a pod, in cores or bytes");
    }

    void reviewed(boolean pod, boolean patched, Duration took) {
        if (pod) {
            registry.counter("vpa_admission_controller_admission_pods", "applied", String.valueOf(patched))
                    .increment();
        }
        time(
                "vpa_admission_controller_admission_latency",
                took,
                "status",
                patched ? "applied" : "skipped",
                "resource",
                pod ? "Pod" : "VPA");
        time("vpa_admission_controller_execution_latency", took, "step", "total");
    }

    public void polled(Usage usage) {
        boolean failed = usage.failure() != null;
        gauges("vpa_recommender_metric_server_responses")
                .set(
                        (double) polls.merge(failed, 1L, Long::sum),
                        "is_error",
                        String.valueOf(failed),
                        "client_name",
                        "default");
    }

    void step(String program, String step, long startNanos) {
        time("vpa_" + program + "_execution_latency", Duration.ofNanos(System.nanoTime() - startNanos), "step", step);
    }

    void firstRecommendation(Duration sinceCreation) {
        time("vpa_recommender_recommendation_latency", sinceCreation);
    }

    void done(Vpa vpa, Command command, int pods) {
        registry.counter(
                        command instanceof Command.Evict
                                ? "vpa_updater_evicted_pods"
                                : "vpa_updater_in_place_updated_pods",
                        "vpa_size_log2",
                        sizeOf(pods),
                        "update_mode",
                        modeOf(vpa))
                .increment();
    }

    void passed(Vpa vpa, Findings findings, List<Pod> pods) {
        VpaStatus status = findings.status();
        UpdatePlan plan = findings.plan();
        Map<String, ContainerRecommendation> containers =
                status.recommendation().containers();
        countsByVpa.put(
                vpa.key(),
                new VpaCounts(
                        modeOf(vpa),
                        !containers.isEmpty(),
                        status.condition(VpaStatus.NO_PODS_MATCHED).isEmpty(),
                        status.condition(VpaStatus.CONFIG_UNSUPPORTED).isPresent(),
                        plan.controlled(),
                        plan.commands().size() + plan.waits().size(),
                        (int) plan.commands().stream()
                                .filter(Command.Evict.class::isInstance)
                                .count(),
                        containers.size()));
        for (String resource : ContainerPolicy.RESOURCES) {
            String[] labels = labels(vpa.key(), resource);
            double wanted = containers.values().stream()
                    .mapToDouble(
                            advice -> advice.target().orZero(resource).value().doubleValue())
                    .sum();
            double current = 0;
            for (Pod pod : pods) {
                for (Container container : pod.spec().running()) {
                    if (status.recommendation().target(container.name(), resource) != null) {
                        current +=
                                (double) container.requests().orZero(resource).milli() / 1000;
                    }
                }
            }
            target.set(wanted, labels);
            requested.set(current / Math.max(1, pods.size()), labels);
        }
    }

    void forget(Key vpa) {
        countsByVpa.remove(vpa);
        for (String resource : ContainerPolicy.RESOURCES) {
            requested.drop(labels(vpa, resource));
            target.drop(labels(vpa, resource));
        }
    }

    /** Adds up the VPAs. A series that no VPA falls under any more reads 0, as upstream's does. */
    public synchronized void sum() {
        Map<List<String>, Integer> totals = new HashMap<>();
        summed.forEach(series -> totals.put(series, 0));
        for (Multiset.Entry<VpaCounts> alike :
                HashMultiset.create(countsByVpa.values()).entrySet()) {
            VpaCounts counts = alike.getElement();
            int vpas = alike.getCount();
            BiConsumer<String, Integer> bySize = (name, count) -> totals.merge(
                    List.of(
                            "vpa_updater_" + name + "_total",
                            "vpa_size_log2",
                            counts.size(),
                            "update_mode",
                            counts.mode()),
                    vpas * count,
                    Integer::sum);
            bySize.accept("controlled_pods", counts.pods());
            bySize.accept("evictable_pods", counts.evictable());
            bySize.accept("vpas_with_evictable_pods", Math.min(1, counts.evictable()));
            bySize.accept("vpas_with_evicted_pods", Math.min(1, counts.evicted()));
            totals.merge(
                    List.of("vpa_recommender_aggregate_container_states_count"),
                    vpas * counts.containers(),
                    Integer::sum);
            totals.merge(
                    List.of(
                            "vpa_recommender_vpa_objects_count",
                            "update_mode",
                            counts.mode(),
                            "api",
                            "v1",
                            "has_recommendation",
                            String.valueOf(counts.recommended()),
                            "matches_pods",
                            String.valueOf(counts.matches()),
                            "unsupported_config",
                            String.valueOf(counts.unsupported())),
                    vpas,
                    Integer::sum);
        }
        totals.forEach((series, total) ->
                gauges(series.getFirst()).set(total, series.stream().skip(1).toArray(String[]::new)));
        summed.addAll(totals.keySet());
    }

    private Gauges gauges(String name) {
        return sums.computeIfAbsent(name, _ -> new Gauges(registry, name, "As in the Vertical Pod Autoscaler"));
    }

    private void time(String name, Duration took, String... labels) {
        timers.computeIfAbsent(
                        new Series(name, List.of(labels)),
                        _ -> Timer.builder(name)
                                .tags(labels)
                                .serviceLevelObjectives(
                                        LongStream.of(10, 50, 200, 1_000, 5_000, 30_000, 120_000, 600_000)
                                                .mapToObj(Duration::ofMillis)
                                                .toArray(Duration[]::new))
                                .register(registry))
                .record(took);
    }

    private static String[] labels(Key vpa, String resource) {
        return new String[] {"namespace", vpa.namespace(), "name", vpa.name(), "resource", resource};
    }

    private static String sizeOf(int pods) {
        return String.valueOf(31 - Integer.numberOfLeadingZeros(Math.max(1, pods)));
    }

    private static String modeOf(Vpa vpa) {
        return CaseFormat.UPPER_UNDERSCORE.to(
                CaseFormat.UPPER_CAMEL, vpa.update().mode().name());
    }
}
