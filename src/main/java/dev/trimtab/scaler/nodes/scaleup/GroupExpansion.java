package dev.trimtab.scaler.nodes.scaleup;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.cost.CheapestMix;
import dev.trimtab.core.scheduling.FilterName;
import dev.trimtab.core.scheduling.FitError;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Orders nodes in rounds. In each, one option wins and takes the pods that it can; the next is for those left over. */
final class GroupExpansion {
    private final List<GroupCandidate> candidates;
    private final PodAssignments assignments;
    private final Snapshot snapshot;
    private final Headroom headroom;
    private final Balancing balancing;
    private final ExpanderChain choice;

    GroupExpansion(
            List<GroupCandidate> candidates, PodAssignments assignments, Balancing balancing, ExpanderChain choice) {
        this.candidates = candidates;
        this.assignments = assignments;
        this.snapshot = assignments.snapshot();
        this.headroom = assignments.headroom();
        this.balancing = balancing;
        this.choice = choice;
    }

    void toMinimumSizes() {
        for (GroupCandidate candidate : candidates) {
            while (candidate.size() < candidate.group().min() && canGrow(candidate)) {
                assignments.order(candidate);
            }
        }
    }

    /** Leaves in the list the classes that have pods which no group can serve. */
    void serve(List<PodClass> classes) {
        classes.removeIf(pods -> pods.waiting().isEmpty());
        int before = -1;
        while (!classes.isEmpty() && assignments.assigned().size() > before) {
            before = assignments.assigned().size();
            if (!(choice.expanders().contains(Expander.PRICE) && orderCheapestMix(classes))) {
                round(classes);
            }
            assignments.settle(classes);
        }
    }

    /**
     * Returns whether it has placed a pod. Where the next pod may go depends on the last for pods that spread or attract,
     * so those are first served in ordinary rounds, and the others fill up their nodes.
     */
    private boolean orderCheapestMix(List<PodClass> all) {
        int before = assignments.assigned().size();
        round(all.stream().filter(PodClass::dependsOnTopology).toList());
        if (assignments.assigned().size() > before) {
            return true;
        }
        List<PodClass> classes =
                all.stream().filter(pods -> !pods.dependsOnTopology()).toList();
        Map<GroupCandidate, List<PodClass>> suited = suited(classes);
        List<GroupCandidate> groups = choice.comparedByPrice(List.copyOf(suited.keySet()));
        for (CheapestMix.Filled node : NodeOffer.cheapestMix(
                groups.stream().map(group -> group.offer(headroom, 0)).toList(),
                classes.stream().map(PodClass::waiting).toList(),
                1,
                Double.MAX_VALUE,
                snapshot)) {
            GroupCandidate chosen = groups.get(node.type());
            withPeers(chosen, suited).stream()
                    .filter(this::canGrow)
                    .min(Comparator.comparingInt(GroupCandidate::size))
                    .ifPresent(group -> orderFilled(group, classes, node));
        }
        return assignments.assigned().size() > before;
    }

    /** The mix was made for CPU and memory. A pod that another rule keeps off this node is left for the next round. */
    private void orderFilled(GroupCandidate group, List<PodClass> classes, CheapestMix.Filled planned) {
        NodeInfo node = null;
        for (int each = 0; each < classes.size(); each++) {
            PodClass pods = classes.get(each);
            for (int count = planned.pods().get(each); count > 0; count--) {
                if (node == null && fitError(pods, group).isEmpty()) {
                    node = assignments.order(group);
                }
                if (node != null && pods.fit().on(node) == null) {
                    assignments.assignment(pods.waiting().removeFirst(), node);
                }
            }
        }
    }

    /** The groups that can grow for some of these pods, each with the pods that it suits. */
    private Map<GroupCandidate, List<PodClass>> suited(List<PodClass> classes) {
        Map<GroupCandidate, List<PodClass>> suited = new LinkedHashMap<>();
        for (GroupCandidate candidate : candidates) {
            if (!classes.isEmpty() && canGrow(candidate)) {
                suited.put(
                        candidate,
                        candidate.probe(
                                snapshot,
                                node -> classes.stream()
                                        .filter(pods -> pods.fit().on(node) == null)
                                        .toList()));
            }
        }
        suited.values().removeIf(List::isEmpty);
        return suited;
    }

