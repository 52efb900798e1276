package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.scaleup.GroupExpansion.ExpanderChain;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The phases of one plan, which schedule pods on one snapshot and add nodes to it. */
final class ScaleUpSimulation {
    /** The pods that needed room, and why no group serves those that have none. */
    record WaitingPods(List<Pod> pending, List<Pod> displaced, Map<PodClass, GroupRejections> unserved) {
        static final WaitingPods NONE = new WaitingPods(List.of(), List.of(), Map.of());
    }

    record Reserved(Reservation reservation, @Nullable GroupRejections rejections) {}

    private final ScaleUpConfig config;
    private final ScaleUpInput input;
    private final List<GroupCandidate> candidates;
    private final PodAssignments assignments;
    private final UpcomingAssignments upcoming;
    private final Instant now;
    private final ScaleUpReport report;
    private final GroupExpansion expansion;

    /** Of the groups that could grow before this plan. */
    private final List<NodeShapes.Shape> shapes;

    private final List<NodeOffer> offers;

    ScaleUpSimulation(
            ScaleUpConfig config,
            ScaleUpInput input,
            List<GroupCandidate> candidates,
            PodAssignments assignments,
            UpcomingAssignments upcoming,
            RandomGenerator random,
            Instant now) {
        this.config = config;
        this.input = input;
        this.candidates = candidates;
        this.assignments = assignments;
        this.upcoming = upcoming;
        this.now = now;
        report = new ScaleUpReport(now, assignments);
        shapes = candidates.stream()
                .filter(candidate ->
                        candidate.upcoming() > 0 || assignments.headroom().refusal(candidate) == null)
                .map(candidate -> new NodeShapes.Shape(
                        candidate.id(),
                        candidate.template().node(),
                        candidate.template().overheadRequests()))
                .toList();
        Priorities.Ranking ranking = input.priorities()
                .rank(input.groups().stream()
                        .map(state -> state.group().id())
                        .sorted()
                        .toList());
        offers = candidates.stream()
                .sorted(Comparator.comparingInt(GroupCandidate::size))
                .map(candidate -> candidate.offer(assignments.headroom(), ranking.of(candidate.id())))
                .toList();
        if (config.expanders().contains(Expander.PRIORITY)) {
            report.add(input.priorities().verdict(ranking, now));
        }
        expansion = new GroupExpansion(
                candidates, assignments, config.balancing(), new ExpanderChain(config.expanders(), ranking, random));
    }

    Optional<String> refusal(Map<String, Integer> nodes) {
        for (GroupCandidate candidate : candidates) {
            for (int count = nodes.getOrDefault(candidate.id(), 0); count > 0; count--) {
                String refusal = assignments.headroom().refusal(candidate);
                if (refusal != null) {
                    return Optional.of("group " + candidate.id() + " cannot grow: " + refusal);
                }
                assignments.order(candidate);
            }
        }
        return Optional.empty();
    }

    void growToMinimumSizes() {
        if (config.enforceMinSize()) {
            expansion.toMinimumSizes();
        }
    }

    /** Unschedulable pods, and those on nodes that are leaving. */
    WaitingPods scheduleWaitingPods() {
        PodFilters filters = new PodFilters(config, now);
        List<Pod> pending = new ArrayList<>();
        for (Pod pod : filters.unschedulable(input.view())) {
            filters.needsNoPlace(pod, assignments.snapshot()).ifPresentOrElse(report::add, () -> pending.add(pod));
        }
        List<Pod> displaced = filters.displaced(input, assignments.snapshot());
        return new WaitingPods(
                pending,
                displaced,
                schedule(
                        Stream.concat(pending.stream(), displaced.stream()).toList(),
                        pod -> onTrial(pod) || excused(pod, filters)));
    }

    /** Pods that may buy nodes go first: a forecast that may not must not take their room, and so buy one after all. */
    List<Reserved> scheduleExpectedPods() {
        List<Reservation> all = input.expected().stream()
                .filter(expected -> expected.expires().isAfter(now) && !config.expendable(expected.shape()))
                .map(Reservation::of)
                .toList();
        Map<Key, GroupRejections> rejected = new HashMap<>();
        schedule(
                        podsOf(all, true),
                        pod -> upcoming.stillArriving(pod, candidates) != null
                                || input.failedPlacements().onTrial(pod).isPresent())
                .forEach((pods, rejections) -> pods.waiting().forEach(pod -> rejected.put(pod.key(), rejections)));
        scheduleWithoutOrdering(podsOf(all, false));
        return all.stream()
                .map(reservation -> new Reserved(
                        reservation,
                        reservation.pods().stream()
                                .flatMap(pod -> Stream.ofNullable(rejected.get(pod.key())))
                                .findFirst()
                                .orElse(null)))
                .toList();
    }

    ScaleUpPlan finish(WaitingPods waiting, List<Reserved> expected) {
        upcoming.close(assignments, !candidates.isEmpty());
        waiting.pending().forEach(pod -> report.scheduled(pod, false));
        waiting.displaced().forEach(pod -> report.scheduled(pod, true));
        waiting.unserved().forEach(report::unserved);
        expected.forEach(reserved -> report.reserved(reserved.reservation(), reserved.rejections()));
        return new ScaleUpPlan(
                candidates.stream()
                        .filter(candidate -> candidate.ordered() > 0)
                        .map(report::order)
                        .toList(),
                report.decisions(),
                assignments.snapshot(),
                shapes,
                offers,
                waiting.unserved().values().stream()
                        .anyMatch(rejections -> rejections.causeByGroup().containsValue(Headroom.MAX_NODES_TOTAL)));
    }

    /** On nodes that exist or are on order, and then on new ones. Returns the pods that no group can serve. */
    private Map<PodClass, GroupRejections> schedule(List<Pod> pods, Predicate<Pod> buysNoNode) {
        List<PodClass> unserved = scheduleWithoutOrdering(pods);
        upcoming.recover(unserved, candidates, assignments);
        unserved.forEach(each -> each.waiting().removeIf(buysNoNode));
        expansion.serve(unserved);
        return GroupRejections.of(unserved, input.groups(), candidates, assignments);
    }

    private List<PodClass> scheduleWithoutOrdering(List<Pod> pods) {
        return assignments.scheduleWithoutOrdering(upcoming.honour(pods, assignments));
    }

    private boolean onTrial(Pod pod) {
        Optional<String> node = input.failedPlacements().onTrial(pod);
        node.ifPresent(name -> report.onTrial(pod, name));
        return node.isPresent();
    }

    private boolean excused(Pod pod, PodFilters filters) {
        Optional<Decision> filtered = filters.buysNoNode(pod);
        filtered.ifPresent(report::add);
        GroupCandidate arriving = filtered.isPresent() ? null : upcoming.stillArriving(pod, candidates);
        if (arriving != null) {
            report.waitsFor(pod, arriving);
        }
        return filtered.isPresent() || arriving != null;
    }

    private List<Pod> podsOf(List<Reservation> reservations, boolean buying) {
        return reservations.stream()
                .filter(reservation -> reservation.buysNodes(config) == buying)
                .flatMap(reservation -> reservation.pods().stream())
                .toList();
    }
}
