package dev.trimtab.scaler.nodes.consolidation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.scaler.nodes.health.Activity;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.scaledown.RemovalRules;
import dev.trimtab.scaler.nodes.scaleup.NodeOffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for the next move, and says of every other node why it stays. It reads every pod. For one thread. */
final class MovePlanner {
    /** So many nodes are simulated in one look. In a larger cluster, those that led nowhere then make way for others. */
    private static final int MOST_CANDIDATES = 32;

    private static final int MOST_EXAMINED = 200;
    private static final Duration LONGEST_REST = Duration.ofMinutes(15);

    /** The move, if there is one, and each node's answer by its name. */
    record Plan(@Nullable Move move, Map<String, Decision> answers) {}

    /** While this stays the same, another look is unlikely to find anything new. */
    private record Situation(
            List<String> nodes, List<String> offers, double requested, int podsToCome, Set<String> unneeded) {}

    private final ConsolidationContext context;
    private final RecentPast past;

    /** The answers of the nodes that have been examined since all were last. */
    private final Map<String, Decision> examined = new HashMap<>();

    /** The situation in which every node was found to stay, if that is how the last look ended. */
    private @Nullable Situation settled;

    private Instant settledAt = Instant.MIN;

    MovePlanner(ConsolidationContext context, RecentPast past) {
        this.context = context;
        this.past = past;
    }

    Plan plan(Survey survey, Instant now) {
        RemovalRules rules = context.rules(survey, now);
        Map<String, Decision> answers = new TreeMap<>();
        List<Node> managed = survey.cluster().nodes().stream()
                .filter(node -> survey.cluster().groupOf(node) != null)
                .sorted(Comparator.comparing(Node::name))
                .toList();
        List<Node> open = new ArrayList<>();
        for (Node node : managed) {
            if (!survey.leaving(node)) {
                rules.ruledOut(node)
                        .map(why -> stays(node, survey, ConsolidationReason.NOT_MOVABLE, why, now))
                        .or(() -> context.setback(node.ref(), now)
                                .map(setback -> stays(
                                        node,
                                        survey,
                                        ConsolidationReason.NOT_MOVABLE,
                                        "stays, since an earlier move " + setback.describe(),
                                        now)))
                        .or(() -> tooSoon(node, survey, rules, now)
                                .map(why -> stays(node, survey, ConsolidationReason.TOO_SOON, why, now)))
                        .ifPresentOrElse(answer -> answers.put(node.name(), answer), () -> open.add(node));
            }
        }
        if (open.isEmpty()) {
            return new Plan(null, answers);
        }
        List<Pod> recent = past.podsThatMayReturn();
        Situation situation = new Situation(
                open.stream().map(Node::name).toList(),
                offers(survey, now).stream()
                        .map(offer -> offer.group() + offer.price())
                        .toList(),
                past.requested(),
                recent.size()
                        + survey.expected().stream()
                                .mapToInt(ExpectedPods::count)
                                .sum(),
                survey.unneeded());
        if (situation.equals(settled) && settledAt.plus(LONGEST_REST).isAfter(now)) {
            open.forEach(node -> answers.put(node.name(), requireNonNull(examined.get(node.name()))));
            return new Plan(null, answers);
        }
        if (settled != null) {
            examined.clear();
        }
        MoveSimulation simulation = new MoveSimulation(
                context.view(),
                context.storage(),
                survey,
                Stream.concat(context.waitingOrExpected(survey, List.of()).stream(), recent.stream())
                        .toList());
        MoveSearch search = new MoveSearch(
                simulation,
                offers(survey, now),
                payback(managed, survey, now),
                nodes -> rules.belowMinimums(nodes).isEmpty());
        List<MoveSearch.Candidate> candidates =
                candidates(mostWastefulFirst(open, simulation, survey), survey, rules, now);
        List<MoveSearch.Found> found =
                new ArrayList<>(search.ofSeveral(candidates).toList());
        for (MoveSearch.Candidate candidate : candidates) {
            Optional<MoveSearch.Found> alone = search.cheapest(List.of(candidate), true);
            alone.ifPresent(found::add);
            examined.put(
                    candidate.name(),
                    explain(
                            candidate,
                            alone,
                            () -> simulation.keepsRoom()
                                    ? search.cheapest(List.of(candidate), false)
                                    : Optional.empty(),
                            now));
        }
        open.forEach(node -> answers.put(
                node.name(),
                Objects.requireNonNullElseGet(
                        examined.get(node.name()),
                        () -> stays(
                                node,
                                survey,
                                ConsolidationReason.BETTER_MOVE_FIRST,
                                "is looked at after nodes that waste more",
                                now))));
        Move best = found.stream()
                .filter(each -> each.gain() > 0)
                .max(Comparator.comparingDouble(MoveSearch.Found::gain))
                .map(MoveSearch.Found::move)
                .orElse(null);
        settled = best == null && open.stream().allMatch(node -> examined.containsKey(node.name())) ? situation : null;
        settledAt = now;
        if (best != null) {
            examined.clear();
        }
        return new Plan(best, answers);
    }