    private void round(List<PodClass> classes) {
        Map<GroupCandidate, List<PodClass>> suited = suited(classes);
        if (suited.isEmpty()) {
            return;
        }
        List<ExpansionOption> options = new ArrayList<>();
        suited.forEach((candidate, pods) -> {
            long room = withPeers(candidate, suited).stream()
                    .mapToLong(GroupCandidate::room)
                    .sum();
            options.add(BinPacker.estimate(
                    candidate, pods, (int) Math.min(room, headroom.allows(candidate.template())), snapshot));
        });
        GroupCandidate winner = choice.among(options).group();
        List<GroupCandidate> sharing = withPeers(winner, suited);
        for (PodClass pods : PodClass.largestFirst(requireNonNull(suited.get(winner)), winner.template())) {
            assignments.settle(pods);
            while (!pods.waiting().isEmpty() && orderOneFor(pods, sharing)) {
                assignments.settle(pods);
            }
        }
    }

    /** The group first, then those that may share its nodes: alike, no worse in health, and fit for the same pods. */
    private List<GroupCandidate> withPeers(GroupCandidate group, Map<GroupCandidate, List<PodClass>> suited) {
        List<GroupCandidate> sharing = new ArrayList<>(List.of(group));
        if (balancing.enabled() && !group.allOrNothing()) {
            suited.forEach((other, pods) -> {
                if (other != group
                        && !other.allOrNothing()
                        && !other.failedLately().isAfter(group.failedLately())
                        && balancing.similar(group.template(), other.template())
                        && new HashSet<>(pods).containsAll(requireNonNull(suited.get(group)))) {
                    sharing.add(other);
                }
            });
        }
        return sharing;
    }

    private boolean orderOneFor(PodClass pods, List<GroupCandidate> sharing) {
        boolean skewed = false;
        for (GroupCandidate candidate : sharing.stream()
                .filter(this::canGrow)
                .sorted(Comparator.comparingInt(GroupCandidate::size))
                .toList()) {
            Optional<FitError> fitError = fitError(pods, candidate);
            if (fitError.isEmpty()) {
                assignments.order(candidate);
                return true;
            }
            skewed |= fitError.get().rule() == FilterName.SPREAD;
        }
        return skewed && orderInAnotherDomain(pods);
    }

    /** Pods spread over zones need each zone's group in turn. A round for every turn would serve only a pod or two. */
    private boolean orderInAnotherDomain(PodClass pods) {
        List<ExpansionOption> options = candidates.stream()
                .filter(candidate ->
                        canGrow(candidate) && fitError(pods, candidate).isEmpty())
                .map(candidate ->
                        new ExpansionOption(candidate, candidate.step(), 1, pods.cpuMillis(), pods.memoryBytes()))
                .toList();
        if (!options.isEmpty()) {
            assignments.order(choice.among(options).group());
        }
        return !options.isEmpty();
    }

    private Optional<FitError> fitError(PodClass pods, GroupCandidate candidate) {
        return candidate.probe(snapshot, node -> Optional.ofNullable(pods.fit().on(node)));
    }

    private boolean canGrow(GroupCandidate candidate) {
        return headroom.refusal(candidate) == null;
    }

    /** Picks one option: groups that have not failed lately, then each expander's best in turn, and a last tie by lot. */
    record ExpanderChain(List<Expander> expanders, Priorities.Ranking ranking, RandomGenerator random) {
        /** Equal waste can differ in its last digits when it is reached by different divisions. */
        private static final double SAME_WASTE = 1e-9;

        ExpansionOption among(List<ExpansionOption> options) {
            List<ExpansionOption> best =
                    lowest(options, option -> option.group().failedLately());
            for (Expander expander : expanders) {
                best = switch (expander) {
                    case LEAST_WASTE -> lowest(best, option -> Math.round(option.waste() / SAME_WASTE));
                    case PRICE -> lowest(best, option -> Math.round(option.priceForWorth() / SAME_WASTE));
                    case PRIORITY ->
                        lowest(best, option -> -ranking.of(option.group().id()));
                    case MOST_PODS -> lowest(best, option -> -option.pods());
                    case LEAST_NODES -> lowest(best, ExpansionOption::nodes);
                    case RANDOM -> List.of(draw(best));
                };
            }
            return draw(best);
        }

        /** Those that have not failed lately, and have the best priority if that comes before price. */
        List<GroupCandidate> comparedByPrice(List<GroupCandidate> groups) {
            List<GroupCandidate> best = lowest(groups, GroupCandidate::failedLately);
            return expanders.subList(0, expanders.indexOf(Expander.PRICE)).contains(Expander.PRIORITY)
                    ? lowest(best, group -> -ranking.of(group.id()))
                    : best;
        }

        private ExpansionOption draw(List<ExpansionOption> options) {
            return options.get(options.size() == 1 ? 0 : random.nextInt(options.size()));
        }

        private static <O, T extends Comparable<T>> List<O> lowest(List<O> options, Function<O, T> score) {
            T lowest =
                    options.stream().map(score).min(Comparator.naturalOrder()).orElse(null);
            return options.stream()
                    .filter(option -> score.apply(option).equals(lowest))
                    .toList();
        }
    }
}
