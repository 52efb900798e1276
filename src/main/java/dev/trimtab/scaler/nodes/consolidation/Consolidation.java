package dev.trimtab.scaler.nodes.consolidation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.drain.Removal;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.Backoff;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.scaledown.RemovalRules;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one move at a time. {@link #step} is part of the node scaler's pass, and is quick. Whatever needs a simulation
 * is left to {@link #plan}, which runs on another thread, so that it never delays a scale-up.
 */
public final class Consolidation {
    /** A new move is looked for once in so many scan intervals. */
    private static final int SCANS_BETWEEN_PLANS = 6;

    /** For a budget to recover from the last drain, or for a pod that is in the way to end. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** What one pass does about moves. The nodes to add are by group. */
    public record Step(List<Decision> decisions, Map<String, Integer> added, String why, List<Removal> removals) {
        public static final Step NOTHING = of(List.of());

        static Step of(List<Decision> decisions) {
            return new Step(decisions, Map.of(), "", List.of());
        }
    }

    /** Whether the rest of a move still works. The pods are those of its next node, by UID, in the order of their eviction. Grown says that more is requested than when it was planned. */
    private record Recheck(List<String> nodes, Set<String> pods, Optional<String> objection, boolean grown) {}

    private final ConsolidationContext context;
    private final Duration interval;

    private final RecentPast past;
    private final MovePlanner planner;
    private final AtomicReference<@Nullable Move> proposed = new AtomicReference<>();
    private final AtomicReference<@Nullable Recheck> rechecked = new AtomicReference<>();
    private volatile Map<String, Decision> answers = Map.of();
    private volatile @Nullable Survey latest;
    private volatile Instant nextPlan = Instant.MIN;
    private volatile boolean recheckWanted;
    private volatile @Nullable Decision imagined;
    private @Nullable Instant stuckSince;
    private double requestedWhenPlanned = Double.MAX_VALUE;

    public Consolidation(ConsolidationContext context, Duration scanInterval) {
        this.context = context;
        this.interval = scanInterval.multipliedBy(SCANS_BETWEEN_PLANS);
        this.past = new RecentPast(context.view(), context.config().unneededTime());
        this.planner = new MovePlanner(context, past);
    }

    /** The nodes, by name, that the open move has bought. */
    public Set<String> newNodes(ClusterState cluster) {
        return OpenMove.find(context.outcomes(), cluster).stream()
                .flatMap(open -> open.groups(cluster).stream().flatMap(group -> open.newNodes(group).stream()))
                .map(Node::name)
                .collect(Collectors.toSet());
    }

    /** The nodes, by name, that it is to empty. */
    public Set<String> oldNodes(ClusterState cluster) {
        return OpenMove.find(context.outcomes(), cluster).stream()
                .flatMap(open -> open.remaining().stream())
                .map(Node::name)
                .collect(Collectors.toSet());
    }

    /** All drains count towards what the pods must bear. */
    public void drainsBegun(Stream<Removal> removals) {
        past.evicted(removals.mapToInt(removal -> removal.moving().size()).sum());
    }

    /** For a pass in which nothing may shrink. What was planned before it is not used afterwards. */
    public void suspend() {
        latest = null;
        proposed.set(null);
        rechecked.set(null);
        stuckSince = null;
    }

    /**
     * One pass.
     *
     * @param busy whether this pass changes a group or begins a drain already
     * @param refusal why some nodes, by group, cannot be added
     */
    public Step step(
            Survey survey,
            boolean busy,
            boolean acting,
            Function<Map<String, Integer>, Optional<String>> refusal,
            Instant now) {
        latest = survey;
        Move move = proposed.getAndSet(null);
        Recheck recheck = rechecked.getAndSet(null);
        recheckWanted = false;
        OpenMove open = OpenMove.find(context.outcomes(), survey.cluster())
                .filter(_ -> acting)
                .orElse(null);
        Step step = open != null
                ? follow(open, busy ? null : recheck, survey, now)
                : move == null || busy ? Step.NOTHING : begin(move, survey, acting, refusal, now);
        Set<String> spokenFor = acting ? oldNodes(survey.cluster()) : Set.of();
        Map<String, Decision> known = answers;
        Stream<Decision> staying = survey.cluster().nodes().stream()
                .filter(node -> !survey.leaving(node) && !spokenFor.contains(node.name()))
                .flatMap(node -> Stream.ofNullable(known.get(node.name())));
        return new Step(
                Streams.concat(staying, step.decisions().stream(), Stream.ofNullable(acting ? null : imagined))
                        .toList(),
                step.added(),
                step.why(),
                step.removals());
    }

    /** Whether {@link #plan} has something to do. */
    public boolean due(Instant now) {
        return latest != null && (recheckWanted || !nextPlan.isAfter(now));
    }

    /** Returns whether the next pass should come at once. Calls never overlap. */
    public boolean plan(Instant now) {
        Survey survey = latest;
        if (survey == null) {
            return false;
        }
        OpenMove open = OpenMove.find(context.outcomes(), survey.cluster()).orElse(null);
        if (!nextPlan.isAfter(now)) {
            nextPlan = now.plus(interval);
            past.observe(now);
            if (open == null && survey.cluster().groups().stream().allMatch(group -> group.upcoming() == 0)) {
                MovePlanner.Plan plan = planner.plan(survey, now);
                answers = plan.answers();
                requestedWhenPlanned = past.requested();
                proposed.set(plan.move());
                imagined = null;
                return plan.move() != null;
            }
        }
        if (open == null || !recheckWanted || open.remaining().isEmpty()) {
            return false;
        }
        recheckWanted = false;
        past.observe(now);
        Recheck recheck = recheck(open, survey, now);
        rechecked.set(recheck);
        return recheck.objection().isEmpty();
    }

    private Step begin(
            Move move,
            Survey survey,
            boolean acting,
            Function<Map<String, Integer>, Optional<String>> refusal,
            Instant now) {
        RemovalRules rules = context.rules(survey, now);
        List<Node> nodes = move.removed().stream()
                .flatMap(name -> survey.cluster().nodes().stream()
                        .filter(node ->
                                node.name().equals(name) && survey.cluster().groupOf(node) != null))
                .filter(node -> !survey.leaving(node)
                        && rules.ruledOut(node)
                                .or(() -> rules.coolingDown(node))
                                .isEmpty())
                .toList();
        boolean settled = survey.cluster().groups().stream()
                        .filter(group -> move.added().containsKey(group.id()) && group.changingSince() == null)
                        .count()
                == move.added().size();
        if (nodes.size() < move.removed().size()
                || !settled
                || refusal.apply(move.added()).isPresent()) {
            return Step.NOTHING;
        }
        Decision begun = ConsolidationReport.begun(move, nodes, now);
        if (!acting) {
            imagined = begun;
            return Step.NOTHING;
        }
        // Nodes that are bought for a drain that cannot begin would only idle.
        if (rules.notItsTurn(nodes.getFirst(), rules.moving(nodes.getFirst())).isPresent()) {
            return Step.NOTHING;
        }
        OpenMove.begin(move, context.outcomes(), now);
        recheckWanted = move.added().isEmpty();
        stuckSince = null;
        return new Step(
                List.of(begun),
                move.added(),
                "that saves " + move.describeSaving() + " in place of " + String.join(", ", move.removed()),
                List.of());
    }

    private Step follow(OpenMove open, @Nullable Recheck recheck, Survey survey, Instant now) {
        Outcomes outcomes = context.outcomes();
        if (open.remaining().isEmpty()) {
            open.succeed(outcomes);
            nextPlan = now;
            return Step.of(List.of(ConsolidationReport.finished(open.move(), now)));
        }
        for (GroupState group : open.groups(survey.cluster())) {
            Backoff.Rest failure = group.lastFailure();
            if (failure != null && !failure.failed().isBefore(open.expected().since())) {
                open.fail(
                        outcomes,
                        Stream.of(GroupState.ref(group.id())),
                        "group " + group.id() + " could not grow: "
                                + failure.error().message(),
                        now);
                return Step.NOTHING;
            }
        }
        Node next = open.remaining().getFirst();
        if (open.expected().overdue(now)) {
            return fail(open, survey, "node " + next.name() + " has not gone in time", now);
        }
        if (open.groups(survey.cluster()).stream()
                .anyMatch(group -> group.upcoming() > 0 || group.changingSince() != null)) {
            return waiting(open, survey, "Its pods stay until the new nodes are Ready", now);
        }
        if (open.remaining().stream().anyMatch(node -> survey.underWay().nodes().contains(node.name()))) {
            stuckSince = null;
            return waiting(open, survey, "Another node of the move is being drained", now);
        }
        RemovalRules rules = context.rules(survey, now);
        List<Pod> moving = rules.moving(next);
        Optional<String> failed = rules.failedBefore(next, moving);
        if (failed.isPresent()) {
            return fail(open, survey, "node " + next.name() + " " + failed.get(), now);
        }
        recheckWanted = true;
        if (recheck == null
                || !recheck.nodes()
                        .equals(open.remaining().stream().map(Node::name).toList())
                || !recheck.pods().equals(uids(moving))) {
            return waiting(open, survey, "The move is checked again", now);
        }
        if (recheck.objection().isPresent() && recheck.grown()) {
            open.withdraw(outcomes);
            recheckWanted = false;
            return Step.of(List.of(ConsolidationReport.calledOff(
                    next, "the load has grown, and " + recheck.objection().get(), now)));
        }
        if (recheck.objection().isPresent()) {
            stuckSince = Objects.requireNonNullElse(stuckSince, now);
            return stuckSince.plus(PATIENCE).isAfter(now)
                    ? waiting(open, survey, "For now, " + recheck.objection().get(), now)
                    : fail(open, survey, recheck.objection().get(), now);
        }
        stuckSince = null;
        return rules.notItsTurn(next, moving)
                .map(why -> waiting(open, survey, "Node " + next.name() + " " + why, now))
                .orElseGet(() -> drain(open, next, recheck.pods(), survey, now));
    }

    /** If not all of the move works any more, a part of it may: one node that costs more than the new ones that are idle. */
    private Recheck recheck(OpenMove open, Survey survey, Instant now) {
        RemovalRules rules = context.rules(survey, now);
        List<Node> nodes = open.remaining();
        Node next = nodes.getFirst();
        List<MoveSimulation.Source> sources = nodes.stream()
                .map(node -> context.source(node, rules.moving(node)))
                .toList();
        MoveSimulation simulation =
                new MoveSimulation(context.view(), context.storage(), survey, context.waitingOrExpected(survey, nodes));
        MoveSimulation.Trial trial = simulation.attempt(sources, List.of(), true);
        double idle = open.groups(survey.cluster()).stream()
                .flatMap(group -> open.newNodes(group).stream())
                .filter(this::idle)
                .mapToDouble(node -> context.priceOf(node, survey).perHour())
                .sum();
        if (!trial.stranded().isEmpty() && context.priceOf(next, survey).perHour() > idle) {
            trial = simulation.attempt(sources, 1, List.of(), true);
        }
        Optional<Pod> stranded = trial.stranded().stream().findFirst();
        Optional<String> objection = rules.ruledOut(next)
                .or(() -> rules.keptByPod(next))
                .or(() -> rules.belowMinimums(List.of(next)))
                .map(why -> "node " + next.name() + " " + why)
                .or(() -> stranded.map(pod -> "pod " + pod.key() + " would find no other node"));
        return new Recheck(
                nodes.stream().map(Node::name).toList(),
                uids(trial.order().subList(0, sources.getFirst().pods().size())),
                objection,
                past.requested() > requestedWhenPlanned * (1 + 1e-9));
    }

    private boolean idle(Node node) {
        return context.view().podsOn(node.name()).stream()
                .noneMatch(context.drains().rules()::needsPlace);
    }

    private Step drain(OpenMove open, Node node, Set<String> moving, Survey survey, Instant now) {
        recheckWanted = false;
        NodeGroup group = requireNonNull(survey.cluster().groupOf(node)).group();
        Removal removal = new Removal(
                node, group.id(), requireNonNull(group.members().get(node.name())), Removal.Cause.CONSOLIDATED, moving);
        return new Step(
                List.of(ConsolidationReport.draining(open.move(), removal, now)), Map.of(), "", List.of(removal));
    }

    /** A group whose new nodes have got no pod is to blame too, since other moves would buy the same. */
    private Step fail(OpenMove open, Survey survey, String happened, Instant now) {
        recheckWanted = false;
        Stream<Ref> useless = open.groups(survey.cluster()).stream()
                .filter(group -> open.newNodes(group).stream().allMatch(this::idle))
                .map(group -> GroupState.ref(group.id()));
        open.fail(context.outcomes(), Stream.concat(open.remaining().stream().map(Node::ref), useless), happened, now);
        return Step.NOTHING;
    }

    private static Step waiting(OpenMove open, Survey survey, String why, Instant now) {
        return Step.of(open.remaining().stream()
                .filter(node -> !survey.underWay().nodes().contains(node.name()))
                .map(node -> ConsolidationReport.waiting(open.move(), node, why, now))
                .toList());
    }

    private static Set<String> uids(List<Pod> pods) {
        return pods.stream().map(Pod::uid).collect(ImmutableSet.toImmutableSet());
    }
}
