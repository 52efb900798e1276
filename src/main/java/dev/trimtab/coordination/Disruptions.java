package dev.trimtab.coordination;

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
 * The one budget for resizes and drains together. An evicted pod counts until a Ready pod has replaced it, and for ten
 * minutes at most.
 */
public final class Disruptions {
    private static final Duration LONGEST_CHARGE = Duration.ofMinutes(10);

    /** The siblings are those that were Ready at the eviction, or have since been credited as a replacement. */
    private record Charge(Ref.@Nullable Id controller, Instant expires, Set<String> siblings) {}

    private final ClusterView view;
    private final int limit;
    private final Map<String, Charge> byPod = new LinkedHashMap<>();

    public Disruptions(ClusterView view, int limit) {
        this.view = view;
        this.limit = limit;
    }

    public int limit() {
        return limit;
    }

    /** How many more pods may be evicted now. */
    public synchronized int available(Instant now) {
        byPod.values().removeIf(charge -> !charge.expires().isAfter(now) || claimReplacement(charge));
        return Math.max(0, limit - byPod.size());
    }

    /** Charges one pod just before its eviction, if there is room. A pod that is charged already costs nothing more. */
    public synchronized boolean tryCharge(Pod pod, Instant now) {
        if (byPod.containsKey(pod.uid())) {
            return true;
        }
        if (available(now) == 0) {
            return false;
        }
        Ref owner = pod.owner();
        Ref.Id controller = owner == null ? null : view.ownersOf(pod).getLast().id();
        Set<String> siblings = readyPods(controller).collect(Collectors.toCollection(HashSet::new));
        siblings.add(pod.uid());
        byPod.values().stream()
                .filter(other -> Objects.equals(other.controller(), controller))
                .forEach(other -> other.siblings().add(pod.uid()));
        byPod.put(pod.uid(), new Charge(controller, now.plus(LONGEST_CHARGE), siblings));
        return true;
    }

    /** Takes a charge back, because the eviction was refused or withheld. */
    public synchronized void refund(Pod pod) {
        byPod.remove(pod.uid());
    }

    private boolean claimReplacement(Charge charge) {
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
                : view.podsOf(controller).stream()
                        .filter(pod -> pod.ready() && !pod.terminating())
                        .map(Pod::uid);
    }
}
