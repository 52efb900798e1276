package dev.trimtab.scaler.horizontal.replicas;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Which autoscalers select which pods, by the pods' label sets, so that finding a rival scans nothing. */
public final class SelectorIndex {
    private record Group(String kind, String namespace, Map<String, String> labels) {}

    private record Claim(String text, Selector selector, Set<Group> groups) {}

    private final Map<Ref.Id, Claim> claims = new HashMap<>();
    private final SetMultimap<Group, Ref.Id> claimants = HashMultimap.create(16, 1);

    /** {@link Selector#parse}, unless it is the text of the autoscaler's claim. */
    synchronized Selector parse(Ref.Id autoscaler, String text) {
        Claim claim = claims.get(autoscaler);
        return claim != null && claim.text().equals(text) ? claim.selector() : Selector.parse(text);
    }

    /** Records what an autoscaler selects, and returns the others of its kind that select any of the same pods. */
    synchronized Set<Ref.Id> claim(Ref.Id autoscaler, String text, Selector selector, List<Pod> pods) {
        Set<Group> groups = new HashSet<>(2);
        Pod previous = null;
        for (Pod pod : pods) {
            if (previous == null || !previous.labels().equals(pod.labels())) {
                groups.add(new Group(autoscaler.kind(), pod.key().namespace(), pod.labels()));
            }
            previous = pod;
        }
        Claim claim = new Claim(text, selector, groups);
        if (claim.equals(claims.get(autoscaler))
                && groups.stream().allMatch(group -> claimants.get(group).size() == 1)) {
            return Set.of();
        }
        Set<Group> before = release(autoscaler);
        // A rival may not have seen a rollout's new label set yet, so those of the old sets are asked too.
        Set<Ref.Id> rivals = Sets.union(before, groups).stream()
                .flatMap(group -> claimants.get(group).stream())
                .distinct()
                .filter(other -> groups.stream()
                        .anyMatch(group ->
                                requireNonNull(claims.get(other)).selector().matches(group.labels())))
                .collect(Collectors.toSet());
        claims.put(autoscaler, claim);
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
