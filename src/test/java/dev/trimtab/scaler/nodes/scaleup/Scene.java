package dev.trimtab.scaler.nodes.scaleup;

import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.newNode;
import static dev.trimtab.testing.Builders.newPod;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.coordination.ReplacementSizes;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.World;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.StartupTaints;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig.ClusterLimits;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpInput.FailedPlacements;
import dev.trimtab.testing.MiniCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster with groups and flags, and one {@link ScaleUp} that lasts until {@link #restart}. */
final class Scene extends MiniCluster {
    static final Instant START = Instant.parse("2026-01-01T12:00:00Z");
    static final String UNSCHEDULABLE =
            "status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}";

    /** As the flags have it by default. */
    static final ScaleUpConfig DEFAULTS = World.config().up();

    Instant now = START;
    List<Expander> expanders = List.of(Expander.LEAST_WASTE);
    PriceList prices = PriceList.EMPTY;
    Balancing balancing = DEFAULTS.balancing();
    ClusterLimits limits = DEFAULTS.limits();
    int maxNodesPerScaleUp = 1000;
    boolean enforceMinSize;
    boolean provisionAhead;
    Duration newPodDelay = Duration.ZERO;
    Set<String> bypassed = Set.of();
    Set<String> allowed = Set.of();
    Set<String> ignoredTaints = Set.of();
    boolean forceDaemonSets;
    boolean scaleFromUnschedulable;
    boolean csiNodeAware;
    long seed = 1;

    Set<String> notStarted = Set.of();
    Set<String> draining = Set.of();
    ReplacementSizes sizes = Pod::spec;
    List<ExpectedPods> expected = List.of();
    Priorities priorities = Priorities.ABSENT;

    private final Map<String, GroupAvailability> groups = new TreeMap<>();
    private @Nullable ScaleUp scaleUp;

    /** An empty group whose provider has a template. */
    void group(String id, int max, String... template) {
        group(NodeGroup.of(id, 0, max, 0).withTemplate(newNode("template", template)), 0);
    }

    void group(NodeGroup group, int upcoming) {
        groups.put(group.id(), new GroupAvailability(group, upcoming, null, null));
    }

    NodeGroup group(String id) {
        return availability(id).group();
    }

    /** Makes these nodes the group's members, and their number its target. */
    void members(String id, String... nodes) {
        Map<String, Instance> members = Stream.of(nodes)
                .collect(Collectors.toMap(name -> name, name -> Instance.of(name, Instance.State.RUNNING)));
        group(group(id).withTarget(nodes.length).withInstances(List.copyOf(members.values()), members), 0);
    }

    void health(String id, @Nullable String unavailable, @Nullable Instant failedLately) {
        groups.put(id, new GroupAvailability(group(id), availability(id).upcoming(), unavailable, failedLately));
    }

    /** Replicas {@code NAME-0} and so on, labelled {@code app=NAME}. */
    void pending(String name, int count, String... fragments) {
        Pod shape = newPod(
                name,
                Stream.concat(Stream.of(UNSCHEDULABLE, labels("app: " + name)), Stream.of(fragments))
                        .toArray(String[]::new));
        for (int i = 0; i < count; i++) {
            put(new Pod(
                    new Key("default", name + "-" + i),
                    name + "-" + i,
                    shape.created(),
                    shape.deletion(),
                    shape.labels(),
                    shape.annotations(),
                    shape.owner(),
                    "",
                    shape.spec(),
                    shape.status()));
        }
    }

    void balance(boolean enabled, Set<String> ignoredLabels, Set<String> labels) {
        balancing = new Balancing(
                enabled, ignoredLabels, labels, DEFAULTS.balancing().tolerances());
    }

    void restart() {
        scaleUp = null;
    }

    ScaleUpPlan plan() {
        if (scaleUp == null) {
            scaleUp = new ScaleUp(
                    new ScaleUpConfig(
                            expanders,
                            prices,
                            balancing,
                            limits,
                            maxNodesPerScaleUp,
                            enforceMinSize,
                            provisionAhead,
                            -10,
                            newPodDelay,
                            bypassed,
                            allowed,
                            new StartupTaints(Set.of(), List.of()),
                            ignoredTaints,
                            forceDaemonSets,
                            scaleFromUnschedulable,
                            csiNodeAware),
                    new SplittableRandom(seed));
        }
        return scaleUp.plan(
                new ScaleUpInput(
                        view,
                        storage,
                        List.copyOf(groups.values()),
                        notStarted,
                        Set.of(),
                        draining,
                        sizes,
                        expected,
                        priorities,
                        FailedPlacements.NONE),
                now);
    }

    /** Plans, and gives each order as {@code group+nodes}. */
    List<String> orders() {
        return plan().orders().stream()
                .map(order -> order.group().id() + "+" + order.nodes())
                .toList();
    }

    /** The provider takes the orders, and the nodes are on their way. */
    void accept(ScaleUpPlan plan) {
        plan.orders()
                .forEach(order -> group(
                        order.group().withTarget(order.newTarget()),
                        availability(order.group().id()).upcoming() + order.nodes()));
    }

    /** Plans, and gives the one Decision about an object. */
    Decision about(String name) {
        ScaleUpPlan plan = plan();
        List<Decision> found = Stream.concat(
                        plan.decisions().stream(), plan.orders().stream().flatMap(order -> order.decisions().stream()))
                .filter(decision -> decision.subject().key().name().equals(name))
                .toList();
        assertThat(found).hasSize(1);
        return found.getFirst();
    }

    private GroupAvailability availability(String id) {
        return requireNonNull(groups.get(id));
    }
}
