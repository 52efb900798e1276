package dev.trimtab.nodes.up;

import static java.util.Objects.requireNonNull;

import dev.trimtab.nodes.fit.Misfit;
import dev.trimtab.nodes.fit.Rule;
import dev.trimtab.nodes.fit.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Orders nodes in rounds. In each, one option wins and takes the pods that it can; the next is for those left over. */
final class Growth {
    private final List<Candidate> candidates;
    private final Seating seating;
    private final Snapshot snapshot;
    private final Headroom headroom;
    private final Balancing balancing;
    private final Choice choice;

    Growth(List<Candidate> candidates, Seating seating, Balancing balancing, Choice choice) {
        this.candidates = candidates;
        this.seating = seating;
        this.snapshot = seating.snapshot();
        this.headroom = seating.headroom();
        this.balancing = balancing;
        this.choice = choice;
    }

    void toMinimumSizes() {
        for (Candidate candidate : candidates) {
            while (candidate.size() < candidate.group().min() && canGrow(candidate)) {
                seating.order(candidate);
            }
        }
    }

    /** Leaves in the list the classes that have pods which no group can serve. */
    void serve(List<PodClass> classes) {
        classes.removeIf(pods -> pods.waiting().isEmpty());
        int before = -1;
        while (!classes.isEmpty() && seating.seats().size() > before) {
            before = seating.seats().size();
            round(classes);
            seating.settle(classes);
        }
    }

    private void round(List<PodClass> classes) {
        Map<Candidate, List<PodClass>> suited = new LinkedHashMap<>();
        for (Candidate candidate : candidates) {
            if (canGrow(candidate)) {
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
        if (suited.isEmpty()) {
            return;
        }
        List<Option> options = new ArrayList<>();
        suited.forEach((candidate, pods) -> {
            long room = withPeers(candidate, suited).stream()
                    .mapToLong(Candidate::room)
                    .sum();
            options.add(Estimator.estimate(
                    candidate, pods, (int) Math.min(room, headroom.allows(candidate.template())), snapshot));
        });
        Candidate winner = choice.among(options).group();
        List<Candidate> sharing = withPeers(winner, suited);
        for (PodClass pods : PodClass.largestFirst(requireNonNull(suited.get(winner)), winner.template())) {
            seating.settle(pods);
            while (!pods.waiting().isEmpty() && orderOneFor(pods, sharing)) {
                seating.settle(pods);
            }
        }
    }

    /** The group first, then those that may share its nodes: alike, no worse in health, and fit for the same pods. */
    private List<Candidate> withPeers(Candidate group, Map<Candidate, List<PodClass>> suited) {
        List<Candidate> sharing = new ArrayList<>(List.of(group));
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

    private boolean orderOneFor(PodClass pods, List<Candidate> sharing) {
        boolean skewed = false;
        for (Candidate candidate : sharing.stream()
                .filter(this::canGrow)
                .sorted(Comparator.comparingInt(Candidate::size))
                .toList()) {
            Optional<Misfit> misfit = misfit(pods, candidate);
            if (misfit.isEmpty()) {
                seating.order(candidate);
                return true;
            }
            skewed |= misfit.get().rule() == Rule.SPREAD;
        }
        return skewed && orderInAnotherDomain(pods);
    }

    /** Pods spread over zones need each zone's group in turn. A round for every turn would serve only a pod or two. */
    private boolean orderInAnotherDomain(PodClass pods) {
        List<Option> options = candidates.stream()
                .filter(candidate ->
                        canGrow(candidate) && misfit(pods, candidate).isEmpty())
                .map(candidate -> new Option(candidate, candidate.step(), 1, pods.cpuMillis(), pods.memoryBytes()))
                .toList();
        if (!options.isEmpty()) {
            seating.order(choice.among(options).group());
        }
        return !options.isEmpty();
    }

    private Optional<Misfit> misfit(PodClass pods, Candidate candidate) {
        return candidate.probe(snapshot, node -> Optional.ofNullable(pods.fit().on(node)));
    }

    private boolean canGrow(Candidate candidate) {
        return headroom.refusal(candidate) == null;
    }
}
