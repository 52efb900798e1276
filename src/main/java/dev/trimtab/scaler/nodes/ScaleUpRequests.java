package dev.trimtab.scaler.nodes;

import com.google.common.collect.Streams;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.health.HealthReason;
import dev.trimtab.scaler.nodes.health.Interruptions;
import dev.trimtab.scaler.nodes.scaleup.ExpectedPodLimits;
import dev.trimtab.scaler.nodes.scaleup.GroupAvailability;
import dev.trimtab.scaler.nodes.scaleup.NodeOffer;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import dev.trimtab.scaler.nodes.scaleup.ScaleUp;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpInput;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts what health knows before scale-up, and turns its plans into orders. */
final class ScaleUpRequests {
    /** Pods wait this long for a group whose last change has not settled, before they turn to another. */
    private static final Duration CHANGE_PATIENCE = Duration.ofSeconds(10);

    /** How old templates and shapes may get in a cluster where nothing waits. */
    private static final Duration TEMPLATE_AGE = Duration.ofMinutes(1);

    private final ScaleUpConfig config;
    private final ClusterView view;
    private final Storage storage;
    private final Coordination coordination;
    private final ScaleUp scaleUp;
    private final OrderOutcomes outcomes;
    private final Fallbacks fallbacks = new Fallbacks();

    private volatile List<NodeShapes.Shape> shapes = List.of();
    private List<NodeOffer> offers = List.of();
    private List<GroupAvailability> plannedFor = List.of();
    private Instant planned = Instant.MIN;

    ScaleUpRequests(
            ScaleUpConfig config,
            ClusterView view,
            Storage storage,
            Coordination coordination,
            RandomGenerator random) {
        this.config = config;
        this.view = view;
        this.storage = storage;
        this.coordination = coordination;
        this.scaleUp = new ScaleUp(config, random);
        this.outcomes = new OrderOutcomes(view, storage, coordination.outcomes());
    }

    /** Whether a change has only just been sent to the group, and no reading has followed it. */
    static boolean justChanged(GroupState group, Instant now) {
        Instant since = group.changingSince();
        return since != null && since.plus(CHANGE_PATIENCE).isAfter(now);
    }

    List<NodeShapes.Shape> shapes() {
        return shapes;
    }

    /** Those of the latest plan. */
    List<NodeOffer> offers() {
        return offers;
    }

    Optional<String> refusal(ScaleUpInput input, Map<String, Integer> nodes, Instant now) {
        return scaleUp.refusal(input, nodes, now);
    }

    ExpectedPodLimits.Limited expectedPods(Instant now) {
        return ExpectedPodLimits.apply(
                coordination.expectations().current(now).stream()
                        .map(pods -> pods.stillToCome(view))
                        .filter(pods -> pods.count() > 0)
                        .toList(),
                view,
                now);
    }

    ScaleUpInput input(
            ClusterState cluster,
            Set<String> draining,
            List<ExpectedPods> expected,
            Priorities priorities,
            Instant now) {

        Set<String> notStarted = new HashSet<>();
        Set<String> unready = new HashSet<>();
        Set<String> outgoing = new HashSet<>(draining);
        cluster.readiness().forEach((name, readiness) -> {
            switch (readiness) {
                case NOT_STARTED -> notStarted.add(name);
                case UNREADY, RESOURCE_UNREADY -> unready.add(name);
                case BEING_DELETED -> outgoing.add(name);
                case READY -> {}
            }
        });

        cluster.nodes().stream()
                .filter(node -> Interruptions.affect(node, cluster.groupOf(node)))
                .forEach(node -> outgoing.add(node.name()));
        List<Pod> displaced =
                outgoing.stream().flatMap(name -> view.podsOn(name).stream()).toList();
        outcomes.judge(
                cluster,
                Streams.concat(
                        view.unboundPods().stream()
                                .filter(pod -> pod.unschedulable()
                                        && pod.status().nominatedNode().isEmpty()),
                        displaced.stream().filter(Pod::live),
                        expected.stream().map(ExpectedPods::shape)),
                now);
        fallbacks.retain(Stream.concat(
                Stream.concat(view.unboundPods().stream(), displaced.stream()).map(Pod::ref),
                expected.stream().map(ExpectedPods::source)));
        return new ScaleUpInput(
                view,
                storage,
                cluster.groups().stream().map(group -> availability(group, now)).toList(),
                notStarted,
                unready,
                outgoing,
                coordination.replacementSizes(),
                expected,
                priorities,
                outcomes);
    }

    /** A plan reads every pod, so a cluster in which nothing waits goes without. */
    boolean needsPlan(ScaleUpInput input) {
        return view.unboundPods().stream().anyMatch(config::mayWaitForNode)
                || !input.expected().isEmpty()
                || input.draining().stream().anyMatch(name -> !view.podsOn(name).isEmpty())
                || (config.enforceMinSize()
                        && input.groups().stream()
                                .anyMatch(each ->
                                        each.group().target() < each.group().min()));
    }

    ScaleUpPlan plan(ScaleUpInput input, Instant now) {
        return noted(scaleUp.plan(input, now), input, now);
    }

    /** In place of a plan: renews templates and shapes if they are old, or if a group has changed. */
    List<Decision> refresh(ScaleUpInput input, Instant now) {
        return input.groups().equals(plannedFor) && planned.plus(TEMPLATE_AGE).isAfter(now)
                ? List.of()
                : noted(scaleUp.planForNoPods(input, now), input, now).decisions();
    }

    private ScaleUpPlan noted(ScaleUpPlan plan, ScaleUpInput input, Instant now) {
        shapes = plan.shapes();
        offers = plan.offers();
        plannedFor = input.groups();
        planned = now;
        return plan;
    }

    void placed(ScaleUpOrder order) {
        fallbacks.ordered(order, order.placed());
        outcomes.ordered(order, order.placed());
    }

    static Decision announce(ScaleUpOrder order, Instant now) {
        NodeGroup group = order.group();
        String message = "Scale-up: setting group " + group.id() + " size to " + order.newTarget() + " instead of "
                + group.target() + " (max: " + group.max() + "), because " + order.why();
        return Decision.of(
                        now,
                        Scaler.NODES,
                        GroupState.ref(group.id()),
                        Action.SCALE_UP,
                        HealthReason.SCALED_UP_GROUP,
                        message)
                .with("from", group.target())
                .with("to", order.newTarget())
                .onTopic("order")
                .asEvent();
    }

    private GroupAvailability availability(GroupState group, Instant now) {
        return new GroupAvailability(
                group.group().withTarget(group.target()),
                group.upcoming(),
                unavailable(group, now),
                fallbacks.failedLately(group));
    }

    private static @Nullable String unavailable(GroupState group, Instant now) {
        if (group.group().problem() != null) {
            return group.group().problem();
        }
        if (group.backoff(now).isPresent()) {
            return "in backoff after failed scale-up";
        }
        if (!group.healthy()) {
            return "not ready for scale-up";
        }
        return group.changingSince() == null || justChanged(group, now)
                ? null
                : "waiting for the provider to finish a change";
    }
}
