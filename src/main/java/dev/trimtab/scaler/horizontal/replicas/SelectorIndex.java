package dev.trimtab.scaler.horizontal.replicas;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Which autoscalers select which pods, by the pods' label sets, so that finding a rival scans nothing. */
public final class SelectorIndex {
    private record Group(String kind, String namespace, Map<String, String> labels) {}

    private record Claim(Selector selector, Set<Group> groups) {}

    private final Map<Ref.Id, Claim> claims = new HashMap<>();
    private final SetMultimap<Group, Ref.Id> claimants = HashMultimap.create(16, 1);

    /** Records what an autoscaler selects, and returns the others of its kind that select any of the same pods. */
    synchronized Set<Ref.Id> claim(Ref.Id autoscaler, Selector selector, List<Pod> pods) {
        Set<Group> groups = pods.stream()
                .map(pod -> new Group(autoscaler.kind(), pod.key().namespace(), pod.labels()))
                .collect(Collectors.toUnmodifiableSet());
        Set<Group> before = release(autoscaler);
        // A rival may not have seen a rollout's new label set yet, so those of the old sets are asked too.
        Set<Ref.Id> rivals = Sets.union(before, groups).stream()
                .flatMap(group -> claimants.get(group).stream())
                .distinct()
                .filter(other -> groups.stream()
                        .anyMatch(group ->
                                requireNonNull(claims.get(other)).selector().matches(group.labels())))
                .collect(Collectors.toSet());
        claims.put(autoscaler, new Claim(selector, groups));
        groups.forEach(group -> claimants.put(group, autoscaler));
        return rivals;
    }

    public synchronized void withdraw(Ref.Id autoscaler) {
        release(autoscaler);
    }

    private Set<Group> release(Ref.Id autoscaler) {
        Claim claim = claims.remove(autoscaler);
        Set<Group> groups = claim == null ? Set.of() : claim.groups();
        groups.forEach(group -> claimants.remove(group, autoscaler));
        return groups;
    }
}
