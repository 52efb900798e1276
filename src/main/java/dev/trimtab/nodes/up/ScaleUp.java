package dev.trimtab.nodes.up;

import dev.trimtab.coordination.NodeShapes;
import dev.trimtab.decision.Decision;
import dev.trimtab.model.Key;
import dev.trimtab.model.Node;
import dev.trimtab.model.Pod;
import dev.trimtab.nodes.fit.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which groups grow. Between calls it remembers templates and which pod waits for which node; losing that
 * memory is safe. For one thread.
 */
public final class ScaleUp {
    private record Reserved(
            Reservation reservation, @Nullable Refusal refusal) {}

    private final ScaleUpConfig config;
    private final RandomGenerator random;
    private final Templates templates;
    private final Bookings bookings = new Bookings();

    public ScaleUp(ScaleUpConfig config, RandomGenerator random) {
        this.config = config;
        this.random = random;
        this.templates = new Templates(config);
    }

    public ScaleUpPlan plan(ScaleUpInput input, Instant now) {
        List<Candidate> candidates = candidates(input, now);
        // A pod that never preempts cannot have the room of expendable ones. Those that can are nominated by the
        // scheduler.
        boolean roomIsTaken = input.view().unboundPods().stream()
                .anyMatch(pod -> pod.unschedulable() && !pod.spec().preempts() && !config.expendable(pod));
        Seating seating = seating(input, candidates, pod -> roomIsTaken || !config.expendable(pod));
        Report report = new Report(now, seating);
        List<NodeShapes.Shape> shapes = shapes(candidates, seating.headroom());
        Growth growth = new Growth(
                candidates,
                seating,
                config.balancing(),
                new Choice(config.expanders(), ranking(input, report, now), random));
        if (config.enforceMinSize()) {
            growth.toMinimumSizes();
        }

        PodFilters filters = new PodFilters(config, now);
        List<Pod> pending = new ArrayList<>();
        for (Pod pod : filters.unschedulable(input.view())) {
            filters.needsNoPlace(pod, seating.snapshot()).ifPresentOrElse(report::add, () -> pending.add(pod));
        }
        List<Pod> displaced = filters.displaced(input, seating.snapshot());
        List<PodClass> unserved =
                seat(Stream.concat(pending.stream(), displaced.stream()).toList(), seating);
        bookings.recover(unserved, candidates, seating);
        unserved.forEach(pods -> pods.waiting()
                .removeIf(pod -> onTrial(pod, input.lessons(), report) || excused(pod, filters, candidates, report)));
        growth.serve(unserved);
        Map<PodClass, Refusal> refusals = Refusal.of(unserved, input.groups(), candidates, seating);

        List<Reserved> reservations = reserve(input, candidates, seating, growth, now);

        bookings.close(seating, !candidates.isEmpty());
        pending.forEach(pod -> report.seated(pod, false));
        displaced.forEach(pod -> report.seated(pod, true));
        refusals.forEach(report::unserved);
        reservations.forEach(reserved -> report.reserved(reserved.reservation(), reserved.refusal()));
        return new ScaleUpPlan(
                candidates.stream()
                        .filter(candidate -> candidate.ordered() > 0)
                        .map(report::order)
                        .toList(),
                report.decisions(),
                seating.snapshot(),
                shapes,
                refusals.values().stream()
                        .anyMatch(refusal -> refusal.causeByGroup().containsValue(Headroom.MAX_NODES_TOTAL)));
    }

    /** What {@link #plan} gives where no pod waits or is expected, without placing any. Its snapshot is of empty nodes. */
    public ScaleUpPlan planForNoPods(ScaleUpInput input, Instant now) {
        List<Candidate> candidates = candidates(input, now);
        Seating seating = seating(input, candidates, _ -> false);
        Report report = new Report(now, seating);
        ranking(input, report, now);
        bookings.close(seating, !candidates.isEmpty());
        return new ScaleUpPlan(
                List.of(), report.decisions(), seating.snapshot(), shapes(candidates, seating.headroom()), false);
    }

    private List<Candidate> candidates(ScaleUpInput input, Instant now) {
        Map<String, Template> found = templates.of(input, now);
        return input.groups().stream()
                .sorted(Comparator.comparing(state -> state.group().id()))
                .flatMap(state -> Stream.ofNullable(found.get(state.group().id()))
                        .map(template -> new Candidate(state, template)))
                .toList();
    }

