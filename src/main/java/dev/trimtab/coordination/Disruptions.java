package dev.trimtab.coordination;

import dev.trimtab.decision.CommonReason;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way through the {@link DisruptionGate} for all scalers, and their one budget. A pod that served counts until a
 * Ready pod has replaced it, and for ten minutes at most.
 */
public final class Disruptions {
    private static final Duration LONGEST_CHARGE = Duration.ofMinutes(10);

    /** The siblings are those that were Ready at the eviction, or have since been credited as a replacement. */
    private record Charge(Disruption disruption, Ref.@Nullable Id controller, Instant expires, Set<String> siblings) {}

    private final ClusterView view;
    private final int limit;
    private final Map<String, Charge> byPod = new LinkedHashMap<>();

    public Disruptions(ClusterView view, int limit) {
        this.view = view;
        this.limit = limit;
    }

    /** How many more pods may be evicted now. */
    public synchronized int available(Instant now) {
        byPod.values().removeIf(charge -> !charge.expires().isAfter(now) || claimReplacement(charge));
        return Math.max(0, limit - byPod.size());
    }

    /** The gate, told of every disruption that is under way. */
    public synchronized DisruptionGate gate(Instant now) {
        DisruptionGate gate = new DisruptionGate(view, now);
        byPod.values().stream()
                .filter(charge -> charge.expires().isAfter(now))
                .forEach(charge -> gate.assumeLeaving(charge.disruption().pod()));
        return gate;
    }

    /** Asks just before the write, and charges the pod unless there is an objection. One that does not serve costs nothing. */
    public synchronized Optional<Disruption.Objection> tryCharge(Disruption disruption, Instant now) {
        int available = available(now);
        Optional<Disruption.Objection> objection = gate(now).objection(disruption);
        if (objection.isPresent() || !disruption.pod().serves()) {
            return objection;
        }
        if (available == 0 && !byPod.containsKey(disruption.pod().uid())) {
            return Disruption.Objection.because(
                    CommonReason.DISRUPTION_BUDGET_SPENT,
                    "waits while " + limit + " disrupted pods await their replacement (--max-disruptions)");
        }
        charge(disruption, now);
        return Optional.empty();
    }

    private void charge(Disruption disruption, Instant now) {
        Pod pod = disruption.pod();
        Ref owner = pod.owner();
        Ref.Id controller = owner == null ? null : view.ownersOf(pod).getLast().id();
        Set<String> siblings = readyPods(controller).collect(Collectors.toCollection(HashSet::new));
        siblings.add(pod.uid());
        byPod.values().stream()
                .filter(other -> Objects.equals(other.controller(), controller))
                .forEach(other -> other.siblings().add(pod.uid()));
        byPod.put(pod.uid(), new Charge(disruption, controller, now.plus(LONGEST_CHARGE), siblings));
    }

    /** Takes a charge back, because the write was refused or withheld, or a restarted pod serves again. */
    public synchronized void refund(Pod pod) {
        byPod.remove(pod.uid());
    }

    private boolean claimReplacement(Charge charge) {
        if (charge.disruption().kind() == Disruption.Kind.RESTART) {
            return false;
        }
        Optional<String> replacement = readyPods(charge.controller())
                .filter(uid -> !charge.siblings().contains(uid))
                .findFirst();
        // One new pod replaces one evicted pod, not all of them.
        replacement.ifPresent(
                uid -> byPod.values().forEach(other -> other.siblings().add(uid)));
        return replacement.isPresent();
    }

    private Stream<String> readyPods(Ref.@Nullable Id controller) {
        return controller == null
                ? Stream.empty()
                : view.podsOf(controller).stream().filter(Pod::serves).map(Pod::uid);
    }
}
