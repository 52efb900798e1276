package dev.trimtab.scaler.nodes.live;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.platform.reporting.Gauges;
import dev.trimtab.scaler.nodes.NodesPlan;
import dev.trimtab.scaler.nodes.drain.DrainReason;
import dev.trimtab.scaler.nodes.drain.Removal;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.health.HealthReason;
import dev.trimtab.scaler.nodes.health.NodeCounts;
import dev.trimtab.scaler.nodes.scaledown.KeepReason;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Cluster Autoscaler's series under their own names, and each group's current against its desired size. */
public final class NodeMetrics {
    private static final String PREFIX = "cluster_autoscaler_";

    private final MeterRegistry registry;
    private final boolean perGroup;
    private final Map<String, Gauges> gauges = new ConcurrentHashMap<>();
    private Set<String> groups = Set.of();

    public NodeMetrics(MeterRegistry registry, boolean perGroup, int maxNodes) {
        this.registry = registry;
        this.perGroup = perGroup;
        set("max_nodes_count", maxNodes);
        // An alert on a counter's increase needs a series from before the first event.
        scaledUp(0);
        Arrays.stream(Removal.Cause.values()).forEach(cause -> add("scaled_down_nodes", 0, "reason", cause.label()));
        List.of("apiCallError", "cloudProviderError", "timeout")
                .forEach(reason -> add("failed_scale_ups", 0, "reason", reason));
        List.of("succeeded", "failed").forEach(result -> add("evicted_pods", 0, "eviction_result", result));
        List.of("cloudProviderError", "internalError").forEach(type -> add("errors", 0, "type", type));
    }

    void show(NodesPlan plan, Instant now) {
        NodesPlan.Status status = plan.status();
        ClusterState cluster = status.cluster();
        NodeCounts counts = cluster.counts();
        set("cluster_safe_to_autoscale", cluster.healthy() ? 1 : 0);
        Map.of(
                        "ready", counts.ready(),
                        "unready", counts.unready(),
                        "notStarted", counts.notStarted(),
                        "unregistered", counts.unregistered(),
                        "longUnregistered", counts.longUnregistered())
                .forEach((state, count) -> set("nodes_count", count, "state", state));
        set("node_groups_count", cluster.groups().size(), "node_group_type", "autoscaled");
        set("unschedulable_pods_count", status.unschedulablePods(), "type", "unschedulable");
        set("unneeded_nodes_count", status.unneeded().size());
        set("scale_down_in_cooldown", status.inCooldown() ? 1 : 0);
        set(
                "cluster_cpu_current_cores",
                cluster.nodes().stream()
                                .mapToLong(node -> node.capacity().cpuMillis())
                                .sum()
                        / 1000.0);
        set(
                "cluster_memory_current_bytes",
                cluster.nodes().stream()
                        .mapToDouble(node -> node.capacity().memoryBytes())
                        .sum());
        List.of("main", "autoscaling").forEach(activity -> active(activity, now));
        showUnremovable(plan.decisions());
        showGroups(cluster.groups(), now);
    }

    public void scaledUp(int nodes) {
        add("scaled_up_nodes", nodes);
    }

    /** Counts what has happened, so it is not for an observer's Decisions. */
    void count(Decision decision) {
        switch (decision.reason()) {
            case HealthReason.SCALED_UP_GROUP -> active("scaleUp", decision.time());
            case HealthReason.FAILED_TO_SCALE_UP_GROUP -> add("failed_scale_ups", 1, "reason", "apiCallError");
            case HealthReason.SCALE_UP_FAILED -> add("failed_scale_ups", 1, "reason", "cloudProviderError");
            case HealthReason.SCALE_UP_TIMED_OUT -> add("failed_scale_ups", 1, "reason", "timeout");
            case DrainReason.SCALE_DOWN, CommonReason.SURGE_STARTED -> countScaleDown(decision);
            case DrainReason.SCALE_DOWN_FAILED ->
                add("evicted_pods", decision.action() == Action.HOLD ? 1 : 0, "eviction_result", "failed");
            default -> {}
        }
    }

    public void error(String type) {
        add("errors", 1, "type", type);
    }

    public <T> T time(String function, Supplier<T> work) {
        return requireNonNull(Timer.builder(PREFIX + "function_duration")
                .tag("function", function)
                .serviceLevelObjectives(IntStream.of(10, 50, 100, 500, 1_000, 5_000, 30_000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(registry)
                .record(work));
    }

    private void countScaleDown(Decision decision) {
        active("scaleDown", decision.time());
        if (decision.action() == Action.EVICT) {
            add("evicted_pods", 1, "eviction_result", "succeeded");
        } else if (decision.action() == Action.SCALE_DOWN) {
            add("scaled_down_nodes", 1, "reason", decision.facts().getOrDefault("cause", ""));
        }
    }

    private void showUnremovable(List<Decision> decisions) {
        Map<Integer, Integer> byNumber = new HashMap<>();
        Arrays.stream(KeepReason.values()).forEach(reason -> byNumber.put(reason.number(), 0));
        for (Decision decision : decisions) {
            if (decision.reason() instanceof KeepReason reason) {
                byNumber.merge(reason.number(), 1, Integer::sum);
            }
        }
        byNumber.forEach((number, count) -> set("unremovable_nodes_count", count, "reason", number.toString()));
    }

    private void showGroups(List<GroupState> states, Instant now) {
        Set<String> ids = states.stream().map(GroupState::id).collect(Collectors.toSet());
        groups.stream()
                .filter(id -> !ids.contains(id))
                .forEach(id -> gauges.values().forEach(gauge -> gauge.drop("node_group", id)));
        groups = ids;
        for (GroupState group : states) {
            gauge("trimtab_nodes_current", "A group's nodes that have started")
                    .set(group.current(), "node_group", group.id());
            gauge("trimtab_nodes_desired", "A group's target size").set(group.target(), "node_group", group.id());
            gauge("trimtab_nodes_max", "A group's largest size")
                    .set(group.group().max(), "node_group", group.id());
            gauge("trimtab_nodes_backed_off", "1 while a group rests after a failed scale-up")
                    .set(group.backoff(now).isPresent() ? 1 : 0, "node_group", group.id());
            if (perGroup) {
                set("node_group_min_count", group.group().min(), "node_group", group.id());
                set("node_group_max_count", group.group().max(), "node_group", group.id());
                set("node_group_target_count", group.target(), "node_group", group.id());
                set("node_group_healthiness", group.healthy() ? 1 : 0, "node_group", group.id());
            }
        }
    }

    private void active(String activity, Instant now) {
        set("last_activity", (double) now.getEpochSecond(), "activity", activity);
    }

    private void set(String name, double value, String... labels) {
        gauge(PREFIX + name, "As in Cluster Autoscaler").set(value, labels);
    }

    private Gauges gauge(String name, String help) {
        return gauges.computeIfAbsent(name, _ -> new Gauges(registry, name, help));
    }

    private void add(String name, int amount, String... labels) {
        registry.counter(PREFIX + name, labels).increment(amount);
    }
}
