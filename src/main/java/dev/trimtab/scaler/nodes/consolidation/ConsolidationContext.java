package dev.trimtab.scaler.nodes.consolidation;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.ReplacementSizes;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.scaler.nodes.drain.DrainContext;
import dev.trimtab.scaler.nodes.scaledown.DownConfig;
import dev.trimtab.scaler.nodes.scaledown.Relocation;
import dev.trimtab.scaler.nodes.scaledown.RemovalRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the planner and the moves share. */
public record ConsolidationContext(
        DownConfig config,
        PriceList prices,
        DrainContext drains,
        Storage storage,
        ReplacementSizes sizes,
        Outcomes outcomes) {
    ClusterView view() {
        return drains.view();
    }

    RemovalRules rules(Survey survey, Instant now) {
        return new RemovalRules(config, drains, survey.cluster(), survey.underWay(), now);
    }

    Price priceOf(Node node, Survey survey) {
        return requireNonNull(survey.cluster().groupOf(node)).group().priceOf(node, prices);
    }

    MoveSimulation.Source source(Node node, List<Pod> moving) {
        return new MoveSimulation.Source(
                node,
                moving.stream()
                        .map(pod -> Relocation.replacement(pod, sizes))
                        .sorted(Comparator.<Pod>comparingDouble(
                                        pod -> -Price.worth(pod.spec().requests()))
                                .thenComparing(Pod::key))
                        .toList());
    }

    /** Stand-ins for the pods that wait, for those of leaving nodes other than these, and for the expected ones. */
    List<Pod> waitingOrExpected(Survey survey, List<Node> except) {
        List<Pod> pods = new ArrayList<>();
        Stream.concat(
                        view().unboundPods().stream(),
                        survey.cluster().nodes().stream()
                                .filter(node -> survey.leaving(node) && !except.contains(node))
                                .flatMap(node -> view().podsOn(node.name()).stream()))
                .filter(drains.rules()::needsPlace)
                .sorted(Comparator.comparing(Pod::key))
                .forEach(pod -> pods.add(MoveSimulation.standIn(pod, pod.key().name() + " (moved)")));
        survey.expected()
                .forEach(expected -> IntStream.range(0, expected.count())
                        .forEach(_ ->
                                pods.add(MoveSimulation.standIn(expected.shape(), "expected pod " + pods.size()))));
        return pods;
    }

    /** A move that failed with this node or group, while that still counts. */
    Optional<Setback> setback(Ref subject, Instant now) {
        return outcomes.holding(attempt(subject), "", now);
    }

    static Attempt attempt(Ref subject) {
        return new Attempt(Attempt.Kind.CONSOLIDATION, subject.id());
    }
}