    private Optional<String> tooSoon(Node node, Survey survey, RemovalRules rules, Instant now) {
        Duration least = Objects.requireNonNullElse(
                requireNonNull(survey.cluster().groupOf(node)).group().options().scaleDownUnneededTime(),
                context.config().unneededTime());
        return Comparators.max(node.created(), past.watchingSince()).plus(least).isAfter(now)
                ? Optional.of(
                        "has been watched for less than " + Durations.format(least) + " (--scale-down-unneeded-time)")
                : rules.coolingDown(node);
    }

    /** A group with a node that nobody needs gets no other, so that a move which was lost halfway is not ordered twice. */
    private List<NodeOffer> offers(Survey survey, Instant now) {
        return survey.offers().stream()
                .filter(offer -> offer.most() > 0
                        && context.setback(GroupState.ref(offer.group()), now).isEmpty())
                .filter(offer ->
                        survey.cluster().group(offer.group()).nodes().stream().noneMatch(survey::leaving))
                .toList();
    }

    private Payback payback(List<Node> managed, Survey survey, Instant now) {
        int pods = (int) managed.stream()
                .flatMap(node -> context.view().podsOn(node.name()).stream())
                .filter(context.drains().rules()::needsPlace)
                .count();
        Instant grown = Comparators.max(
                past.watchingSince(),
                context.drains().activity().last(Activity.Kind.ADD, null).orElse(Instant.MIN));
        return Payback.of(
                Duration.between(grown, now),
                managed.stream()
                        .mapToDouble(node -> context.priceOf(node, survey).perHour())
                        .sum(),
                pods,
                past.evictionPressure());
    }

    /** By what a node costs beyond the best rate on offer for what it holds, for each pod that would have to move. */
    private List<Node> mostWastefulFirst(List<Node> nodes, MoveSimulation simulation, Survey survey) {
        double bestRate = survey.offers().stream()
                .mapToDouble(offer -> offer.price().perHour()
                        / Math.max(
                                Double.MIN_NORMAL,
                                Price.worth(offer.template().node().allocatable())))
                .min()
                .orElse(0);
        Map<String, Double> waste = new HashMap<>();
        nodes.forEach(node -> waste.put(
                node.name(),
                (context.priceOf(node, survey).perHour() - bestRate * simulation.worthOn(node))
                        / (1 + context.view().podsOn(node.name()).size())));
        return nodes.stream()
                .filter(node -> !examined.containsKey(node.name()))
                .sorted(Comparator.comparingDouble(node -> -waste.getOrDefault(node.name(), 0.0)))
                .toList();
    }

