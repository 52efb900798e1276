package dev.trimtab.scaler.nodes.consolidation;

import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.scaleup.NodeOffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the best move among some nodes: each alone, the most wasteful in pairs, and ever more of them together. */
final class MoveSearch {
    private static final int PAIRED = 10;
    private static final List<Integer> TOGETHER = List.of(3, 4, 6, 8, 12, 16, 24, 32);

    /** The scheduler packs less tightly than the mix assumes, so that is tried again with room to spare. */
    private static final List<Double> FILLS = List.of(1.0, 0.92, 0.8, 0.6);

    /** A node that may go. Its priority is its group's. */
    record Candidate(MoveSimulation.Source source, Price price, long priority) {
        String name() {
            return source.node().name();
        }
    }

    record Found(Move move, double gain) {}

    private final MoveSimulation simulation;
    private final List<NodeOffer> offers;
    private final Payback payback;
    private final Predicate<List<Node>> spared;

    /** The predicate says whether the groups and the cluster can spare some nodes. */
    MoveSearch(MoveSimulation simulation, List<NodeOffer> offers, Payback payback, Predicate<List<Node>> spared) {
        this.simulation = simulation;
        this.offers = offers;
        this.payback = payback;
        this.spared = spared;
    }

    /** Of several nodes together. The most wasteful come first in the list. */
    Stream<Found> ofSeveral(List<Candidate> candidates) {
        List<List<Candidate>> sets = new ArrayList<>();
        for (int second = 1; second < Math.min(PAIRED, candidates.size()); second++) {
            for (int first = 0; first < second; first++) {
                sets.add(List.of(candidates.get(first), candidates.get(second)));
            }
        }
        TOGETHER.stream()
                .map(count -> Math.min(count, candidates.size()))
                .filter(count -> count > 2)
                .distinct()
                .forEach(count -> sets.add(candidates.subList(0, count)));
        return sets.stream().flatMap(set -> cheapest(set, true).stream());
    }

    /** The cheapest way to do without these nodes, if that is any cheaper than they are. */
    Optional<Found> cheapest(List<Candidate> going, boolean keepRoom) {
        List<MoveSimulation.Source> sources =
                going.stream().map(Candidate::source).toList();
        List<Pod> stranded = simulation.attempt(sources, List.of(), keepRoom).stranded();
        long priority = going.stream().mapToLong(Candidate::priority).max().orElseThrow();
        double price = going.stream()
                .mapToDouble(candidate -> candidate.price().perHour())
                .sum();
        List<NodeOffer> allowed = offers.stream()
                .filter(offer -> offer.priority() >= priority && offer.price().perHour() < price)
                .toList();
        for (double fill : FILLS) {
            List<NodeOffer> added = stranded.isEmpty()
                    ? List.of()
                    : simulation.nodesFor(stranded, allowed, fill, price).orElse(null);
            double priceOfAdded = added == null
                    ? price
                    : added.stream()
                            .mapToDouble(offer -> offer.price().perHour())
                            .sum();
            if (added == null || priceOfAdded > price * (1 - 1e-9)) {
                return Optional.empty();
            }
            if (added.isEmpty()
                    || simulation.attempt(sources, added, keepRoom).stranded().isEmpty()) {
                Move move = new Move(
                        going.stream().map(Candidate::name).toList(),
                        added.stream().collect(Collectors.toMap(NodeOffer::group, _ -> 1, Integer::sum, TreeMap::new)),
                        price - priceOfAdded,
                        Stream.concat(
                                        going.stream().map(Candidate::price),
                                        added.stream().map(NodeOffer::price))
                                .anyMatch(Price::estimated),
                        sources.stream()
                                .mapToInt(source -> source.pods().size())
                                .sum());
                return Optional.of(new Found(move, payback.gain(move, priceOfAdded)))
                        .filter(_ -> spared.test(sources.stream()
                                .map(MoveSimulation.Source::node)
                                .toList()));
            }
        }
        return Optional.empty();
    }
}
