package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the pods that an autoscaler measures, and reports whatever else its target's selector catches. */
public record PodFinder(
        ClusterView view, SelectorIndex claims, boolean strict, Autoscaler autoscaler, StatusBuilder draft) {
    /** Messages name no more rivals than this. */
    private static final int NAMED = 10;

    /** Why it must stop, if another of its kind has the same target. Their bounds alone could make the two fight. */
    public Optional<String> rivalry(List<Autoscaler> sameTarget, Scale scale) {
        Set<Ref.Id> rivals = new HashSet<>();
        for (Autoscaler other : sameTarget) {
            if (other.isHpa() == autoscaler.isHpa()
                    && !other.ref().id().equals(autoscaler.ref().id())) {
                rivals.add(other.ref().id());
            }
        }
        return rivals.isEmpty() ? Optional.empty() : Optional.of(ambiguous(scale, rivals));
    }

    public ReplicaDemand.Result withPods(Scale scale, Function<List<Pod>, ReplicaDemand.Result> measure) {
        if (scale.selector().isBlank()) {
            return new ReplicaDemand.Unknown(refuse(
                    HorizontalReason.SELECTOR_REQUIRED,
                    HorizontalReason.INVALID_SELECTOR,
                    "selector is required: the target's scale has none"));
        }
        Selector selector;
        try {
            selector = claims.parse(autoscaler.ref().id(), scale.selector());
        } catch (IllegalArgumentException e) {
            return new ReplicaDemand.Unknown(refuse(
                    HorizontalReason.INVALID_SELECTOR,
                    HorizontalReason.INVALID_SELECTOR,
                    "the selector of the target's scale cannot be read: " + e.getMessage()));
        }
        SelectedPods selection = SelectedPods.of(view, autoscaler, selector);
        Set<Ref.Id> rivals = claims.claim(autoscaler.ref().id(), scale.selector(), selector, selection.matched());
        if (!rivals.isEmpty()) {
            return new ReplicaDemand.Unknown(ambiguous(scale, rivals));
        }
        if (!selection.foreign().isEmpty()) {
            reportOverlap(scale, selection.foreign());
        }
        return measure.apply(
                strict
                        ? selection.matched()
                        : selection.owned().stream().filter(Pod::live).toList());
    }

    private void reportOverlap(Scale scale, List<Pod> foreign) {
        List<Ref> owners = foreign.stream()
                .map(pod -> pod.owner() == null ? pod.ref() : view.ownersOf(pod).getLast())
                .distinct()
                .sorted(Comparator.comparing(Ref::key))
                .limit(NAMED)
                .toList();
        draft.fact("foreignPods", foreign.size());
        draft.warn(
                "selector",
                HorizontalReason.SELECTOR_OVERLAP,
                "Selector " + scale.selector() + " overlaps with pods of "
                        + owners.stream().map(Ref::toString).collect(Collectors.joining(", "))
                        + (strict ? ", which count as the target's own" : ", which are left out of the metrics"),
                owners);
    }

    private String ambiguous(Scale scale, Set<Ref.Id> rivals) {
        String names = Stream.concat(rivals.stream(), Stream.of(autoscaler.ref().id()))
                .map(Ref.Id::key)
                .sorted()
                .limit(NAMED)
                .map(Key::toString)
                .collect(Collectors.joining(" ", "[", "]"));
        return refuse(
                HorizontalReason.AMBIGUOUS_SELECTOR,
                HorizontalReason.AMBIGUOUS_SELECTOR,
                "pods by selector " + scale.selector() + " are controlled by multiple HPAs: " + names);
    }

    private String refuse(HorizontalReason event, HorizontalReason condition, String problem) {
        draft.warn("selector", event, problem, List.of());
        draft.set(Status.Type.SCALING_ACTIVE, false, condition, problem);
        return problem;
    }
}