    private List<MoveSearch.Candidate> candidates(List<Node> nodes, Survey survey, RemovalRules rules, Instant now) {
        List<MoveSearch.Candidate> candidates = new ArrayList<>();
        for (Node node : nodes.subList(0, Math.min(nodes.size(), MOST_EXAMINED))) {
            if (candidates.size() == MOST_CANDIDATES) {
                break;
            }
            List<Pod> moving = rules.moving(node);
            long priority = survey.offerOf(
                            requireNonNull(survey.cluster().groupOf(node)).id())
                    .map(NodeOffer::priority)
                    .orElse(Long.MIN_VALUE);
            rules.keptByPod(node)
                    .or(() -> rules.belowMinimums(List.of(node)))
                    .or(() -> moving.stream().flatMap(pod -> harm(pod).stream()).findFirst())
                    .ifPresentOrElse(
                            why -> examined.put(
                                    node.name(), stays(node, survey, ConsolidationReason.NOT_MOVABLE, why, now)),
                            () -> candidates.add(new MoveSearch.Candidate(
                                    context.source(node, moving), context.priceOf(node, survey), priority)));
        }
        return candidates;
    }

    /** A saving is not worth an outage or lost work, unless the pod says that it is. */
    private Optional<String> harm(Pod pod) {
        Workload workload = context.view()
                .workloadOf(pod)
                .flatMap(owner -> context.view().workload(owner.id()))
                .orElse(null);
        if (workload == null
                || "true".equals(pod.annotations().get("cluster-autoscaler.kubernetes.io/safe-to-evict"))) {
            return Optional.empty();
        }
        if (requireNonNull(pod.owner()).kind().equals(WorkloadKind.JOB.kind())) {
            return Optional.of("stays until pod " + pod.key() + " has finished its Job");
        }
        return workload.replicas() == 1
                        && pod.serves()
                        && !context.drains().rules().eviction(pod).surge()
                ? Optional.of("stays, since pod " + pod.key() + " is the only one of " + workload.ref()
                        + ", and no other can be started beside it")
                : Optional.empty();
    }

    private Decision explain(
            MoveSearch.Candidate candidate,
            Optional<MoveSearch.Found> alone,
            Supplier<Optional<MoveSearch.Found>> withoutRoom,
            Instant now) {
        BiFunction<ConsolidationReason, String, Decision> stays = (reason, clause) ->
                ConsolidationReport.stays(candidate.source().node(), candidate.price(), reason, clause, now);
        BiFunction<Decision, MoveSearch.Found, Decision> saving = (decision, found) ->
                decision.with("savingPerHour", Price.format(found.move().saving()));
        return alone.filter(found -> found.gain() > 0)
                .map(found -> saving.apply(
                        stays.apply(
                                ConsolidationReason.BETTER_MOVE_FIRST,
                                "could go and save " + found.move().describeSaving() + ", and waits for its turn"),
                        found))
                .or(() -> withoutRoom
                        .get()
                        .filter(found -> found.gain() > 0)
                        .map(found -> saving.apply(
                                stays.apply(
                                        ConsolidationReason.ROOM_NEEDED_SOON,
                                        "could go and save " + found.move().describeSaving()
                                                + ", but the room is expected to be needed, or was in use within the last "
                                                + Durations.format(past.span())),
                                found)))
                .or(() -> alone.map(found -> saving.apply(
                        stays.apply(
                                ConsolidationReason.SAVING_TOO_SMALL,
                                "stays, since " + found.move().describeSaving() + " is too little to save for "
                                        + found.move().evictions() + " evictions"),
                        found)))
                .orElseGet(() -> stays.apply(
                        ConsolidationReason.NOTHING_CHEAPER, "stays, since nothing cheaper would hold its pods"));
    }

    private Decision stays(Node node, Survey survey, ConsolidationReason reason, String clause, Instant now) {
        return ConsolidationReport.stays(node, context.priceOf(node, survey), reason, clause, now);
    }
}
