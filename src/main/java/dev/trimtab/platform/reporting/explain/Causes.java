package dev.trimtab.platform.reporting.explain;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.trimtab.core.decision.Action;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.history.DecisionHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Links cause and effect across scalers: a rescale, the pod that then had no node, the order for it, and the nodes that came. */
record Causes(DecisionHistory history) {
    static final String TRIGGERED = "TriggeredScaleUp";
    static final String ORDERED = "ScaledUpGroup";
    static final String JOINED = "NodeJoined";

    private static final Duration RESCALE_TO_ORDER = Duration.ofMinutes(15);
    private static final Duration ORDER_TO_NODE = Duration.ofMinutes(30);

    /** The API server's clock dates a node, in whole seconds. */
    private static final Duration SKEW = Duration.ofSeconds(2);

    private static final int MOST_OF_A_STEP = 3;

    /** The chain through the newest of these that is part of one, from its first cause on. Empty if none is. */
    List<DecisionJson> through(List<DecisionJson> newestFirst) {
        return newestFirst.stream()
                .filter(decision -> Set.of(TRIGGERED, ORDERED, JOINED).contains(decision.reason()))
                .findFirst()
                .map(this::chain)
                .orElse(List.of());
    }

    private List<DecisionJson> chain(DecisionJson known) {
        String group = known.facts().getOrDefault("group", known.subject().name());
        Instant time = known.instant();
        Optional<DecisionJson> found = find(
                        String::isEmpty,
                        ORDERED,
                        time.minus(known.reason().equals(JOINED) ? ORDER_TO_NODE : Duration.ZERO),
                        time.plus(known.reason().equals(JOINED) ? SKEW : Duration.ZERO),
                        order -> order.subject().name().equals(group))
                .findFirst();
        if (found.isEmpty()) {
            return List.of();
        }
        DecisionJson order = found.get();
        Instant placed = order.instant();
        Set<DecisionJson.Subject> workloads = new HashSet<>();
        List<DecisionJson> triggers = known.reason().equals(TRIGGERED)
                ? List.of(known)
                : find(_ -> true, TRIGGERED, placed, placed, inGroup(group))
                        .filter(trigger -> workloads.add(workloadOf(trigger)))
                        .limit(MOST_OF_A_STEP)
                        .toList();
        int ordered = Objects.requireNonNullElse(Ints.tryParse(order.facts().getOrDefault("to", "")), 1)
                - Objects.requireNonNullElse(Ints.tryParse(order.facts().getOrDefault("from", "")), 0);
        Stream<DecisionJson> nodes = known.reason().equals(JOINED)
                ? Stream.of(known)
                : find(String::isEmpty, JOINED, placed.minus(SKEW), placed.plus(ORDER_TO_NODE), inGroup(group))
                        .toList()
                        .reversed()
                        .stream()
                        .limit(Math.clamp(ordered, 0, MOST_OF_A_STEP));
        return Streams.concat(
                        triggers.stream()
                                .flatMap(trigger -> Stream.concat(rescaleBehind(trigger).stream(), Stream.of(trigger))),
                        Stream.of(order),
                        nodes)
                .toList();
    }

    private Optional<DecisionJson> rescaleBehind(DecisionJson trigger) {
        return find(
                        trigger.subject().namespace()::equals,
                        "SuccessfulRescale",
                        trigger.instant().minus(RESCALE_TO_ORDER),
                        trigger.instant(),
                        rescale -> rescale.related().contains(workloadOf(trigger)))
                .findFirst()
                .filter(rescale -> rescale.action().equals(Action.SCALE_UP.label()));
    }

    private static DecisionJson.Subject workloadOf(DecisionJson trigger) {
        return trigger.related().isEmpty()
                ? trigger.subject()
                : trigger.related().getFirst();
    }

    private static Predicate<DecisionJson> inGroup(String group) {
        return decision -> group.equals(decision.facts().get("group"));
    }

    private Stream<DecisionJson> find(
            Predicate<String> namespace, String reason, Instant from, Instant to, Predicate<DecisionJson> wanted) {
        return history
                .find(new DecisionHistory.Search(
                        namespace,
                        from,
                        to,
                        line -> line.contains(reason),
                        wanted.and(decision -> decision.reason().equals(reason)),
                        1_000))
                .stream();
    }
}