    private Seating seating(ScaleUpInput input, List<Candidate> candidates, Predicate<Pod> takesRoom) {
        Set<String> replaced = new HashSet<>();
        candidates.forEach(candidate -> candidate.group().members().keySet().stream()
                .filter(input.notStarted()::contains)
                .forEach(replaced::add));
        List<Node> nodes = input.view().nodes().all().stream()
                .filter(node -> !replaced.contains(node.name()))
                .toList();
        Snapshot snapshot = Snapshot.of(input.view(), input.storage(), nodes, takesRoom);
        Map<String, String> groups = new HashMap<>();
        candidates.forEach(
                candidate -> candidate.group().members().keySet().forEach(name -> groups.put(name, candidate.id())));
        snapshot.refuseAlso(
                input.lessons()::refusals,
                node -> node.template() ? Template.groupOf(node) : groups.getOrDefault(node.name(), ""));
        Set<String> closed = new HashSet<>(input.draining());
        input.view().unreadablePods().scan().forEach(pod -> closed.add(pod.node()));
        return new Seating(snapshot, new Headroom(config, nodes, candidates), candidates, closed);
    }

    private static boolean onTrial(Pod pod, Lessons lessons, Report report) {
        Optional<String> node = lessons.onTrial(pod);
        node.ifPresent(name -> report.onTrial(pod, name));
        return node.isPresent();
    }

    private Priorities.Ranking ranking(ScaleUpInput input, Report report, Instant now) {
        Priorities.Ranking ranking = input.priorities()
                .rank(input.groups().stream()
                        .map(state -> state.group().id())
                        .sorted()
                        .toList());
        if (config.expanders().contains(Expander.PRIORITY)) {
            report.add(input.priorities().verdict(ranking, now));
        }
        return ranking;
    }

    private List<PodClass> seat(List<Pod> pods, Seating seating) {
        return seating.seatWithoutOrdering(bookings.honour(pods, seating));
    }

    private boolean excused(Pod pod, PodFilters filters, List<Candidate> candidates, Report report) {
        Optional<Decision> filtered = filters.buysNoNode(pod);
        filtered.ifPresent(report::add);
        Candidate arriving = filtered.isPresent() ? null : bookings.stillArriving(pod, candidates);
        if (arriving != null) {
            report.waitsFor(pod, arriving);
        }
        return filtered.isPresent() || arriving != null;
    }

    /** Pods that may buy nodes go first: a forecast that may not must not take their room, and so buy one after all. */
    private List<Reserved> reserve(
            ScaleUpInput input, List<Candidate> candidates, Seating seating, Growth growth, Instant now) {
        List<Reservation> all = input.expected().stream()
                .filter(expected -> expected.expires().isAfter(now) && !config.expendable(expected.shape()))
                .map(Reservation::of)
                .toList();
        List<PodClass> unserved = seat(podsOf(all, true), seating);
        bookings.recover(unserved, candidates, seating);
        unserved.forEach(pods -> pods.waiting()
                .removeIf(pod -> bookings.stillArriving(pod, candidates) != null
                        || input.lessons().onTrial(pod).isPresent()));
        growth.serve(unserved);
        Map<Key, Refusal> refused = new HashMap<>();
        Refusal.of(unserved, input.groups(), candidates, seating)
                .forEach((pods, refusal) -> pods.waiting().forEach(pod -> refused.put(pod.key(), refusal)));
        seat(podsOf(all, false), seating);

        return all.stream()
                .map(reservation -> new Reserved(
                        reservation,
                        reservation.pods().stream()
                                .flatMap(pod -> Stream.ofNullable(refused.get(pod.key())))
                                .findFirst()
                                .orElse(null)))
                .toList();
    }

    private List<Pod> podsOf(List<Reservation> reservations, boolean buying) {
        return reservations.stream()
                .filter(reservation -> reservation.buysNodes(config) == buying)
                .flatMap(reservation -> reservation.pods().stream())
                .toList();
    }

    private static List<NodeShapes.Shape> shapes(List<Candidate> candidates, Headroom headroom) {
        return candidates.stream()
                .filter(candidate -> candidate.upcoming() > 0 || headroom.refusal(candidate) == null)
                .map(candidate -> new NodeShapes.Shape(
                        candidate.id(),
                        candidate.template().node(),
                        candidate.template().overheadRequests()))
                .toList();
    }
}
